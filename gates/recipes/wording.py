"""A recipe as a lesson: its text, its fingerprint and the gates' verdicts on it."""

import posixpath
from collections.abc import Sequence

from attrs import evolve

from gates.fingerprint import RECIPE, Fingerprint, Target
from gates.recipes.mining import Recipe
from gates.recipes.turns import Work
from gates.rules import judge_proposal
from gates.shell.runs import mentions
from gates.verdict import Verdict

MOST_CHARACTERS = 600
_FRAME = 60
"""What the id, the numbers of the steps and their indents add when it is injected."""


def title_of(task: str) -> str:
    return f'Recipe for "{task}"'


def steps_of(recipe: Recipe) -> tuple[str, ...]:
    work, written = recipe.work, recipe.written
    files = ", ".join(f"`{name}`" for name in work.files)
    steps = {
        f"Change these together: {files}" if len(work.files) > 1 else f"Change {files}": work.files,
        "Run " + ", then ".join(f"`{written[name]}`" for name in work.commands): work.commands,
        "Check with " + " and ".join(f"`{written[name]}`" for name in work.checks): work.checks,
    }
    return tuple(step for step, named in steps.items() if named)


def fingerprint_of(work: Work) -> Fingerprint:
    """The fingerprint of its files, commands and check, whatever the words in which it was asked for."""
    plain = Fingerprint("", targets_of(work), " && ".join(work.checks))
    return evolve(plain, digest=RECIPE + plain.digest)


def targets_of(work: Work) -> tuple[Target, ...]:
    """Its files and commands as a fingerprint holds them. A numbered file relies only on its folder."""
    files = [Target("folder", posixpath.dirname(name)) if "*" in name else Target("file", name) for name in work.files]
    numbered = [Target("numbered", name) for name in work.files if "*" in name]
    return (*files, *numbered, *(Target("command", name) for name in work.commands))


def named_in(steps: Sequence[str], work: Work) -> Work:
    """The part of the work that the steps name."""
    text = "\n".join(steps)

    def named(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name.strip() and all(mentions(text, word) for word in name.split()))

    return Work(named(work.files), named(work.commands), named(work.checks))


def verdicts_on(recipe: Recipe, task: str, max_chars: int) -> tuple[Verdict, ...]:
    """The verdicts of G2 and of G4 to G7. G3 does not apply, as nothing need fail first, and the store adds G8."""
    sessions = len({turn.session for turn in recipe.turns})
    return (
        Verdict("G2", True, "the turns edited the same files or ran the same commands"),
        Verdict("G4", True, f"it ended green in {sessions} sessions"),
        *judge_proposal(title_of(task), steps_of(recipe), max_chars=min(max_chars, MOST_CHARACTERS - _FRAME)),
    )
