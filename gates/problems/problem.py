"""The problem of a failed call. Capture and recall both ask here, so whatever merges also matches."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile

from gates import OUR_TAG
from gates.digest import digest_of
from gates.output import causes
from gates.output.complaint import own_complaint
from gates.output.result import real_result
from gates.output.symptom import is_a_verdict, normalise, telling_line
from gates.problems.catalogue import Recognition, recognitions
from gates.problems.failure import Failure
from gates.shell.roles import check_flag, is_a_verb
from gates.shell.runs import Run, called, called_for, runs_of
from gates.trace import Call, Result, Tool

_TIMED_OUT = "Command timed out"
_OURS = rf"\[exp-\d+\]|`experience |\bexperience store|{OUR_TAG}"
_LOCATION = r"^(?:\S+\.[a-z]{1,6}:? )+"
_PARTICULARS = (
    r"(?:<path>|[\w.~@:-]*)(?:[/\\][\w.@<>-]+){1,40}|\b[\w-]+\.[a-z]{1,5}\b|\b[Tt]est_?[A-Z_]\w+|(?<![A-Za-z\d])\d+"
)
"""Paths, files, tests and numbers."""
_ESSENCE_WORDS = 12
_TELLING_WORDS = 4
"""A shorter symptom could be any program's, so the program is part of the problem."""
_OF_THE_MACHINE = (causes.NETWORK, causes.PORT_TAKEN, causes.SHELL_SYNTAX)


class Problem:
    """Nothing here is redacted."""

    def __init__(self, failure: Failure, recognition: Recognition | None = None) -> None:
        self.failure = failure
        self.known = recognition.entry if recognition else None
        self.name = recognition.name if recognition else ""
        """What a known problem's error names: a program, flag, module or skill."""
        self.run = next(iter(failure.suspects), None)
        """The command to blame; None for another tool than the shell."""
        self.is_typed = False
        """Whether that name stands in the command, which is then wrong as written."""
        for run in (*failure.suspects, *runs_of(failure.call)) if self.name else ():
            if spelled := _spelling(self.name, run):
                self.run, self.name, self.is_typed = run, spelled, True
                break

    @property
    def kind(self) -> str:
        if self.known:
            return self.known.name
        return self.failure.cause.name if self.failure.cause and self.run else "other"

    @cached_property
    def key(self) -> str:
        """Equal for two failures just when they are one problem, as in `missing-program: python`."""
        if self.known:
            return f"{self.kind}: {self.worded(self.known.blames)}".removesuffix(": ")
        operands = self.run.invocation.operands if self.run else ()
        essence = essence_of(self.failure.symptom, operands)
        speaker = self.run.stem if self.run else self.failure.call.name
        return essence if self.run and _is_telling(essence) else f"{speaker}: {essence}"

    @property
    def digest(self) -> str:
        return digest_of(self.key.encode(errors="replace"))

    @property
    def lasts(self) -> bool:
        """Whether some knowledge could remove it: not a stale edit, an ordinary bug or a guess at a path."""
        return self.known is not None or bool(self.run and self.failure.cause and self.failure.cause.lasts)

    @property
    def may_last(self) -> bool:
        """Whether it lasts, or is of no known kind but names a cause. A bare verdict, such as "2 fail", names none."""
        if self.lasts or self.is_bug:
            return self.lasts
        names_a_cause = _is_telling(essence_of(self.failure.symptom)) and not is_a_verdict(self.failure.line)
        return names_a_cause and self.failure.cause in (None, *_OF_THE_MACHINE)

    @property
    def fits(self) -> bool:
        """Whether it has all that its known problem needs: the name in the command, and a row of `instead`."""
        known = self.known
        return not known or ((self.is_typed or not known.typed) and bool(not known.instead or self.worded("{instead}")))

    @property
    def is_bug(self) -> bool:
        """Whether it is a fault in the project's code, or a slip with another tool than the shell."""
        return self.known is None and (self.run is None or self.failure.in_code)

    @cached_property
    def command(self) -> str:
        """The program with its subcommand, or else the tool's name."""
        if self.run is None:
            return self.failure.call.name
        run, arguments = self.run, self.run.texts[self.run.program_at + 1 :]
        if self.is_typed and self.name.startswith("-") and arguments[:1] == (self.name,) and run.family != run.stem:
            return run.program  # The flag comes before any subcommand, as in `git -C`.
        leading = list(takewhile(str.isalpha, arguments))
        has_subcommands = not run.reads_files or any(map(is_a_verb, leading[1:2]))
        if self.is_typed and self.name.startswith("-") and run.family == run.stem and has_subcommands:
            return " ".join([called(run), *leading[:1], *filter(is_a_verb, leading[1:2])])
        if (flag := check_flag(run.invocation)) and flag != self.name:
            return f"{called_for(run)} {flag}"
        has_a_verb = len(arguments) > 1 and not run.job and run.task != self.name
        return called_for(run) if has_a_verb else called(run)

    def worded(self, template: str, clean: Callable[[str], str] = str) -> str:
        """A known problem's text with its placeholders filled in. Each value goes through `clean`."""
        texts = self.run.texts[self.run.program_at :] if self.run else ()
        values = {
            "name": self.name,
            "command": self.command,
            "program": self.run.program if self.run else self.failure.call.name,
            "essence": essence_of(self.name.partition(":")[0], texts) if "{essence}" in template else "",
            "owner": self._owner,
        }
        table = self.known.instead if self.known else {}
        instead = table.get(f"{values['program']} {self.name}") or table.get(self.name, "")
        return template.format(
            instead=instead, **{key: clean(value) for key, value in values.items() if key in template}
        )

    @property
    def _owner(self) -> str:
        """The words that lead up to the name: `gh pr` in `gh pr land`, and a wrapper where the name is its program."""
        if not (self.run and self.name in self.run.texts):
            return ""
        at = self.run.texts.index(self.name)
        start = self.run.program_at if at > self.run.program_at else max(at - 1, 0)
        return " ".join(text.rpartition("/")[2] for text in self.run.texts[start:at] if not text.startswith("-"))


