"""A recipe as a lesson: its text, its fingerprint and the gates' verdicts on it."""

import posixpath

from attrs import evolve

from gates.fingerprint import RECIPE, Fingerprint, Target
from gates.recipes.mining import Recipe
from gates.recipes.turns import Work, name_of
from gates.rules import judge_proposal
from gates.verdict import Verdict

MOST_CHARACTERS = 600
_FRAME = 60
"""What the id, the numbers of the steps and their indents add when it is injected."""


def title_of(task: str) -> str:
    return f'Recipe for "{task}"'


def steps_of(work: Work) -> tuple[str, ...]:
    files = ", ".join(f"`{name}`" for name in work.files)
    steps = {
        f"Change these together: {files}" if len(work.files) > 1 else f"Change {files}": work.files,
        "Run " + ", then ".join(f"`{command}`" for command in work.commands): work.commands,
        "Check with " + " and ".join(f"`{command}`" for command in work.checks): work.checks,
    }
    return tuple(step for step, named in steps.items() if named)


def fingerprint_of(work: Work) -> Fingerprint:
    """Its targets and its check, whatever the words in which it was asked for."""
    files = [Target("folder", posixpath.dirname(name)) if "*" in name else Target("file", name) for name in work.files]
    numbered = [Target("numbered", name) for name in work.files if "*" in name]
    commands = [Target("command", name_of(command)) for command in work.commands]
    plain = Fingerprint("", (*files, *numbered, *commands), " && ".join(map(name_of, work.checks)))
    return evolve(plain, digest=RECIPE + plain.digest)


def verdicts_on(recipe: Recipe, task: str, max_chars: int) -> tuple[Verdict, ...]:
    """G3 does not apply, as nothing need fail first. G8 is the store's to say."""
    sessions = len({turn.session for turn in recipe.turns})
    return (
        Verdict("G2", True, "the turns edited the same files or ran the same commands"),
        Verdict("G4", True, f"it ended green in {sessions} sessions"),
        *judge_proposal(title_of(task), steps_of(recipe.work), max_chars=min(max_chars, MOST_CHARACTERS - _FRAME)),
    )
