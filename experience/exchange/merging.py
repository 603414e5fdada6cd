"""Taking another store's lessons into this one. A decision that a person made here is never overridden."""

from collections import defaultdict

from attrs import evolve, field, frozen

from experience import clock
from experience.exchange.document import ExportedLesson
from experience.lessons.ids import PREFIX, id_of
from experience.lessons.lesson import AuditEntry, Lesson, Origin, Status
from experience.library import Library
from experience.store import project_names
from experience.store.lessons import Store
from experience.store.rebuilding import with_todays_fingerprint

_DECISION = ("status", "vetoed", "pinned", "archived", "refreshed", "project")


@frozen
class Imported:
    added: list[str] = field(factory=list)
    merged: list[str] = field(factory=list)
    unchanged: list[str] = field(factory=list)


def take_in(library: Library, dossiers: list[ExportedLesson], source: str, trust: bool = False) -> Imported:
    """Import all of the lessons or none, and return what became of them.

    All of them or none. With `trust` they keep their statuses, and into an empty store they arrive unaltered.
    """
    if trust:
        library.actor.must_be_person()
    store, imported = library.store, Imported()
    reason = f"from {source}{', trusted' if trust else ''}"
    arrival = AuditEntry(time=clock.now(), actor=library.actor.name, action="imported", reason=reason)
    with store.writing():
        ours = _by_likeness(store.lessons())
        # An empty store keeps the file's ids, so those that have one go first.
        for dossier in dossiers if ours else sorted(dossiers, key=lambda one: not _number(one.lesson)):
            if known := _known_as(library, dossier.lesson, ours):
                merged = store.change(known, _united(library, known, dossier, trust), arrival.actor, "merged", reason)
                (imported.unchanged if merged == known else imported.merged).append(known.id)
            else:
                imported.added.append(_add(store, dossier, arrival, trust, was_empty=not ours).id)
        if imported.added or imported.merged:
            store.record(None, arrival)
    return imported


def _add(store: Store, dossier: ExportedLesson, arrival: AuditEntry, trust: bool, was_empty: bool) -> Lesson:
    number = _number(dossier.lesson)
    if not (was_empty and number) or store.get(number):
        number = store.last_number() + 1
    lesson = evolve(dossier.lesson if trust else _untrusted(dossier.lesson), id=id_of(number))
    lesson = with_todays_fingerprint(lesson, dossier.evidence)
    for sighting in dossier.evidence:
        store.attest(lesson, sighting)
    if trust and was_empty and lesson.project:
        for name in dossier.also_in:
            project_names.note_alias(store.db, name, lesson.project)
    restored = trust and was_empty and dossier.history
    return store.add(lesson, *dossier.history, *([] if restored else [arrival]))


def _number(lesson: Lesson) -> int:
    digits = lesson.id.removeprefix(PREFIX)
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def _untrusted(lesson: Lesson) -> Lesson:
    """The lesson as a candidate. It keeps its veto, so that what was turned down there is not learned here."""
    return evolve(
        lesson,
        status=Status.CANDIDATE,
        origin=Origin.IMPORTED,
        pinned=False,
        held="",
        stop=lesson.stop and evolve(lesson.stop, armed=False),
    )


def _likenesses(lesson: Lesson) -> list[object]:
    """The marks by which two lessons say the same, for the same platform and host. One in common is enough."""
    marks = (lesson.fingerprint.digest, lesson.text) if lesson.fingerprint else (lesson.text,)
    return [(mark, lesson.platform, lesson.host) for mark in marks]


def _by_likeness(lessons: list[Lesson]) -> dict[object, list[Lesson]]:
    filed = defaultdict(list)
    for lesson in lessons:
        for likeness in _likenesses(lesson):
            filed[likeness].append(lesson)
    return filed


def _known_as(library: Library, incoming: Lesson, ours: dict[object, list[Lesson]]) -> Lesson | None:
    if same := library.store.lessons(uid=incoming.uid):
        return same[0]
    alike = (local for likeness in _likenesses(incoming) for local in ours.get(likeness, ()))
    local = next((local for local in alike if _in_scope(library, local, incoming)), None)
    return local and library.get(local.id)  # An earlier lesson of the file may have changed it.


def _in_scope(library: Library, local: Lesson, incoming: Lesson) -> bool:
    both_here = local.project in library.project.keys and incoming.project in library.project.keys
    return both_here or local.project in (None, incoming.project) or not library.settings.scope_must_match


def _united(library: Library, local: Lesson, dossier: ExportedLesson, trust: bool) -> Lesson:
    incoming, united = dossier.lesson, local
    for sighting in dossier.evidence:
        attested = library.store.attest(united, sighting)
        if attested.sessions > united.sessions:
            united = evolve(attested, refreshed=max(united.refreshed, min(sighting.time, clock.now())))
    united = evolve(united, sessions=max(united.sessions, incoming.sessions))
    if trust:
        united = evolve(united, helped=max(local.helped, incoming.helped), harmed=max(local.harmed, incoming.harmed))
    if trust and incoming.status.decided and not local.status.decided:
        decision = {name: getattr(incoming, name) for name in _DECISION}
        return evolve(united.worded(incoming.text), revision=None, **decision)
    if incoming.vetoed and not local.vetoed:
        if library.actor.is_person and not local.status.decided:
            return evolve(united, status=Status.CANDIDATE, vetoed=True)
        return evolve(united, concern="it was turned down in a store that you imported")
    return united