def problem_of(call: Call, host: str = "") -> Problem | None:
    """None for a call that passed, that a person or we stopped, or whose failing was only an answer."""
    result = real_result(call)
    if result in (Result.OK, Result.CANCELLED) or call.declined or (result is Result.UNKNOWN and not call.timed_out):
        return None
    if re.search(_OURS, call.output[:400]):
        return None
    complaint = _TIMED_OUT if call.timed_out else own_complaint(call)
    for recognition in recognitions(call, complaint, host):
        problem = Problem(Failure(call, recognition.line, recognition.entry.cause), recognition)
        if problem.fits and (problem.run or call.tool is not Tool.SHELL):
            return problem
    if result is Result.REFUSED or not (line := telling_line(complaint)):
        return None
    failure = Failure(call, line)
    if call.tool is Tool.SHELL and (not failure.suspects or failure.is_an_answer):
        return None
    return Problem(failure)


def essence_of(symptom: str, operands: Sequence[str] = ()) -> str:
    """The start of a symptom, without the operands, paths, tests and numbers of one occasion."""
    symptom = re.sub(_LOCATION, "", normalise(symptom))
    for operand in sorted(set(operands[:20]), key=lambda word: (-len(word), word)):
        if len(operand) > 2 and operand in symptom:
            symptom = re.sub(rf"(?<!\w){re.escape(operand)}(?!\w)", "_", symptom)
    return " ".join(re.sub(_PARTICULARS, "_", symptom).split()[:_ESSENCE_WORDS])


def _is_telling(essence: str) -> bool:
    return len(re.findall(r"[^\W_]+", essence)) >= _TELLING_WORDS


def _spelling(name: str, run: Run) -> str:
    """A name as the command has it, or "". Errors leave out a flag's dashes, and name one letter of a cluster."""
    words = [text.partition("=")[0] for text in run.texts]
    if len(name) == 1:
        return f"-{name}" if any(re.fullmatch(rf"-[A-Za-z]*{name}\w*", word) for word in words) else ""
    return next((spelled for spelled in (f"--{name}", f"-{name}", name) if spelled in words), "")
