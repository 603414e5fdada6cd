"""What a failed call was after, and whether a later call went for the same thing.

That something merely ran next is no link. A link is the same family, shared operands or the same stated purpose.
"""

from functools import cached_property

from gates import causes
from gates.causes import cause_of
from gates.roles import Role
from gates.runs import Run, called, likeness, mentions, runs_of, terms_of
from gates.symptom import normalise
from gates.trace import Call

Pair = tuple[Run, Run]
"""The command that failed, and the one that took its place."""

_INSPECTING = (Role.ASK, Role.LOOK)
_SIDE_SHOWS = (Role.PLUMBING, Role.ASK, Role.LOOK)
_MOST_SUSPECTS = 6
_REHEARSALS = frozenset({"--help", "--version", "--dry-run", "--collect-only", "--list", "--no-run", "--abort"})
_FILLER = frozenset({"run", "the", "to", "with", "and", "for", "in", "of", "check", "again", "using", "via", "all"})


class Goal:
    """`line` is the telling line of the call's output, as it was printed."""

    def __init__(self, call: Call, line: str) -> None:
        self.call = call
        self.symptom = normalise(line)
        self.cause = cause_of(line) or cause_of(self.symptom)
        self.in_code = self.cause is not None and self.cause.in_code
        self.missing = causes.missing_program(self.symptom) if self.cause is causes.NO_COMMAND else ""
        self.suspects = self._suspects([run for run in runs_of(call) if run.words])
        """The commands of the line that may have failed, the likeliest first."""

    def _suspects(self, runs: list[Run]) -> list[Run]:
        speaker = self.missing or self.symptom.partition(":")[0]
        if named := [run for run in runs if speaker in (run.program, run.texts[0])]:
            return [max(reversed(named), key=self._blame)]
        acting = [run for run in runs if run.role is not Role.PLUMBING and run.program != "export"] or runs
        if len(acting) > 1 and self.cause in (causes.GLOB, causes.NO_OPTION, causes.NO_PATH):
            blamed = max(acting, key=self._blame)
            if self._blame(blamed) > 2:
                return [blamed]
        leading = [run for run in acting if not run.piped] or acting
        working = [run for run in leading if run.role not in (*_SIDE_SHOWS, Role.EDIT)] or leading
        return working[::-1][:_MOST_SUSPECTS]

    def _blame(self, run: Run) -> int:
        return max((len(text) + text.startswith("-") for text in run.texts if self.names(text)), default=0)

    @cached_property
    def unusable(self) -> bool:
        """Whether the command itself cannot be run as it stands, so that another may well take its place."""
        first = self.suspects[0]
        if self.cause is causes.NO_COMMAND:
            return self.missing in ("", first.program, first.texts[0])
        return self.cause is causes.NO_OPTION or (self.cause is causes.NO_PATH and self.names(first.texts[0]))

    @cached_property
    def cues(self) -> frozenset[str]:
        """A line that holds none of these cannot be the same command again, and need not be parsed."""
        return frozenset(run.family.partition(" ")[0] for run in self.suspects)

    def names(self, word: str) -> bool:
        """Whether the symptom points at this word of the command."""
        return _points_at(self.symptom, word)

    def pursued_by(self, call: Call, *, near: bool) -> Pair | None:
        """The link to a later call, if there is one. Only a call `near` the failure may use another program."""
        if not near and not any(cue in call.command for cue in self.cues):
            return None
        runs = [run for run in runs_of(call) if run.role is not Role.PLUMBING or self.suspects[0].role is run.role]
        pairs = [pair for suspect in self.suspects if (pair := self._retried(suspect, runs, call, near))]
        changed = [pair for pair in pairs if _outline(pair[0]) != _outline(pair[1])]
        if pairs and pairs[0][0] is self.suspects[0]:
            return (changed or pairs)[0]
        if self.in_code or not near:
            return None
        # Another command of the line passing unchanged shows only that it was not the one that failed.
        return changed[0] if changed else self._replaced(self.suspects[0], runs, call)

    def _retried(self, failed: Run, runs: list[Run], call: Call, near: bool) -> Pair | None:
        again = [run for run in runs if _same_family(failed, run) and self._same_work(failed, run, call, near)]
        if not again:
            return None
        return failed, max(reversed(again), key=lambda run: likeness(frozenset(failed.texts), frozenset(run.texts)))

    def _same_work(self, failed: Run, run: Run, call: Call, near: bool) -> bool:
        if failed.texts == run.texts:
            return not self.in_code or failed.folder(self.call) == run.folder(call) or failed.moves == run.moves
        if _REHEARSALS.intersection(run.texts).difference(failed.texts):
            return False
        if failed.role is Role.CHECK and run.role is Role.PREPARE:
            return False  # `ruff check --fix` prepares for `ruff check`
        if failed.operands == run.operands or (failed.role is Role.CHECK and not run.operands):
            return True
        gone = set(failed.texts).difference(run.texts)
        if near and any(map(self.names, gone)) and not self.in_code:
            return True
        if _task(failed) and _task(run) and _task(failed) != _task(run):
            return False
        if failed.role is Role.CHECK:
            # Other tests passing is news only when something was done about this failure.
            return failed.operands <= run.operands or _surroundings(failed) != _surroundings(run) or self._settled(call)
        alike = likeness(failed.terms, run.terms) >= 0.5 or self._same_purpose(call)
        if failed.role in _INSPECTING:
            return near and (alike or self._escalated(call))
        subcommand_kept = failed.invocation.operands[:1] == run.invocation.operands[:1] or " " in failed.family
        return (alike and (near or subcommand_kept)) or (near and (subcommand_kept or not failed.operands))

    def _settled(self, call: Call) -> bool:
        """Trouble outside the code stops every test alike, so any of them passing shows that it is over."""
        return self._escalated(call) or (self.cause is not None and not self.in_code)

    def _escalated(self, call: Call) -> bool:
        return bool(call.escalation) and not self.call.escalation

    def _same_purpose(self, call: Call) -> bool:
        before, now = terms_of(self.call.purpose) - _FILLER, terms_of(call.purpose) - _FILLER
        return bool(before) and (before <= now or likeness(before, now) >= 0.6)

    def _replaced(self, failed: Run, runs: list[Run], call: Call) -> Pair | None:
        """Another program, or another subcommand of the same one, doing the same job."""
        earlier = {run.texts for run in runs_of(self.call)}
        new = [run for run in runs if run.texts not in earlier and not _REHEARSALS.intersection(run.texts)]
        if failed.piped:
            if not self.unusable or not runs or runs[0].family not in self._families:
                return None
            filters = [run for run in new if run.piped and run.program not in ("head", "tail")]
            return (failed, max(filters, key=lambda run: len(run.invocation.command.text))) if filters else None
        for run in new:
            if not run.piped and self._stands_in(failed, run, call):
                return failed, run
        return None

    @cached_property
    def _families(self) -> frozenset[str]:
        return frozenset(run.family for run in runs_of(self.call))

    def _stands_in(self, failed: Run, run: Run, call: Call) -> bool:
        if run.role is Role.ASK or (run.role is Role.EDIT and failed.role is not Role.EDIT):
            return False
        shared = (failed.terms & (run.terms | terms_of(run.program))) - _FILLER
        if run.role is Role.PREPARE and (failed.role is not Role.PREPARE or failed.program in run.operands):
            return self.unusable and bool(shared) and failed.program not in run.terms  # or else it is a step
        if failed.program == run.program and self._escalated(call):
            return True
        if not self.unusable:
            alike = likeness(failed.terms - _FILLER, run.terms - _FILLER) >= 0.6 or self._same_purpose(call)
            alike = alike or (bool(shared) and failed.role is Role.CHECK)
            return alike and _does_the_job_of(run, failed) and self.cause is not causes.NO_PATH
        if run.role is Role.LOOK and failed.role not in _SIDE_SHOWS:
            return failed.role is not Role.CHECK and self._same_purpose(call)
        wrong_task = failed.program == run.program and self.names(called(failed).rpartition(" ")[2])
        both_check = failed.role is run.role is Role.CHECK
        return bool(shared) or wrong_task or both_check or failed.program in run.terms or self._same_purpose(call)


