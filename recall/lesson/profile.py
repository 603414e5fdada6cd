"""A lesson in the form in which it is scored. It is worked out when the lesson changes, so that hooks need not."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Symptom:
    """A symptom in the form in which it is compared. Its attributes are plain, so that an index can store them."""

    def __init__(
        self,
        *,
        wording: list[str],
        weights: dict[str, float],
        extras: dict[str, float],
        subjects: list[str],
        essentials: list[str],
        cause: list[str],
        signatures: list[str],
    ) -> None:
        self.wording = wording
        """The terms of its message, in order."""
        self.weights = weights
        self.extras = extras
        """Labels, codes, incidental names and later sentences. They count when there, and are not missed otherwise."""
        self.subjects = subjects
        """The names that it is about. None may be missing."""
        self.essentials = essentials
        """The telling words of a short message. Without its `window`, `window is not defined` is another error."""
        self.cause = cause
        """The terms that are new after the last colon. Tools put the cause there, after a preamble that many share."""
        self.signatures = signatures
        """Codes that tell the error however the rest of it is worded."""


class Profile:
    def __init__(
        self,
        *,
        captured: bool,
        weights: dict[str, float],
        title: dict[str, float],
        keys: list[str],
        wish: str,
        versions: list[str],
        buckets: list[str],
        signs: list[str],
        triggers: list[str],
        trigger_weights: list[dict[str, float]],
        forbidden: list[str],
        symptom: Symptom,
        recipe: bool = False,
    ) -> None:
        self.captured = captured
        """It is a fix that capture wrote, in the words of one occasion. Those are no topic."""
        self.recipe = recipe
        self.weights = weights
        """What sharing each term is worth: its rarity, and less outside the title."""
        self.title = title
        """The rarity of each term of the title, in order."""
        self.keys = keys
        """The names in the title that the symptom or the steps repeat."""
        self.wish = wish
        """What the title would be asking for, if a person had typed it."""
        self.versions = versions
        """Numbers with the term before them, such as `jdk 21`."""
        self.buckets = buckets
        self.signs = signs
        """The error classes and codes by which a person would name the symptom."""
        self.triggers = triggers
        self.trigger_weights = trigger_weights
        """The rarity of each term of each trigger phrase."""
        self.forbidden = forbidden
        """The commands that a correction is against, as phrases: "use pnpm" shares no word with `npm install`."""
        self.symptom = symptom

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Profile:
        """The profile that has these attributes, which are as `vars` gives them for it and its symptom."""
        parts: dict[str, Any] = {"symptom": Symptom(**fields["symptom"])}
        return cls(**fields | parts)
