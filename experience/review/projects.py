"""The projects as a person sees them: which may be one, and merging or splitting them."""

import os
import shlex
import subprocess
from contextlib import suppress
from typing import NamedTuple

from experience import clock
from experience.errors import ExperienceError, StoreError, suggestion
from experience.lessons.lesson import AuditEntry
from experience.library import Library
from experience.projects.labels import short_names
from experience.store import project_list, project_names
from experience.store.health import Check
from experience.store.project_list import ListedProject

_GIT_SECONDS = 5


class Doubt(NamedTuple):
    """`project` may be the same as `into`."""

    project: ListedProject
    into: ListedProject
    reason: str

    def __str__(self) -> str:
        return f"{self.project.name} may be the same project as {self.into.name}: {self.reason}"


def folders_of(project: ListedProject) -> list[str]:
    """Its folders that are on this machine now."""
    folders = [one.folder for one in project.checkouts if one.seen or not one.created] or [project.key]
    return [folder for folder in dict.fromkeys(folders) if os.path.isabs(folder) and os.path.isdir(folder)]


def doubts(library: Library, projects: list[ListedProject]) -> list[Doubt]:
    """The pairs that may be one project, where one of them has lessons that the other does not get."""
    parted, found = project_list.parted(library.store), dict[frozenset[str], Doubt]()
    here = {project.key: bool(folders_of(project)) for project in projects}
    for into in (project for project in projects if here[project.key]):
        for other in projects:
            is_open = other.lessons and other.key not in into.names and (into.key, other.key) not in parted
            if is_open and (reason := _likeness(other, into, here[other.key])):
                found.setdefault(frozenset((into.key, other.key)), Doubt(other, into, reason))
    return list(found.values())


def _likeness(other: ListedProject, into: ListedProject, is_here: bool) -> str:
    if into.key in other.names:
        return f"it used to be {into.key}"
    if {one.first_commit for one in other.checkouts} & {one.first_commit for one in into.checkouts} - {""}:
        return "they have the same first commit"
    if {one.folder for one in other.checkouts if one.seen} & {one.folder for one in into.checkouts}:
        return "it was in the same folder"
    if not is_here and short_names(other.names) & short_names(into.names):
        return "it has the same name, and no folder on this machine"
    return ""


def checks(library: Library) -> list[Check]:
    """For `doctor`: lessons that may be cut off from the project of the current folder."""
    projects = with_this_one(library)
    ours = [doubt for doubt in doubts(library, projects) if library.project.key in doubt.into.names]
    adrift = [project.name for project in projects if project.lessons and not folders_of(project)]
    if adrift and not ours:
        names = ", ".join(adrift[:5]) + (" and others" if adrift[5:] else "")
        return [Check(True, f"Projects: no folder is known for the lessons of {names}", "experience projects")]
    merging = "if so, experience projects merge"
    return [Check(True, f"Projects: {doubt}", f"{merging} {shlex.quote(doubt.project.name)}") for doubt in ours]


def with_this_one(library: Library) -> list[ListedProject]:
    """Every project, also that of the current folder if that is a plain one with no lessons."""
    projects, here = project_list.listed(library.store), library.project
    if any(here.key in project.names for project in projects):
        return projects
    is_taken = any(here.name.lower() in short_names(project.names) for project in projects)
    return [*projects, ListedProject(here.key if is_taken else here.name, here.key, list(here.keys), [], 0)]


def learn_first_commits(library: Library) -> None:
    """Ask git for those that the disk does not show, as in a clone. Hooks have no time for this."""
    for one in project_names.known(library.store.db, "seen AND first_commit = ''"):
        git = os.path.join(one.folder, ".git")
        with suppress(OSError, subprocess.SubprocessError, StoreError):
            command = ["git", "--git-dir", git, "rev-list", "--max-parents=0", "--first-parent", "HEAD"]
            commit = subprocess.run(command, capture_output=True, text=True, timeout=_GIT_SECONDS, check=True).stdout
            project_list.note_first_commit(library.store, one.name, commit.strip())


def find(library: Library, word: str | None) -> ListedProject:
    """The project with this label, name or folder. With no word, that of the current folder."""
    projects = with_this_one(library)
    for project in projects:
        if word in (project.name, project.key):
            return project
    folder = os.path.join(library.project.root, os.path.expanduser(word or ""))
    if word is None or os.path.isdir(folder):
        found = project_names.identify(library.store.db, folder)
        projects, word = with_this_one(library), found.key
        projects.append(ListedProject(found.name, found.key, list(found.keys), [], 0))
    holding = [one for one in projects if word == one.key] + [one for one in projects if word in one.names]
    if holding:
        return holding[0]
    if namesakes := [project.name for project in projects if word.lower() in short_names(project.names)]:
        raise ExperienceError(f"Say which project {word} is: {', '.join(namesakes)}.")
    hint = suggestion(word[:80], [project.name for project in projects])
    raise ExperienceError(f"There is no project {word[:80]}.{hint} See them all with: experience projects")


def merge(library: Library, project: ListedProject, into: ListedProject) -> None:
    library.actor.must_be_person()
    with library.store.writing():
        project_list.join(library.store, project.key, into.key)
        _audit(library, "merged", f"{project.key} into {into.key}")


def split(library: Library, name: str) -> None:
    """What is filed under this name no longer applies to the current folder's project, nor the other way round."""
    library.actor.must_be_person()
    with library.store.writing():
        ours = project_names.reached(library.store.db, library.project.key, avoiding=name)
        project_list.part(library.store, ours, [one for one in own_names(library, name) if one not in ours])
        _audit(library, "split", f"{name} from {library.project.key}")


def own_names(library: Library, key: str) -> list[str]:
    """A key with the checkouts that have it now."""
    return [key, *(one.name for one in project_names.known(library.store.db, "remote = ?", key))]


def _audit(library: Library, action: str, reason: str) -> None:
    library.store.record(None, AuditEntry(time=clock.now(), actor=library.actor.name, action=action, reason=reason))