def _does_the_job_of(run: Run, failed: Run) -> bool:
    if failed.role is Role.PREPARE:
        return run.role is Role.PREPARE and bool(failed.terms & run.terms)
    return failed.role is run.role or not {failed.role, run.role} & {Role.LOOK, Role.ASK, Role.PLUMBING}


def _task(run: Run) -> str:
    """The subcommand of a program that the parser does not know to have any, or the task that a runner is given."""
    first = "".join(run.invocation.operands[:1])
    has_tasks = run.role not in _SIDE_SHOWS and (" " not in run.family or run.family.endswith((" run", ".sh", ".py")))
    return first if has_tasks and first.replace("-", "").replace(":", "").isalpha() else ""


def _surroundings(run: Run) -> tuple[object, ...]:
    return run.variables, run.texts[: run.program_at + 1], run.shell


def _outline(run: Run) -> tuple[object, ...]:
    return _surroundings(run), [word.raw for word in run.words if len(word.raw) < 200]


def _same_family(one: Run, other: Run) -> bool:
    return one.family == other.family or _wraps(one, other) or _wraps(other, one)


def _wraps(outer: Run, inner: Run) -> bool:
    """A wrapper that the parser does not know still has the whole command at its end."""
    core = inner.texts[inner.program_at : inner.program_at + 2]
    if outer.role in _SIDE_SHOWS and inner.role not in _SIDE_SHOWS:
        return False
    if len(core) == 1 and outer.role in (Role.PREPARE, Role.EDIT):
        return False  # `brew install jq` does not run `jq`
    places = range(outer.program_at + 1, len(outer.texts))
    return bool(core) and any(outer.texts[at : at + len(core)] == core for at in places)


def _points_at(symptom: str, word: str) -> bool:
    if not word.startswith("-"):
        return len(word) > 1 and mentions(symptom, word)
    name = word.partition("=")[0]
    if name.startswith("--"):
        return mentions(symptom, name[2:])
    # getopt names one letter of a cluster: `invalid option -- P`.
    letter = symptom.rpartition(" -- ")[2].strip("'‘’")
    return (len(name) > 1 and mentions(symptom, name)) or (len(letter) == 1 and letter in name)


