"""What the store knows, read once and kept for as long as the transcripts are studied."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from experience.analysis.rows import CallRow
from experience.lessons.lesson import Lesson, Status
from experience.library import Library
from experience.store import failures, project_names
from gates.output.symptom import shows


class Lessons:
    def __init__(self, library: Library, projects: Iterable[str]) -> None:
        store = library.store if library.has_store else None
        self.all = store.where("1") if store else []
        self.here, self.for_person = library.project, library.actor.is_person
        self._projects = {key: project_names.named(store.db, key) for key in projects} if store else {}
        self.learned = {key for key, one in self._projects.items() if store and failures.open_problems(store, one)}
        """The projects whose open problems `learn` has recorded, for `reflect` to study."""
        self.approved = {
            lesson.id: max(
                (one.time for one in store.history(lesson) if "status" in one.before), default=lesson.created
            )
            for lesson in self.all
            if store and lesson.status is Status.VERIFIED and not lesson.archived
        }
        """When each lesson that is in use came into use."""
        self._by_digest: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in self.all:
            for digest in (lesson.fingerprint.digest, *lesson.fingerprint.aliases) if lesson.fingerprint else ():
                self._by_digest[digest].append(lesson)
        self._written = [lesson for lesson in self.all if lesson.symptom and not lesson.is_keyed]

    def has_title(self, title: str) -> bool:
        return any(lesson.title == title for lesson in self.all)

    def about(self, digest: str, project: str, calls: Sequence[CallRow] = ()) -> Lesson | None:
        """The project's lesson on a problem or rule: one that is in use, or else one that is offered, or else any.

        What a person wrote has no digest, so it is known by the calls' symptom, or by their problem in its title.
        """
        symptoms, titles = "\n".join(one.symptom for one in calls), tuple({f"{one.statement}: " for one in calls})
        written = (one for one in self._written if one.title.startswith(titles) or shows(one.symptom, symptoms))
        known = [*self._by_digest.get(digest, ()), *written]
        ours = (lesson for lesson in known if self._projects[project].holds(lesson.project))
        return max(ours, key=lambda lesson: (lesson.id in self.approved, lesson.is_offered), default=None)
