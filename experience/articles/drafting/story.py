"""What each section says of one case. Every sentence reports a record; with no record, a section is empty."""

from attrs import frozen

from experience.articles import page
from experience.articles.drafting import diagnosis, excerpts
from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import Case
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import CardRole
from experience.articles.proof import Caveat
from experience.articles.records import Located, RecordKind
from gates.shell.roles import Role
from gates.shell.runs import runs_of
from gates.trace import Call, Speaker

_MOST_ATTEMPTS = 6


@frozen
class Story:
    case: Case
    exhibits: Exhibits
    words: Wording

    @property
    def headline(self) -> str:
        gist, program = excerpts.gist(self.exhibits.clean(self.case.complaint)), self.case.program
        key = "headline." + ("command" if program else "problem") + ("_with" if gist else "")
        return self.words(key, program=self.exhibits.code(program), gist=self.exhibits.code(gist))

    def summary(self) -> str:
        case, words = self.case, self.words
        verdict = excerpts.verdict_in(self.exhibits.exchange(case.success)[1]) if _is_one_check(case.success) else ""
        ending = "confirmed" if not case.program else "verdict" if verdict else "passed"
        return words.paragraph(
            self._fix(),
            words(f"summary.{ending}", line=self._line(case.success), verdict=self.exhibits.code(verdict)),
        )

    def symptom(self) -> str:
        return f"[{self.exhibits.failure(self.case)}]"

    def diagnosis(self) -> str:
        return diagnosis.retold(self.case, self.exhibits, self.words)

    def failures(self) -> str:
        lines = []
        for attempt in self.case.attempts[-_MOST_ATTEMPTS:]:
            steps = self.words.steps(attempt.parts, self.exhibits)
            outcome = "retried" if not steps else "doubted" if attempt.setback.said_by(Speaker.PERSON) else "tried"
            lines.append("- " + self.words(f"failures.{outcome}", steps=steps, line=self._line(attempt.setback)))
        return "\n".join(lines)

    def cause(self) -> str:
        view = self.case.explanation
        if view and (quote := excerpts.of_remark(self.exhibits.record(view).text, explaining=True)):
            return f"[{self.exhibits.card(CardRole.CAUSE, view, quote)}]"
        return ""

    def solution(self) -> str:
        return "\n\n".join(f"[{self.exhibits.action(self.case, item)}]" for item in self.case.actions)

    def verification(self) -> str:
        case, words, call = self.case, self.words, self.case.success.entry
        if not isinstance(call, Call):
            return f"[{self.exhibits.success(case)}]"
        is_shown = case.success in case.actions
        lead = words.paragraph(
            words("verification.shown" if is_shown else "verification.passed", line=self._line(case.success)),
            words("verification.exit") if call.exit_code == 0 and "|" not in call.command else "",
            "" if call.output.strip() else words("verification.silent"),
        )
        return lead if is_shown else f"{lead}\n\n[{self.exhibits.success(case)}]"

    def action(self) -> str:
        """A fix in a file is made once. One that was a command, and can be named, may be needed again."""
        if (
            any(part.kind in ("edit", "delete", "advice", "reworded") for part in self.case.parts)
            or not self.case.program
        ):
            return ""
        return "- [ ] " + self.words("actions.next_time", headline=self.headline, steps=self._steps)

    def _fix(self) -> str:
        """It is called the fix only if no other change may have been one, or have had a part in it."""
        case = self.case
        if not case.proof or Caveat.EARLIER_CHANGES in case.proof.caveats:
            return self.words("summary.done", steps=self._steps)
        is_spread = sum(part.kind == "edit" for part in case.parts) > 1
        return self._one_line_fix() or self.words("summary.among" if is_spread else "summary.fix", steps=self._steps)

    def _one_line_fix(self) -> str:
        """Such a fix is quicker to quote than to point to."""
        (part, *further), (action, *others) = self.case.parts, self.case.actions
        record = self.exhibits.record(action)
        if further or others or part.kind != "edit" or record.kind is not RecordKind.EDIT:
            return ""
        old, new = excerpts.changed_line(record.text) or ("", "")
        key = "summary.changed" if old and new else "summary.added" if new else "summary.removed"
        path = self.exhibits.code(part.new)
        return self.words(key, old=page.code(old), new=page.code(new), path=path) if old or new else ""

    @property
    def _steps(self) -> str:
        return self.words.steps(self.case.parts, self.exhibits)

    def _line(self, item: Located) -> str:
        return self.exhibits.record(item).line


def _is_one_check(success: Located) -> bool:
    """Whether a verdict in its output can only be that of the command which had failed."""
    return isinstance(success.entry, Call) and sum(run.role is Role.CHECK for run in runs_of(success.entry)) <= 1
