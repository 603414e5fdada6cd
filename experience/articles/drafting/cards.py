"""The cards of a draft. Whatever a draft shows of the session comes through here, and so is redacted."""

from experience.articles import page, remarks
from experience.articles.drafting import excerpts
from experience.articles.drafting.case import Case
from experience.articles.manuscript import CardRole, Dossier, EvidenceCard, Flaw
from experience.articles.proof import Proof
from experience.articles.records import Located, RecordKind, SourceRecord, publishable
from gates.trace import Call

LONGEST_CODE = 110


class Exhibits:
    def __init__(self, root: str) -> None:
        self._root = root
        self._ids: dict[tuple[str, str], str] = {}
        self._cards: dict[str, EvidenceCard] = {}
        self._records: dict[str, SourceRecord] = {}
        self._proofs: list[Proof] = []

    @property
    def dossier(self) -> Dossier:
        return Dossier(self._cards, self._records, self._proofs)

    def record(self, item: Located) -> SourceRecord:
        if item.at not in self._records:
            self._records[item.at] = item.record(self._root)
        return self._records[item.at]

    def clean(self, text: str) -> str:
        return publishable(text, self._root)

    def code(self, text: str, longest: int = LONGEST_CODE) -> str:
        return page.code(excerpts.shortened(" ".join(self.clean(text).split()), longest))

    def problem(self, case: Case) -> Flaw:
        self._proofs += [case.proof] if case.proof else []
        failure, action, success = self.failure(case), self.action(case, case.actions[0]), self.success(case)
        return Flaw(problem=failure, action=action, success=success, symptom=self.clean(case.symptom))

    def failure(self, case: Case) -> str:
        if not isinstance(case.failure.entry, Call):
            return self.card(
                CardRole.PROBLEM, case.failure, excerpts.of_remark(self.record(case.failure).text, whole=True)
            )
        quote = excerpts.of_failure(
            *self.exchange(case.failure), self.clean(case.complaint or case.symptom), case.program
        )
        return self.card(CardRole.PROBLEM, case.failure, quote)

    def action(self, case: Case, item: Located) -> str:
        if item is case.success:
            return self.success(case)
        record = self.record(item)
        command = self.exchange(item)[0]
        return self.card(
            CardRole.ACTION,
            item,
            excerpts.of_command(command, case.program) if command else excerpts.of_change(record.text),
        )

    def success(self, case: Case) -> str:
        record = self.record(case.success)
        if record.kind is RecordKind.PERSON:
            return self.card(CardRole.SUCCESS, case.success, remarks.confirmation(record.text))
        return self.card(
            CardRole.SUCCESS, case.success, excerpts.of_success(*self.exchange(case.success), case.program)
        )

    def card(self, role: CardRole, item: Located, quote: str) -> str:
        at = self.record(item).at
        name = self._ids.setdefault((at, quote), f"c{len(self._ids) + 1}")
        self._cards.setdefault(name, EvidenceCard(role=role, at=at, quote=quote))
        return name

    def exchange(self, item: Located) -> tuple[str, str]:
        """A record's command and its output."""
        record = self.record(item)
        if not (isinstance(item.entry, Call) and record.kind is RecordKind.COMMAND and item.entry.command):
            return "", record.text
        *command, output = record.text.split("\n", self.clean(item.entry.command).count("\n") + 1)
        return ("\n".join(command).removeprefix("$ "), output) if command else (output.removeprefix("$ "), "")
