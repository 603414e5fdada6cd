"""A lesson in the form in which it is scored. It is worked out when the lesson changes, so that hooks need not."""

import json


class Symptom:
    """A symptom in the form in which it is compared. Its attributes are plain, so that an index can store them."""

    def __init__(self, wording: list[str], weights: dict[str, float], subjects: list[str], cause: list[str]) -> None:
        self.wording = wording
        """Its terms in order."""
        self.weights = weights
        self.subjects = subjects
        self.cause = cause
        """The terms that are new after the last colon. Tools put the cause there, after a preamble that many share."""


class Profile:
    def __init__(
        self,
        *,
        weights: dict[str, float],
        title: dict[str, float],
        buckets: list[str],
        signs: list[str],
        triggers: list[str],
        cues: list[str],
        correction: bool,
        symptom: Symptom,
    ) -> None:
        self.weights = weights
        """What sharing each term is worth: its rarity, and less outside the title."""
        self.title = title
        self.buckets = buckets
        self.signs = signs
        """The error classes and codes by which a person would name the symptom."""
        self.triggers = triggers
        self.cues = cues
        """For a correction, the phrases by which a planned action is known as the corrected one."""
        self.correction = correction
        self.symptom = symptom

    def dumps(self) -> str:
        return json.dumps(vars(self), default=vars, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, stored: str) -> "Profile":
        fields = json.loads(stored)
        return cls(**fields | {"symptom": Symptom(**fields["symptom"])})

    def postings(self) -> dict[str, float]:
        """The terms under which an index must file the lesson, each with the most that it can add to a match."""
        phrases = [phrase.split() for phrase in (*self.triggers, *self.cues)]
        decisive = [*self.signs, *(term for phrase in phrases for term in phrase)]
        postings = self.weights | dict.fromkeys(decisive, 1.0)
        return postings | {term: max(weight, postings.get(term, 0)) for term, weight in self.symptom.weights.items()}
