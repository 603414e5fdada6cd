"""Whether a later call followed a remedy, by its parts. It answers what `Advice` answers for written steps."""

from gates.fix.arguments import flag_name
from gates.outcome.advice import does_the_job_of, follows
from gates.output.result import real_result
from gates.remedy import EDITS, Remedy
from gates.shell.roles import Role
from gates.shell.runs import Run, runs_in, runs_of
from gates.trace import Call, Result


class AppliedRemedy:
    """`was_told_at_a_failure` matters for a known problem's advice, which shows in no one part of a command."""

    def __init__(self, remedy: Remedy, was_told_at_a_failure: bool = False) -> None:
        self._lead, self._was_told = remedy.lead, was_told_at_a_failure
        self._goal = next(reversed(_commands_in(remedy.command)), None)
        self.names_its_goal = self._goal is not None
        self.commands = _commands_in(self._lead.new if self._lead.kind == "run" else remedy.command)[-1:]
        """The one that is the point of the lesson."""

    def is_followed_by(self, call: Call) -> bool:
        lead = self._lead
        if lead.kind in EDITS:
            return any(edit.path.replace("\\", "/").endswith(lead.new) for edit in call.edits)
        if lead.kind == "run":
            return any(follows(run, step) for step in self.commands for run in runs_of(call))
        return any(self._shows_the_lead(run, call, self._goal) for run in runs_of(call)) if self._goal else False

    def is_fulfilled_by(self, call: Call) -> bool:
        goal = self._goal
        is_any_use = self._lead.kind in ("command", "wrapper", "variable")  # `python3` serves whatever it is given.
        return (
            any(does_the_job_of(run, goal) or (is_any_use and run.stem == goal.stem) for run in runs_of(call))
            if goal
            else False
        )

    def _shows_the_lead(self, run: Run, call: Call, goal: Run) -> bool:
        kind, old, new = self._lead.kind, self._lead.old, self._lead.new
        if run.stem != goal.stem:
            return False
        if kind in ("command", "wrapper"):
            launcher = {*goal.texts[: goal.program_at + 1], goal.shell} - {""}
            is_the_same = run.family == goal.family or " " not in new or kind == "wrapper"
            return is_the_same and launcher <= {*run.texts, run.shell} and bool(new or old.split()[0] not in run.texts)
        if kind == "variable":
            return (flag_name(new or old) in run.variables) == bool(new)
        if run.family != goal.family:
            return False
        if kind == "flag":
            return (
                (new or old) in " ".join(word.raw for word in run.words)
                if new
                else flag_name(old) not in map(flag_name, run.texts)
            )
        if kind == "folder":
            return run.folder(call).endswith(f"/{new}")
        if kind == "escalation":
            return bool(call.escalation)
        return self._was_told and real_result(call) is Result.OK  # A failure may be the old mistake, made again.


def _commands_in(line: str) -> list[Run]:
    return [run for run in runs_in(line.removeprefix("... | ")) if run.words and run.role is not Role.PLUMBING]
