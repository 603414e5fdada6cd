"""A lesson, the evidence for it and its audit trail."""

import json
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Any

from attrs import astuple, evolve, field, frozen

from experience.lessons.ids import PREFIX
from gates.digest import digest_of
from gates.fingerprint import RECIPE, Fingerprint
from gates.remedy import Remedy
from gates.verdict import Verdict


class Status(StrEnum):
    CANDIDATE = "candidate"
    AUTO_VERIFIED = "auto-verified"
    VERIFIED = "verified"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"

    @property
    def decided(self) -> bool:
        """Whether it is a status that only a person gives."""
        return self not in (Status.CANDIDATE, Status.AUTO_VERIFIED)


class Origin(StrEnum):
    AUTO = "auto"
    MANUAL = "manual"
    AGENT = "agent"
    IMPORTED = "imported"
    SHARED = "shared"


def is_uid(text: str) -> bool:
    """Whether it has the form that we give one. A uid goes into file names and rules, so no other is taken in."""
    return len(text) == 16 and not text.strip("0123456789abcdef")


def platform_named(name: str | None) -> str | None:
    """A platform as `sys.platform` spells it, from how a person might."""
    name = (name or "").strip().lower()
    return {"macos": "darwin", "mac": "darwin", "osx": "darwin", "windows": "win32"}.get(name, name) or None


@frozen
class Text:
    """All of a lesson that can reach the agent or decide when it does. This is what a person approves."""

    title: str
    steps: tuple[str, ...]
    symptom: str = ""
    pitfalls: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        return digest_of(json.dumps(astuple(self)).encode())

    @property
    def parts(self) -> tuple[str, ...]:
        return (self.title, self.symptom, *self.steps, *self.pitfalls, *self.triggers)

    def rewritten(self, rewrite: Callable[[str], str]) -> "Text":
        """The text with `rewrite` applied to each part. Items that it empties are dropped."""

        def each(items: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(filter(None, map(rewrite, items)))

        return Text(
            rewrite(self.title), each(self.steps), rewrite(self.symptom), each(self.pitfalls), each(self.triggers)
        )


@frozen
class Correction:
    """The exchange behind a lesson that a person had to spell out."""

    user_input: str
    agent_response: str
    corrected_response: str
    context: Any = field(default=None, hash=False)
    """Any JSON value."""


@frozen
class Stop:
    """The commands or edits that a lesson keeps from running. It is approved with the lesson."""

    patterns: tuple[str, ...]
    once: bool = True
    """Whether a second try in the same context goes through."""
    armed: bool = False
    """Whether a person has agreed to it. Until then it stops nothing."""
    by_person: bool = False
    """Whether a person wrote it, so that no evidence takes it away."""


@frozen(kw_only=True)
class Lesson:
    id: str
    uid: str
    """Identifies the lesson across stores, where `id` is only this store's name for it."""
    status: Status = Status.CANDIDATE
    origin: Origin
    title: str
    symptom: str = ""
    steps: tuple[str, ...]
    pitfalls: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    project: str | None = None
    platform: str | None = None
    host: str | None = None
    pinned: bool = False
    archived: bool = False
    vetoed: bool = False
    """Rejected or superseded, here or in the store it was imported from: it is not learned again."""
    sessions: int = 0
    helped: int = 0
    harmed: int = 0
    created: datetime
    refreshed: datetime
    """When it was last approved, independently repeated or shown to help."""
    fingerprint: Fingerprint | None = None
    correction: Correction | None = None
    revision: Text | None = None
    """New text that waits for approval while the approved text stays in use."""
    concern: str = ""
    """Why a person should look at it again."""
    stop: Stop | None = None
    held: str = ""
    """Why review does not offer this candidate yet."""
    rule_in: tuple[str, ...] = ()
    """The projects whose written rules now hold it, and where it is therefore not injected."""

    @property
    def number(self) -> int:
        return int(self.id.removeprefix(PREFIX))

    @property
    def kind(self) -> str:
        return "correction" if self.correction else "recipe" if self.is_recipe else "fix"

    @property
    def is_recipe(self) -> bool:
        return self.fingerprint is not None and self.fingerprint.digest.startswith(RECIPE)

    @property
    def text(self) -> Text:
        return Text(self.title, self.steps, self.symptom, self.pitfalls, self.triggers)

    @property
    def offered_digest(self) -> str:
        """A digest of all that approving it would put to use: the text, and what it would stop."""
        digest = self.as_offered.text.digest
        return digest_of(json.dumps([digest, self.stop.patterns, self.stop.once]).encode()) if self.stop else digest

    @property
    def stop_waits(self) -> bool:
        return self.stop is not None and not self.stop.armed

    @property
    def ageless(self) -> bool:
        return self.pinned or (self.correction is not None and self.status is Status.VERIFIED)

    @property
    def waits(self) -> bool:
        """Whether it waits for a person's first decision."""
        return not (self.status.decided or self.archived or self.vetoed)

    @property
    def is_offered(self) -> bool:
        return self.waits and not self.held

    @property
    def is_keyed(self) -> bool:
        """Whether its fingerprint came from a real call by today's rules, so that it alone tells the problem."""
        return (
            self.origin is Origin.AUTO
            and not self.correction
            and bool(self.fingerprint and not self.fingerprint.is_restaged)
        )

    @property
    def archivable(self) -> bool:
        return not (self.archived or self.pinned or self.status is Status.VERIFIED)

    def worded(self, text: Text) -> "Lesson":
        return evolve(
            self,
            title=text.title,
            steps=text.steps,
            symptom=text.symptom,
            pitfalls=text.pitfalls,
            triggers=text.triggers,
        )

    @property
    def as_offered(self) -> "Lesson":
        """The lesson as approving it would leave its text."""
        return evolve(self.worded(self.revision), revision=None) if self.revision else self


@frozen(kw_only=True)
class Evidence:
    """One time that the mistake was made. Only distinct root sessions count towards auto-verifying."""

    session: str
    call: str = ""
    """The failing call's id, or whatever else tells two occurrences in one session apart."""
    time: datetime
    host: str | None = None
    project: str | None = None
    calls: int = 0
    """How many calls it took from the failure to green."""
    steps: tuple[str, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    command: str = ""
    """The shape of the command that failed."""
    remedy: Remedy | None = None
    """What mended it that time, as the parts from which `steps` were worded."""


@frozen(kw_only=True)
class AuditEntry:
    """A line of the audit trail."""

    time: datetime
    actor: str
    action: str
    reason: str = ""
    before: dict[str, Any] = field(factory=dict, hash=False)
    """The earlier value of each field that changed."""
