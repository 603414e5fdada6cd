"""What the cited calls and prompts bear out. The agent's own account of them counts for nothing."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from experience import projects
from experience.lessons.suggestion import Suggestion
from experience.lessons.wording import shortened
from experience.reflection.sources import Citable
from gates.output.result import real_result
from gates.problems.problem import problem_of
from gates.recipes.turns import Work, work_of
from gates.shell.runs import Run, runs_in, runs_of
from gates.shell.tables import INTERPRETERS, SUBCOMMANDS
from gates.stops.pattern import StopPattern, first_match, matches_edit
from gates.trace import Call, Result

_CODE = re.compile(r"`([^`\n]+)`")
_PLACEHOLDER = re.compile(r"""[^\s'"=]{0,200}<[\w -]+>[^\s'"]*|\.\.\.|…""")
"""With the rest of its word, as in `<folder>/notes.md`."""
_ORDER = re.compile(r"(?i)\b(?:(?:re-?)?run|running|execute|invoke):? $")
_PROGRAM = re.compile(r"[\w.~-]*/\S+|[A-Z][a-z]+-[A-Z]\w+|[A-Z_]+=\S*|sudo")
_NEVER_RUN, _PASSED, _FAILED = "UNTESTED, never run there", "Ran and passed", "Ran and never passed"
_UNCHECKED = "Not checked, as it does not read as a command"
_WORD = re.compile(r"""[^\s'"=]+""")


def calls_in(cited: Iterable[Citable]) -> list[tuple[Citable, Call]]:
    return [(one, one.entry) for one in cited if isinstance(one.entry, Call)]


def tried(proposed: str, steps: Sequence[str], cited: Sequence[Citable]) -> Suggestion:
    """A suggestion that says what is proposed, which of its commands the cited calls ran, and how that went."""
    found: dict[str, dict[str, None]] = {_NEVER_RUN: {}, _PASSED: {}, _FAILED: {}, _UNCHECKED: {}}
    for step in steps:
        for quote in _CODE.finditer(step):
            is_ordered = bool(_ORDER.search(step[: quote.start()])) or quote[0] == step.strip(" .")
            if finding := _finding(quote[1], is_ordered, cited):
                found[finding][f"`{shortened(quote[1], 60)}`"] = None
    said = [f"{finding}: {', '.join(codes)}." for finding, codes in found.items() if codes]
    unproved = [] if found[_PASSED] or found[_NEVER_RUN] else ["UNTESTED: it quotes no command that passed there."]
    return Suggestion(" ".join([proposed, *unproved, *said]), is_untested=bool(unproved or found[_NEVER_RUN]))


def summary_of(cited: Sequence[Citable]) -> str:
    """A sentence on what is cited, such as "It cites 2 calls (1 failed) from 2026-03-01, in session 0199a213."."""
    results = [real_result(call) for _, call in calls_in(cited)]
    failed, prompts = results.count(Result.FAILED), len(cited) - len(results)
    calls = _count(len(results), "call") + f" ({failed} failed)" * bool(failed)
    what = " and ".join([calls] * bool(results) + [_count(prompts, "prompt")] * bool(prompts))
    sessions, time = len({one.session.id for one in cited}), cited[0].entry.time
    day = f" of {datetime.fromtimestamp(time, UTC):%Y-%m-%d}" if time else ""
    return (
        f"It cites {what} from session {cited[0].session.id[:13]}{day}{f' and {sessions - 1} more' * (sessions > 1)}."
    )


def work_in(cited: Sequence[Citable]) -> Work:
    """The files that the cited calls edited, and the commands that passed in them."""
    calls = [(call, real_result(call) is Result.OK) for _, call in calls_in(cited)]
    session = cited[0].session
    return work_of(calls, projects.recorded(session.folder, session.remote).root)[0]


def was_said(quote: str, cited: Iterable[Citable]) -> bool:
    """Whether the person typed these words. What a tool printed or an agent wrote does not count."""
    wanted = quote.casefold().split()
    texts = (" ".join(one.private(one.persons_words).casefold().split()) for one in cited)
    return bool(wanted) and any(" ".join(wanted) in text for text in texts)


def shows_problem(digest: str, cited: Iterable[Citable]) -> bool:
    problems = (problem_of(call, one.session.host) for one, call in calls_in(cited))
    return any(problem and problem.digest == digest for problem in problems)


def stopped_by(pattern: StopPattern, cited: Iterable[Citable]) -> list[Call]:
    """The cited calls that it would have stopped."""
    return [
        call
        for one, call in calls_in(cited)
        if first_match([pattern], call.command, call.powershell)
        or any(matches_edit(pattern, one.private(edit.path)) for edit in call.edits)
    ]


def _finding(code: str, is_ordered: bool, cited: Sequence[Citable]) -> str:
    """What to say of a piece of text in backticks; nothing of a name that is there. A step may order it to be run."""
    if results := {real_result(call) for one, call in calls_in(cited) if _ran(code, one, call)}:
        return _PASSED if Result.OK in results else _FAILED
    if not is_ordered and _is_a_name(code, cited):
        return ""
    return _NEVER_RUN if is_ordered or _reads_as_a_command(code) else _UNCHECKED


def _reads_as_a_command(code: str) -> bool:
    """Whether a known program, a script or a word with flags begins it, unlike `import type` or `No such file`."""
    first, *rest = code.split() or [""]
    is_known = first in SUBCOMMANDS or first in INTERPRETERS or bool(_PROGRAM.fullmatch(first))
    has_flags = first[:1].isalpha() and any(re.match(r"--?[A-Za-z]|[|&]", word) for word in rest)
    return bool(rest) and (is_known or has_flags)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _ran(code: str, citable: Citable, call: Call) -> bool:
    """Whether each command of the code is one of the call's, perhaps with fewer arguments, or is a few of its flags."""

    def is_part(wanted: Run, run: Run) -> bool:
        words = _words(wanted.invocation.command.text)
        is_same = wanted.program == run.program or wanted.program.startswith("-")
        return is_same and bool(words) and words <= _words(citable.private(run.invocation.command.text))

    wanted = runs_in(_PLACEHOLDER.sub(" ", code), call.powershell)
    return bool(wanted) and all(any(is_part(one, run) for run in runs_of(call)) for one in wanted)


def _is_a_name(code: str, cited: Sequence[Citable]) -> bool:
    """Whether it is a word that occurs in what is cited, such as a file or a setting, or text that an edit wrote."""
    is_word = len(code.split()) == 1
    for one in cited:
        texts = [one.persons_words]
        if isinstance(call := one.entry, Call):
            texts += [call.command, call.output, *call.paths]
            if any(code in one.private(edit.added) for edit in call.edits):
                return True
        if is_word and code.replace("\\", "/") in one.private("\n".join(texts)).replace("\\", "/"):
            return True
    return False


def _words(command: str) -> set[str]:
    return set(_WORD.findall(_PLACEHOLDER.sub(" ", command)))
