"""What each section says of one case. A sentence either reports a record or says that it is general knowledge."""

from collections.abc import Iterator

from attrs import frozen

from experience.articles import page
from experience.articles.drafting import code_errors, diagnosis, excerpts
from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import Case
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import CardRole
from experience.articles.records import Located, RecordKind
from gates.trace import Call, Result, Speaker, Tool

_MOST_SHOWN = 3


@frozen
class Story:
    case: Case
    exhibits: Exhibits
    words: Wording

    @property
    def headline(self) -> str:
        gist, program = self._gist, self.case.program
        key = "headline." + ("command" if program else "problem") + ("_with" if gist else "")
        return self.words(key, program=self.exhibits.code(program), gist=gist and self.exhibits.code(gist))

    @property
    def label(self) -> str:
        """Enough to tell it from the other cases of the article."""
        gist = self._gist
        return self.exhibits.code(gist) if gist else self.headline

    def summary(self) -> str:
        case, words = self.case, self.words
        verdict = excerpts.verdict_in(self.exhibits.exchange(case.success)[1], counted=True) if case.program else ""
        ending = "confirmed" if not case.program else "verdict" if verdict else "passed"
        return words.paragraph(
            words("summary.headline", headline=self.headline),
            self._one_line_fix() or words("summary.fix", remedies=self._remedies),
            words("summary.next_failure") if case.next_failure else "",
            words(f"summary.{ending}", line=self._line(case.success), verdict=self.exhibits.code(verdict)),
        )

    def symptom(self) -> str:
        case, words = self.case, self.words
        lead = words(
            "symptom.output" if isinstance(case.failure.entry, Call) else "symptom.report",
            line=self._line(case.failure),
        )
        return _blocks(
            lead, f"[{self.exhibits.failure(case)}]", self.exhibits.once(words.about(self._trouble, "meaning"))
        )

    def diagnosis(self) -> str:
        return diagnosis.retold(self.case, self.exhibits, self.words)

    def setbacks(self) -> str:
        """Empty if the first thing that was tried worked."""
        return "\n".join(f"- {setback}" for setback in self._setbacks())

    def cause(self) -> str:
        case, words, cited = self.case, self.words, f"[{self.exhibits.failure(self.case)}]"
        if "many_changes" in case.caveats:
            shown = words("cause.many_changes", failure=cited)
        else:
            shown = words.about(self._trouble, "cause", failure=cited, remedies=self._remedies)
        view = case.explanation
        if view in case.actions:
            return words.paragraph(shown, words("cause.view_below"))
        if not (view and (quote := excerpts.of_remark(self.exhibits.record(view).text, explaining=True))):
            return words.paragraph(shown, words("cause.unexplained"))
        card = self.exhibits.card(CardRole.CAUSE, view, quote)
        return _blocks(words.paragraph(shown, words("cause.view")), f"[{card}]")

    def solution(self) -> str:
        case, words = self.case, self.words
        shown = sorted(case.actions[:_MOST_SHOWN], key=lambda item: item.position)
        more = len(case.actions) - len(shown)
        return _blocks(
            words("solution.lead", remedies=self._remedies),
            *(self.exhibits.show(self.exhibits.action(case, item)) for item in shown),
            words("solution.more", count=more) if more else "",
        )

    def verification(self) -> str:
        case, words, call = self.case, self.words, self.case.success.entry
        line = self._line(case.success)
        if not isinstance(call, Call):
            return _blocks(words("verification.confirmed"), f"[{self.exhibits.success(case)}]")
        lead = words.paragraph(
            words("verification.next_failure", line=self._line(case.next_failure)) if case.next_failure else "",
            words("verification.same" if case.is_rerun else "verification.changed", line=line),
            words("verification.exit") if call.exit_code == 0 and "|" not in call.command else "",
            "" if call.output.strip() else words("verification.silent"),
        )
        caveats = (words(f"caveat.{name}", failed=self.exhibits.code(case.failed)) for name in case.caveats)
        return _blocks(lead, self.exhibits.show(self.exhibits.success(case)), words.paragraph(*caveats))

    def method(self) -> str:
        return self.words.about(self._trouble, "method")

    def habits(self) -> Iterator[str]:
        """What the way to this fix teaches, the most particular first."""
        case = self.case
        habits = {
            "next_failure": case.next_failure,
            "attempts": any(attempt.remedies for attempt in case.attempts),
            "just_edited": case.suspect,
            "many_changes": "many_changes" in case.caveats,
            "same_check": case.is_rerun,
            "changed_check": not all(remedy.is_lasting for remedy in case.remedies),
        }
        yield from (self.words(f"method.{name}") for name, applies in habits.items() if applies)

    def actions(self) -> Iterator[str]:
        case, words = self.case, self.words
        passed, failed = self.exhibits.code(case.passed), self.exhibits.code(case.failed)
        if not case.program:
            yield words("action.add_a_test")
        elif any(remedy.kind not in ("edit", "delete") for remedy in case.remedies):
            yield words("action.next_time", headline=self.headline, remedies=self._remedies)
        elif case.is_check:
            yield words("action.keep_green", passed=self.exhibits.code(case.program) if "…" in passed else passed)
        yield words.about(case.trouble, "action")
        yield from (words(f"action.{name}", failed=failed, passed=passed) for name in case.caveats)

    @property
    def _gist(self) -> str:
        return excerpts.gist(self.exhibits.clean(self.case.complaint))

    @property
    def _trouble(self) -> str:
        return code_errors.narrowed(self.case.trouble, self.case.complaint)

    def _one_line_fix(self) -> str:
        """Such a fix is quicker to quote than to point to."""
        (remedy, *further), (action, *others) = self.case.remedies, self.case.actions
        record = self.exhibits.record(action)
        if further or others or remedy.kind != "edit" or record.kind is not RecordKind.EDIT:
            return ""
        old, new = excerpts.changed_line(record.text) or ("", "")
        key = "summary.changed" if old and new else "summary.added" if new else "summary.removed"
        path = self.exhibits.code(remedy.new)
        return self.words(key, old=page.code(old), new=page.code(new), path=path) if old or new else ""

    @property
    def _remedies(self) -> str:
        return self.words.remedies(self.case.remedies, self.exhibits)

    def _line(self, item: Located) -> str:
        return self.exhibits.record(item).line

    def _setbacks(self) -> Iterator[str]:
        words = self.words
        if self.case.failed != self.case.passed and not all(remedy.is_lasting for remedy in self.case.remedies):
            yield words(
                "failures.original", failed=self.exhibits.code(self.case.failed), line=self._line(self.case.failure)
            )
        for attempt in self.case.attempts[-2 * _MOST_SHOWN :]:
            tried = words.remedies(attempt.remedies, self.exhibits)
            outcome = "doubted" if attempt.setback.said_by(Speaker.PERSON) else "tried"
            yield words(f"failures.{outcome if tried else 'retried'}", remedies=tried, line=self._line(attempt.setback))
        calls = [(item, item.entry) for item in self.case.trail if isinstance(item.entry, Call)]
        mishaps = {
            "unapplied": [item for item, call in calls if call.tool is Tool.EDIT and call.result is Result.FAILED],
            "declined": [item for item, call in calls if call.declined],
        }
        for name, items in mishaps.items():
            if items:
                yield words(f"failures.{name}", lines=words.listed([self._line(item) for item in items]))


def _blocks(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
