"""`share`: writing an approved lesson into the repository."""

import os

from attrs import evolve, frozen

from experience import clock, textfile
from experience.errors import ExperienceError
from experience.lessons import notation, team_text
from experience.lessons.lesson import AuditEntry, Lesson, Status
from experience.library import Library
from experience.sharing import files, folder, syncing
from experience.store import shared_files
from experience.store.shared_files import SharedFileLink

_SUFFIX_LENGTH = 6


@frozen
class Publication:
    """A file that is ready to be written."""

    link: SharedFileLink
    content: str
    masked_steps: list[str]
    """The steps that will not run as they are written there."""
    former_name: str | None = None
    """The file that it replaces, whose name holds a secret."""

    @property
    def path(self) -> str:
        return f"{folder.FOLDER}/{self.link.name}"


def prepare(library: Library, lesson: Lesson) -> Publication:
    """The file that sharing would write. Call `syncing.take_in` first, so that no teammate's change is lost."""
    project = library.project
    ours = [link for link in shared_files.of_project(library.store, library.project) if link.lesson == lesson.number]
    link = min(ours, key=lambda one: one.seen == syncing.REMOVED, default=None)
    _must_be_shareable(library, lesson, was_shared=link is not None)
    shared = files.of(lesson, project.root, link.identity if link else lesson.uid)
    # The identity is in the name, so that two people who share different lessons never write the same file.
    slug = notation.slug(shared.text.title) or "lesson"
    is_renamed = link is not None and syncing.is_redacted(link)
    name = link.name if link and not is_renamed else f"{slug}-{shared.identity[:_SUFFIX_LENGTH]}.md"
    project.must_contain(folder.path_of(project, name))
    _must_be_replaceable(library, name, shared.identity)
    link = (
        evolve(link, name=name, scope=shared.scope, seen=shared.state)
        if link
        else _new_link(library, lesson, shared, name)
    )
    former = syncing.name_of(library, shared.identity) if is_renamed else None
    masked = team_text.masked_steps(lesson.text, project.root)
    return Publication(link, files.render(shared), masked, None if former == name else former)


def write(library: Library, publication: Publication) -> None:
    library.actor.must_be_person()
    change = AuditEntry(time=clock.now(), actor=library.actor.name, action="shared", reason=f"as {publication.path}")
    with library.store.writing():
        shared_files.forget_other_scopes(library.store, publication.link)
        shared_files.save(library.store, publication.link)
        library.store.record(library.get(publication.link.lesson), change)
        textfile.replace(folder.path_of(library.project, publication.link.name), publication.content)
        if publication.former_name:
            os.remove(folder.path_of(library.project, publication.former_name))


def _new_link(library: Library, lesson: Lesson, shared: files.SharedFile, name: str) -> SharedFileLink:
    return SharedFileLink(library.project.key, shared.identity, shared.scope, name, lesson.number, shared.state)


def _must_be_shareable(library: Library, lesson: Lesson, was_shared: bool) -> None:
    library.project.must_hold(lesson.id, lesson.project)
    if not os.path.exists(os.path.join(library.project.root, ".git")):
        raise ExperienceError(f"Lessons are shared through git, and {library.project.root} is in no repository.")
    if lesson.revision:
        raise ExperienceError(f"{lesson.id} has new text that waits for you. Approve or reject that first.")
    if not (lesson.status is Status.VERIFIED or (lesson.status is Status.SUPERSEDED and was_shared)):
        raise ExperienceError(f"Only an approved lesson can be shared, and {lesson.id} is {lesson.status}.")


def _must_be_replaceable(library: Library, name: str, identity: str) -> None:
    path = folder.path_of(library.project, name)
    try:
        if os.path.lexists(path) and files.parse(folder.content(path)).identity != identity:
            raise ExperienceError("It holds another lesson.")
    except ExperienceError as error:
        raise ExperienceError(f"{folder.FOLDER}/{name} was left as it is. {error}") from None
