"""What a failed call was after: its symptom, and which command of its line is to blame."""

import re
from functools import cached_property

from gates.output import causes
from gates.output.causes import cause_of
from gates.output.symptom import normalise
from gates.shell.roles import ONLOOKERS, Role, check_flag
from gates.shell.runs import Run, mentions, runs_of
from gates.trace import Call

_MOST_SUSPECTS = 6
_INLINE_FRAMES = ('File "<string>"', "[eval]:")
"""How Python and Node name a script from the command line when it fails."""


class Failure:
    """`line` is the telling line of the call's output, as it was printed. `cause` names its cause, if that is known."""

    def __init__(self, call: Call, line: str, cause: str = "") -> None:
        self.call = call
        self.line = line
        self.symptom = normalise(line)
        self.cause = causes.NAMED.get(cause) or cause_of(line) or cause_of(self.symptom)
        self.in_code = self.cause is not None and self.cause.in_code
        self.outside_code = self.cause is not None and not self.cause.in_code
        self.missing = causes.missing_program(self.symptom) if self.cause is causes.NO_COMMAND else ""
        self.suspects = self._suspects([run for run in runs_of(call) if run.words])
        """The commands of the line that may have failed, the likeliest first."""

    def _suspects(self, runs: list[Run]) -> list[Run]:
        if not runs:
            return []
        speaker = self.missing or self.symptom.partition(":")[0]
        if named := [run for run in runs if speaker in (run.program, run.texts[0])]:
            # A missing program stops the line where it is first called.
            first = next((run for run in named if run.role not in ONLOOKERS), named[0])
            return [first if self.missing else max(reversed(named), key=self._blame)]
        scripts = [run for run in runs if run.piped and run.role is Role.SCRIPT]
        if scripts and not self.outside_code and any(frame in self.call.output[-3000:] for frame in _INLINE_FRAMES):
            return scripts[-1:]
        acting = [run for run in runs if run.role is not Role.PLUMBING and not run.sets_variables] or runs
        if len(acting) > 1 and self.cause in (causes.GLOB, causes.NO_OPTION, causes.NO_PATH):
            blamed = max(acting, key=self._blame)
            if self._blame(blamed) > 2:
                return [blamed]
        if self.cause is causes.UNFORMATTED and (checks := [run for run in acting if check_flag(run.invocation)]):
            return checks[:1]
        leading = [run for run in acting if not run.piped] or acting
        working = [run for run in leading if run.role not in (*ONLOOKERS, Role.EDIT)] or leading
        if self.cause in (causes.NO_PACKAGE, causes.ASSERTION, causes.SOURCE):  # Putting changes aside runs no code.
            working = [run for run in working if not run.family.startswith("git stash")] or working
        return sorted(working, key=self._refuses)[::-1][:_MOST_SUSPECTS]

    def _refuses(self, run: Run) -> bool:
        """As `git pull` does in "cannot pull"."""
        verb = run.family.partition(" ")[2]
        return bool(verb) and any(f"{lead} {verb}" in self.symptom for lead in ("cannot", "failed to", "unable to"))

    def _blame(self, run: Run) -> int:
        return max((len(text) + text.startswith("-") for text in run.texts if self.names(text)), default=0)

    @cached_property
    def unusable(self) -> bool:
        """Whether the command itself cannot be run as it stands, so that another may well take its place."""
        first = self.suspects[0]
        if self.cause is causes.NO_COMMAND:
            return self.missing in ("", first.program, first.texts[0])
        verb = first.task or first.family.partition(" ")[2].rpartition(" ")[2]
        if verb and not self.in_code and any(f"{quote}{verb}{quote}" in self.symptom for quote in "'\"`"):
            return True
        if self.cause is causes.NO_PATH:
            paths = [text for text in first.texts[1:] if "." in text.strip("./") and not text.startswith("-")]
            return self.names(first.texts[0]) and not any(map(self.names, paths))
        return self.cause is causes.NO_OPTION

    @cached_property
    def is_an_answer(self) -> bool:
        """A search that matched nothing, or a diff that found something: what it printed is no complaint."""
        first = self.suspects[0]
        if first.role not in ONLOOKERS:
            return False
        if first.role is Role.LOOK and not first.reads_files and first.program != "git":
            return not self.outside_code and bool(re.match(r"(?i)no .* found|warning", self.symptom))
        complains = self.symptom.lower().startswith((f"{first.program.lower()}:", "fatal:", "error:", "error "))
        return not complains and not self.outside_code

    def names(self, word: str) -> bool:
        """Whether the symptom points at this word of the command."""
        if not word.startswith("-"):
            return len(word) > 1 and mentions(self.symptom, word)
        flag = word.partition("=")[0]
        if flag.startswith("--"):
            name = flag[2:].removeprefix("no-")
            return mentions(self.symptom, flag) or (self.cause is causes.NO_OPTION and mentions(self.symptom, name))
        return (len(flag) > 1 and mentions(self.symptom, flag)) or (self.letter != "" and self.letter in flag)

    @cached_property
    def letter(self) -> str:
        """getopt names one letter of a cluster: `invalid option -- P`."""
        letter = self.symptom.rpartition(" -- ")[2].strip("'‘’")
        return letter if len(letter) == 1 else ""
