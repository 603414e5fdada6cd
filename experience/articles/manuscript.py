"""An article before the gate: prose, and the cards of evidence that it cites as `[c1]`."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

from attrs import field, frozen

from experience.articles.proof import Proof
from experience.articles.records import SourceRecord

CITATION = re.compile(r"\[(c\d{1,9})\]")
GAP = "[…]"
"""On a line of its own in a quotation, it stands for text that was left out."""

LANGUAGES = ("en", "zh")
SECTIONS = {
    "summary": ("Result summary", "结果摘要"),
    "background": ("Background and constraints", "背景与约束"),
    "symptom": ("Symptom", "问题现象"),
    "diagnosis": ("Diagnosis", "诊断过程"),
    "failures": ("Key failures", "关键失败"),
    "cause": ("Root cause", "根因"),
    "solution": ("Solution", "解决方案"),
    "verification": ("Verification evidence", "验证证据"),
    "method": ("Transferable method", "可迁移的方法"),
    "actions": ("Action list", "行动清单"),
}


class CardRole(StrEnum):
    PROBLEM = "problem"
    ACTION = "action"
    SUCCESS = "success"
    ATTEMPT = "attempt"
    CAUSE = "cause"
    CONTEXT = "context"
    CONFLICT = "conflict"


@frozen(kw_only=True)
class EvidenceCard:
    """A quotation, where it stands, and what it is said to show."""

    role: CardRole
    at: str
    quote: str
    claim: str = ""


@frozen(kw_only=True)
class Flaw:
    """The ids of the three cards without which a problem may not be written about."""

    problem: str
    action: str
    success: str
    unrelated: tuple[str, ...] = ()
    """Later `conflict` cards that the writer has found to be about something else."""
    symptom: str = ""
    """What links it to lessons. If it is not known, it is read from the problem's card."""


@frozen(kw_only=True)
class Manuscript:
    title: str
    slug: str = ""
    language: str
    problems: tuple[Flaw, ...]
    sections: Mapping[str, str] = field(hash=False)


@frozen
class Dossier:
    """What a manuscript is checked against."""

    cards: Mapping[str, EvidenceCard]
    records: Mapping[str, SourceRecord]
    """The records that the cards point to, by `at`."""
    proofs: Sequence[Proof] = ()

    def record(self, card: str) -> SourceRecord:
        return self.records[self.cards[card].at]

    def proof(self, problem: Flaw) -> Proof | None:
        """What became of the problem, if it is a command that failed."""
        return next((each for each in self.proofs if self.record(problem.problem).position in each.failures), None)


def in_language(versions: tuple[str, str], language: str) -> str:
    return versions[LANGUAGES.index(language)]


def quotes(quotation: str, text: str) -> bool:
    """Whether the text holds the quotation, but for its gaps and its spacing."""
    squeezed, position = " ".join(text.split()), 0
    pieces = [" ".join(piece.split()) for piece in quotation.split(GAP) if piece.strip()]
    for piece in pieces:
        found = squeezed.find(piece, position)
        if found < 0:
            return False
        position = found + len(piece)
    return bool(pieces)
