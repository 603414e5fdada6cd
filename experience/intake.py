"""The one way in for what no person wrote: a captured fix, an agent's proposal, a correction that was overheard."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from experience import clock
from experience.decisions import auto_verify
from experience.lessons import lifecycle
from experience.lessons.lesson import AuditEntry, Correction, Evidence, Lesson, Origin, Status, Stop, Text
from experience.projects import Project, name_of
from gates.fingerprint import Fingerprint
from gates.verdict import Verdict

if TYPE_CHECKING:
    from experience.library import Library

_CAPTURED_LIVE = "captured"
_ARRIVALS = {Origin.AUTO: "learned", Origin.AGENT: "proposed"}


class Proposal(NamedTuple):
    text: Text
    origin: Origin
    project: Project | None = None
    platform: str | None = None
    host: str | None = None
    fingerprint: Fingerprint | None = None
    correction: Correction | None = None
    held: str = ""
    stop: Stop | None = None


class Admission(NamedTuple):
    outcome: str
    """`created`, `merged`, `refused` or `deferred`."""
    lesson: Lesson | None
    """For a refusal, the lesson whose veto caused it."""
    verdicts: tuple[Verdict, ...]
    """G8, after G6 if the daily limit held it back."""


def admit(library: Library, proposal: Proposal, sighting: Evidence, limited: bool = False) -> Admission:
    """Merge a proposal into the lesson that it repeats, or store it as a candidate. `limited` applies `dailyLimit`."""
    proposal = proposal._replace(text=lifecycle.clean(proposal.text))
    with library.store.writing():
        known = _known_as(library, proposal)
        if known and known.vetoed:
            return Admission("refused", known, (_veto(known),))
        no_veto = _veto(None)
        sighting = evolve(sighting, verdicts=(*(one for one in sighting.verdicts if one.gate != "G8"), no_veto))
        if known:
            outcome, lesson = "merged", _merge(library, known, proposal, sighting)
        elif limited and _captured_today(library) >= library.settings.daily_limit:
            waits = Verdict("G6", False, f"dailyLimit allows {library.settings.daily_limit} new lessons a day")
            return Admission("deferred", None, (waits, no_veto))
        else:
            outcome, lesson = "created", _create(library, proposal, sighting, limited)
        if proposal.origin is Origin.AUTO:
            lesson = auto_verify.verify_if_due(library.store, lesson, library.settings)
        return Admission(outcome, lesson, (no_veto,))


def count_towards(library: Library, proposal: Proposal, sighting: Evidence) -> Lesson | None:
    """Add a failure that taught nothing to the lesson on its problem, if there is one that nobody turned down."""
    with library.store.writing():
        known = _known_as(library, proposal)
        return _merge(library, known, proposal, sighting) if known and not known.vetoed else None


def veto(library: Library, proposal: Proposal) -> Verdict:
    """G8 alone, for what another gate has already refused."""
    return _veto(_known_as(library, proposal))


def _veto(known: Lesson | None) -> Verdict:
    if known and known.vetoed:
        turned_down = "turned down in another store" if known.status is Status.CANDIDATE else known.status
        return Verdict("G8", False, f"{known.id} says this and was {turned_down}")
    return Verdict("G8", True, "nobody has turned it down")


def record_outcome(library: Library, lesson_id: str | int, helped: bool, reason: str = "") -> Lesson:
    """Count what a trace showed of an injected lesson."""
    with library.store.writing():
        lesson = library.get(lesson_id)
        judged = lifecycle.judged(lesson, helped, clock.now())
        return library.store.change(lesson, judged, "capture", "helped" if helped else "harmed", reason)


def _known_as(library: Library, proposal: Proposal) -> Lesson | None:
    if proposal.fingerprint:
        same = _in_scope(library, proposal, library.store.about(proposal.fingerprint.digest))
        if proposal.text.symptom and not (
            same or proposal.correction
        ):  # One from elsewhere, or from earlier rules, may have another digest.
            alike = library.store.lessons(symptom=proposal.text.symptom, correction=None)
            same = _in_scope(library, proposal, [one for one in alike if one.fingerprint and not one.is_keyed])
        return min(same, key=_standing, default=None)
    if proposal.correction:  # One that was logged on purpose is a record of its own, however like the last.
        return None
    rivals = _in_scope(library, proposal, library.store.lessons(correction=None))
    alike = auto_verify.alike(proposal.text, rivals, library.settings.merge_threshold)
    fix = (proposal.text.symptom, proposal.text.steps)  # A new title does not get a fix past its veto.
    alike += [lesson for lesson in rivals if lesson.vetoed and lesson.symptom and (lesson.symptom, lesson.steps) == fix]
    return min(alike, key=lambda lesson: not lesson.vetoed, default=None)


def _in_scope(library: Library, proposal: Proposal, lessons: list[Lesson]) -> list[Lesson]:
    return [
        lesson
        for lesson in lessons
        if (
            lesson.platform in (None, proposal.platform)
            or (proposal.platform is None and proposal.origin is Origin.AUTO)
        )
        and lesson.host in (None, proposal.host)
        and (_applies(lesson, proposal) or not library.settings.scope_must_match)
    ]


def _applies(lesson: Lesson, proposal: Proposal) -> bool:
    return proposal.project.holds(lesson.project) if proposal.project else lesson.project is None


def _standing(lesson: Lesson) -> tuple[bool, bool, bool]:
    """Of twins, an approved one takes the evidence; failing that, a veto holds."""
    return lesson.status is not Status.VERIFIED, not lesson.vetoed, lesson.archived


def _captured_today(library: Library) -> int:
    return library.store.count_audited(_CAPTURED_LIVE, since=clock.now().replace(hour=0, minute=0, second=0))


def _create(library: Library, proposal: Proposal, sighting: Evidence, live: bool) -> Lesson:
    now = clock.now()
    lesson = evolve(
        library.store.blank(proposal.text, proposal.origin, now),
        project=proposal.project.key if proposal.project else None,
        platform=proposal.platform,
        host=proposal.host,
        fingerprint=proposal.fingerprint,
        correction=proposal.correction,
        held=proposal.held,
        stop=lifecycle.stop_of_rule(proposal.text) if proposal.correction else proposal.stop,
        created=sighting.time if proposal.correction else now,
    )
    action = _CAPTURED_LIVE if live else _ARRIVALS.get(proposal.origin, "logged")
    arrival = AuditEntry(time=now, actor=_actor(library, proposal), action=action, reason=_session(sighting))
    return library.store.add(library.store.attest(lesson, sighting), arrival)


def _merge(library: Library, lesson: Lesson, proposal: Proposal, sighting: Evidence) -> Lesson:
    """A repeat adds evidence, and never changes the text."""
    merged = library.store.attest(lesson, sighting)
    if merged.sessions == lesson.sessions and not (lesson.correction and lesson.held and not proposal.held):
        return lesson
    merged = evolve(merged, refreshed=max(lesson.refreshed, sighting.time))
    if lesson.correction and lesson.held:  # It was said again, so it did not only steer one task.
        merged = evolve(merged, held="")
    if lesson.archived:
        merged = evolve(merged, concern="repeated since it was archived")
    if not _applies(lesson, proposal):
        if lesson.status is Status.VERIFIED:  # A person chose where it applies.
            merged = evolve(merged, concern=f"also seen in {name_of(sighting.project)}, where it is not recalled")
        else:
            merged = evolve(merged, project=None)
    return library.store.change(lesson, merged, _actor(library, proposal), "repeated", _session(sighting))


def _actor(library: Library, proposal: Proposal) -> str:
    return "capture" if proposal.origin is Origin.AUTO else library.actor.name


def _session(sighting: Evidence) -> str:
    return sighting.session and f"in session {sighting.session}"
