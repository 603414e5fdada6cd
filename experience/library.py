"""The lessons, as seen from one folder by one actor. The verbs use this class, and so may any program."""

import math
import os
import sqlite3
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Self

from attrs import evolve

from experience import clock, projects, settings
from experience import home as our_home
from experience.actor import Actor
from experience.decisions import auto_verify, merging, twins, written_rules
from experience.decisions.concerns import concern
from experience.errors import ExperienceError, StoreError, suggestion
from experience.injection.pool import Pool
from experience.lessons import lifecycle
from experience.lessons.ids import id_of, number_of
from experience.lessons.lesson import AuditEntry, Evidence, Lesson, Origin, Status, Stop, Text
from experience.store import database, housekeeping, injections, project_list, project_names, rebuilding, rows
from experience.store.lessons import Store
from gates.redaction import redact
from recall import IndexKind

if TYPE_CHECKING:
    from experience.lessons.ageing import Ageing

Id = str | int
UNDOABLE = (
    "approved",
    "rejected",
    "superseded",
    "edited",
    "pinned",
    "unpinned",
    "archived",
    "restored",
    "promoted",
    "stopped",
)


class Library:
    """Methods that change a lesson or a setting raise `ExperienceError` in an agent's shell."""

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        folder: str | os.PathLike[str] | None = None,
        actor: Actor | None = None,
        *,
        patience: float = database.PATIENCE,
    ) -> None:
        self._patience = patience
        self.home = os.path.abspath(home) if home else our_home.locate()
        self._folder = os.path.abspath(folder or ".")
        self.backup_problem = ""
        """Why `close` could not back the store up."""
        self.actor = actor or Actor.detect("Python")
        self.settings = settings.load(self.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    @cached_property
    def store(self) -> Store:
        store = Store(database.connect(self.home, patience=self._patience), self.home)
        rebuilding.catch_up(store, seconds=self._patience / 4)  # Whoever cannot wait long leaves the rest to others.
        try:
            self.project = project_names.identify(store.db, self._folder)
            project_list.use_labels(store)
        except sqlite3.Error as error:
            raise database.explain(error, self.home) from error
        return store

    @cached_property
    def project(self) -> projects.Project:
        """With every name that the store knows it by. Without a store, the disk alone must tell."""
        with suppress(StoreError):
            if self.has_store:
                return project_names.identify(self.store.db, self._folder)
        return projects.locate(self._folder)

    @property
    def has_store(self) -> bool:
        return database.exists(self.home)

    def close(self) -> None:
        """Close the store, and back it up: after a person's decision always, after other writes once a day."""
        if store := self.__dict__.pop("store", None):
            if store.db.total_changes and self.has_store and not store.is_in_memory:
                seconds = self._patience / 2 if self._patience < database.PATIENCE else math.inf
                self.backup_problem = housekeeping.tidy(store, store.audited and self.actor.is_person, seconds)
            store.db.close()

    def rehearsal(self, empty: bool = False) -> "Library":
        """A copy in memory, on which to try changes. It needs no closing."""
        copy = Library(self.home, self._folder if empty else self.project.root, self.actor)
        copy.store = Store(database.in_memory(), self.home)
        if not empty and self.has_store:
            self.store.db.backup(copy.store.db)
        return copy

    def lessons(self, status: str | None = None, *, all_projects: bool = False, archived: bool = False) -> list[Lesson]:
        """This project's lessons and those for everywhere, oldest first; with `archived`, the archive instead."""
        found = self.store.lessons(archived=archived, **({} if status is None else {"status": status}))
        return [lesson for lesson in found if all_projects or self.project.holds(lesson.project)]

    def get(self, lesson_id: Id) -> Lesson:
        """`12` works for `exp-12`."""
        number = number_of(lesson_id)
        if number is not None and (lesson := self.store.get(number)):
            return lesson
        wrong, known = str(lesson_id) if number is None else id_of(number), self.store.ids()
        hint = "See them all with: experience list" if known else "There are no lessons yet."
        raise ExperienceError(f"There is no lesson {wrong[:40]}.{suggestion(wrong[:40], known)} {hint}")

    def evidence(self, lesson_id: Id) -> list[Evidence]:
        return self.store.evidence(self.get(lesson_id))

    def history(self, lesson_id: Id) -> list[AuditEntry]:
        return self.store.history(self.get(lesson_id))

    def recall(self, text: str) -> list[Lesson]:
        """What a prompt would be given, best first. Changes nothing."""
        from experience.injection.selection import chosen, consider  # A stop hook has no use for the scorer.
        from recall.query.query import Query

        return [self.get(one.entry.number) for one in chosen(consider(self.pool(), IndexKind.PROMPT, Query(text)))]

    def pool(self, host: str | None = None) -> Pool:
        """The lessons that may be recalled here. With no host, those for any host."""
        return Pool(
            self.store.db,
            self.project.keys,
            sys.platform,
            host or None,
            self.settings.allow_auto_verified,
            clock.now().timestamp(),
        )

    def approve(self, lesson_id: Id, *, everywhere: bool = False, shown: str | None = None) -> Lesson:
        """`shown` is the digest of the text that the person read. If the text is another by now, nothing happens."""
        self.actor.must_be_person()
        with self.store.writing():
            lesson = self.get(lesson_id)
            if shown not in (None, lesson.offered_digest):
                raise ExperienceError(f"{lesson.id} has changed since it was shown. Read it again before approving.")
            # As if it had been on the lesson, so that the audit trail shows that this concern was put to rest.
            raised = evolve(lesson, concern=concern(self.store, self.project, lesson))
            approved = lifecycle.approved(lesson, clock.now(), everywhere)
            lesson = self.store.change(raised, approved, self.actor.name, "approved", raised.concern)
            return twins.absorb_twins(self.store, self.actor.name, lesson) if everywhere else lesson

    def reject(self, lesson_id: Id, reason: str = "") -> Lesson:
        return self._decide(lesson_id, "rejected", lifecycle.rejected, reason)

    def supersede(self, lesson_id: Id, reason: str = "") -> Lesson:
        return self._decide(lesson_id, "superseded", lambda old: lifecycle.retired(old, Status.SUPERSEDED), reason)

    def teach(
        self,
        title: str,
        steps: Iterable[str],
        *,
        symptom: str = "",
        pitfalls: Iterable[str] = (),
        triggers: Iterable[str] = (),
        everywhere: bool = False,
    ) -> Lesson:
        """A person's own lesson: verified and pinned."""
        self.actor.must_be_person()
        text = self.storable(Text(title, _items(steps), symptom, _items(pitfalls), _items(triggers)))
        project, now = None if everywhere else self.project.key, clock.now()
        with self.store.writing():
            for known in self.store.lessons(title=text.title, project=project, platform=None):
                if known.as_offered.text == text:
                    return self.pin(self.approve(known.id).id)
            lesson = evolve(self.store.blank(text, Origin.MANUAL, now), status=Status.VERIFIED, pinned=True)
            taught = AuditEntry(time=now, actor=self.actor.name, action="taught")
            return self.store.add(evolve(lesson, project=project), taught)

    def edit(self, lesson_id: Id, text: Text) -> Lesson:
        """Reword a lesson. Its status stays."""
        return self._decide(lesson_id, "edited", lambda old: lifecycle.edited(old, self.storable(text)))

    def set_stop(self, lesson_id: Id, patterns: Iterable[str], once: bool) -> Lesson:
        """Have the lesson stop these commands or edits, and with no patterns none."""
        stop = Stop(texts, once, armed=True, by_person=True) if (texts := lifecycle.stop_patterns(patterns)) else None
        return self._decide(lesson_id, "stopped", lambda old: evolve(old, stop=stop), ", ".join(texts) or "nothing")

    def lift_stop(self, lesson_id: Id, session: str) -> None:
        self.actor.must_be_person()
        with self.store.writing():
            lesson = self.get(lesson_id)
            injections.lift_stop(self.store, session, lesson.number)
            lifted = AuditEntry(
                time=clock.now(), actor=self.actor.name, action="lifted", reason=f"in session {session}"
            )
            self.store.record(lesson, lifted)

    def merge(self, lesson_id: Id, other_id: Id) -> Lesson:
        """The first lesson takes over the other's problem and evidence, and keeps its text. The other is archived."""
        self.actor.must_be_person()
        with self.store.writing():
            return merging.merge(self.store, self.actor.name, self.get(lesson_id), self.get(other_id))

    def pin(self, lesson_id: Id) -> Lesson:
        return self._decide(lesson_id, "pinned", lifecycle.pinned)

    def unpin(self, lesson_id: Id) -> Lesson:
        return self._decide(lesson_id, "unpinned", lambda old: evolve(old, pinned=False))

    def archive(self, lesson_id: Id, reason: str = "") -> Lesson:
        return self._decide(lesson_id, "archived", lifecycle.archived, reason)

    def restore(self, lesson_id: Id) -> Lesson:
        return self._decide(lesson_id, "restored", lifecycle.restored)

    def feedback(self, lesson_id: Id, helped: bool) -> Lesson:
        action = "helped" if helped else "harmed"
        return self._decide(lesson_id, action, lambda old: lifecycle.judged(old, helped, clock.now()))

    def undo(self, lesson_id: Id) -> Lesson:
        """Take back the latest decision on a lesson that has not been taken back yet."""
        with self.store.writing():
            change, earlier = self.before_last_decision(lesson_id)
            if change.action == "promoted":
                return written_rules.withdraw(self.store, self.project, self.actor, self.get(lesson_id))
            lesson = self._decide(lesson_id, "undone", lambda _: earlier, change.action)
            return twins.release_twins(self.store, self.actor.name, lesson) if "project" in change.before else lesson

    def before_last_decision(self, lesson_id: Id) -> tuple[AuditEntry, Lesson]:
        """The decision that `undo` would take back, and the lesson as that would leave it."""
        lesson, standing = self.get(lesson_id), list[AuditEntry]()
        for change in self.store.history(lesson):
            if change.action in UNDOABLE:
                standing.append(change)
            elif change.action == "undone":
                undone = [place for place, earlier in enumerate(standing) if earlier.action == change.reason][-1:]
                standing = [earlier for place, earlier in enumerate(standing) if place not in undone]
            elif change.action == "imported":  # What came before was decided in another store.
                standing.clear()
        if not standing:
            raise ExperienceError(f"There is no decision on {lesson.id} to undo.")
        return standing[-1], rows.lesson(rows.lesson_row(lesson) | standing[-1].before)

    def decay(self, age: float = 0) -> "Ageing":
        """How the library has aged, or will have after `age` more days. Changes nothing."""
        from experience.lessons import ageing

        return ageing.report(self.store.lessons(archived=False), self.settings.library_limit, clock.now(), age)

    def configure(self, key: str, value: object) -> None:
        self.actor.must_be_person()
        setting = settings.find(key)
        before = {setting.key: getattr(self.settings, setting.attribute)}
        reason = f"{setting.key} = {setting.coerce(value)}"
        with self.store.writing():
            change = AuditEntry(
                time=clock.now(), actor=self.actor.name, action="configured", reason=reason, before=before
            )
            self.store.record(None, change)
            settings.save(self.home, key, value)
            self.settings = settings.load(self.home)
            for candidate in self.store.lessons(status=Status.CANDIDATE) if self.settings.auto_promote else ():
                auto_verify.verify_if_due(self.store, candidate, self.settings)

    def storable(self, text: Text) -> Text:
        """A person's text as it would be stored: redacted, and within `maxRecordChars`."""
        return lifecycle.within(lifecycle.clean(text), self.settings.max_record_chars)

    def _decide(self, lesson_id: Id, action: str, decide: Callable[[Lesson], Lesson], reason: str = "") -> Lesson:
        self.actor.must_be_person()
        with self.store.writing():
            lesson = self.get(lesson_id)
            return self.store.change(lesson, decide(lesson), self.actor.name, action, redact(reason))


def _items(items: Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)
