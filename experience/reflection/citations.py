"""What the cited calls and prompts bear out. The agent's own account of them counts for nothing."""

import re
from collections.abc import Iterable, Sequence

from experience.lessons.wording import shortened
from experience.reflection.sources import Citable
from gates.output.result import real_result
from gates.problems.problem import problem_of
from gates.shell.runs import Run, runs_in, runs_of
from gates.stops.pattern import StopPattern, first_match, matches_edit
from gates.trace import Call, Result

_CODE = re.compile(r"`([^`\n]+)`")
_PLACEHOLDER = re.compile(r"""[^\s'"=]{0,200}<[\w -]+>[^\s'"]*|\.\.\.|…""")
"""With the rest of its word, as in `<folder>/notes.md`."""
_WORD = re.compile(r"""[^\s'"=]+""")


def calls_in(cited: Iterable[Citable]) -> list[tuple[Citable, Call]]:
    return [(one, one.entry) for one in cited if isinstance(one.entry, Call)]


def trial_of(steps: Sequence[str], cited: Sequence[Citable]) -> str:
    """For the person: which of the commands that the steps quote were run in the cited calls, and how that went."""
    passed, failed, never = [], [], []
    for code in dict.fromkeys(_CODE.findall("\n".join(steps))):
        results = {real_result(call) for one, call in calls_in(cited) if _ran(code, one, call)}
        quoted = f"`{shortened(code, 60)}`"
        if Result.OK in results:
            passed.append(quoted)
        elif results:
            failed.append(quoted)
        elif not _is_a_name(code, cited):
            never.append(quoted)
    findings = {"UNTESTED, never run there: ": never, "Ran and passed: ": passed, "Ran and never passed: ": failed}
    said = [f"{finding}{', '.join(codes)}." for finding, codes in findings.items() if codes]
    return " ".join(said if passed or never else ["UNTESTED: it quotes no command that passed there.", *said])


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
