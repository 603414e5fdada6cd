"""Taking another store's lessons into this one. A decision that a person made here is never overridden."""

from attrs import evolve, field, frozen

from experience import clock
from experience.exchange.document import Dossier
from experience.lesson import Change, Lesson, Origin, Status
from experience.library import Library

_UNDECIDED = (Status.CANDIDATE, Status.AUTO_VERIFIED)


@frozen
class Imported:
    added: list[str] = field(factory=list)
    merged: list[str] = field(factory=list)
    unchanged: list[str] = field(factory=list)


def take_in(library: Library, dossiers: list[Dossier], source: str, trust: bool = False) -> Imported:
    """All of them or none. With `trust` they keep their statuses, and into an empty store they arrive unaltered."""
    if trust:
        library.actor.must_be_person()
    store, imported = library.store, Imported()
    reason = f"from {source}{', trusted' if trust else ''}"
    arrival = Change(time=clock.now(), actor=library.actor.name, action="imported", reason=reason)
    with store.writing():
        last_before = store.last_number()
        for dossier in dossiers if last_before else sorted(dossiers, key=lambda one: not _number(one.lesson)):
            if known := _known_as(library, dossier.lesson, last_before):
                merged = store.change(known, _united(library, known, dossier, trust), arrival.actor, "merged", reason)
                (imported.unchanged if merged == known else imported.merged).append(known.id)
                continue
            number = _number(dossier.lesson)
            if last_before or not number or store.get(number):
                number = store.last_number() + 1
            lesson = evolve(dossier.lesson if trust else _untrusted(dossier.lesson), id=f"exp-{number}")
            restoring = trust and not last_before and dossier.history
            for sighting in dossier.evidence:
                store.attest(lesson, sighting)
            imported.added.append(store.add(lesson, *dossier.history, *([] if restoring else [arrival])).id)
        if imported.added or imported.merged:
            store.record(None, arrival)
    return imported


def _number(lesson: Lesson) -> int:
    digits = lesson.id.removeprefix("exp-")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def _untrusted(lesson: Lesson) -> Lesson:
    """It keeps its veto, so that what was turned down there is not learned again here."""
    return evolve(lesson, status=Status.CANDIDATE, origin=Origin.IMPORTED, pinned=False)


def _known_as(library: Library, incoming: Lesson, last_before: int) -> Lesson | None:
    if same := library.store.where("uid = ?", incoming.uid):
        return same[0]
    digest = incoming.fingerprint and incoming.fingerprint.digest
    similar = library.store.where("(digest = ? OR title = ?) AND +number <= ?", digest, incoming.title, last_before)
    for local in similar:
        same_problem = local.text == incoming.text or (local.fingerprint and local.fingerprint.digest == digest)
        same_project = local.project in (None, incoming.project) or {local.project, incoming.project} <= {
            *library.project.keys
        }
        in_scope = same_project or not library.settings.scope_must_match
        if same_problem and in_scope and (local.platform, local.host) == (incoming.platform, incoming.host):
            return local
    return None


def _united(library: Library, local: Lesson, dossier: Dossier, trust: bool) -> Lesson:
    incoming, united = dossier.lesson, local
    for sighting in dossier.evidence:
        attested = library.store.attest(united, sighting)
        if attested.sessions > united.sessions:
            united = evolve(attested, refreshed=max(united.refreshed, min(sighting.time, clock.now())))
    united = evolve(united, sessions=max(united.sessions, incoming.sessions))
    if trust:
        united = evolve(united, helped=max(local.helped, incoming.helped), harmed=max(local.harmed, incoming.harmed))
    undecided = local.status in _UNDECIDED
    if trust and undecided and incoming.status not in _UNDECIDED:
        decision = {name: getattr(incoming, name) for name in ("status", "vetoed", "pinned", "archived", "refreshed")}
        return evolve(united.worded(incoming.text), revision=None, **decision)
    if incoming.vetoed and not local.vetoed:
        if undecided:
            return evolve(united, status=Status.CANDIDATE, vetoed=True)
        return evolve(united, concern="it was turned down in a store that you imported")
    return united
