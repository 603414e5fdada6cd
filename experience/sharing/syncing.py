"""Taking in what a pull brought. Nothing here can make text reach the agent: it only asks a person to look."""

from __future__ import annotations

import hashlib
import os
from typing import TYPE_CHECKING

from attrs import evolve

from experience import clock
from experience.errors import ExperienceError
from experience.lessons import lifecycle
from experience.lessons.lesson import AuditEntry, Correction, Lesson, Origin, Status, is_uid
from experience.library import Library
from experience.sharing import folder
from experience.store import shared_files
from experience.store.shared_files import SharedFileLink
from gates.fingerprint import RECIPE, Fingerprint
from gates.redaction.credentials import MASK

if TYPE_CHECKING:
    from experience.sharing.files import SharedFile

ACTOR = "the repository"
REMOVED, SUPERSEDED = "removed", "superseded"
_CONCERNS = {REMOVED: "its shared file was removed", SUPERSEDED: "its shared file says that it is superseded"}
_CHANGED = "its shared file has changed"


def take_in(library: Library) -> list[str]:
    """Bring the store up to date with the project's shared files, and return what is wrong with any of them."""
    try:
        contents = folder.contents(library.project)
    except (ExperienceError, OSError) as error:
        return [str(error)]
    if not (contents or (library.has_store and shared_files.of_project(library.store, library.project))):
        return []
    note, signature = f"shared in {library.project.key}", hashlib.sha256(repr(contents).encode()).hexdigest()
    if library.store.note(note) == signature:
        return []
    readable, problems = _parsed(contents)
    with library.store.writing():
        known = {(link.identity, link.scope): link for link in shared_files.of_project(library.store, library.project)}
        for name, shared in readable.items():
            link = known.pop((shared.identity, shared.scope), None) or _first_sight(library, name, shared)
            if link:
                _follow(library, link if is_redacted(link) else evolve(link, name=name), shared)
        for link in known.values():
            if link.name not in problems:
                _follow(library, link, None)
        library.store.set_note(note, "" if problems else signature)
    return [f"Skipped {folder.FOLDER}/{name}. {problem}" for name, problem in problems.items()]


def is_redacted(link: SharedFileLink) -> bool:
    """Whether `redact` took a secret out of the file's name, which we must then not learn again."""
    return MASK in link.name


def name_of(library: Library, identity: str) -> str | None:
    """The name of the file that has this id."""
    readable, _ = _parsed(folder.contents(library.project))
    return next((name for name, shared in readable.items() if shared.identity == identity), None)


def _parsed(contents: dict[str, bytes]) -> tuple[dict[str, SharedFile], dict[str, str]]:
    from experience.sharing import files

    readable, problems, names = {}, {}, dict[str, str]()
    for name, content in contents.items():
        name = os.fsencode(name).decode(errors="replace")
        try:
            shared = files.parse(content)
        except ExperienceError as error:
            problems[name] = str(error)
            continue
        if names.setdefault(shared.identity, name) == name:
            readable[name] = shared
        else:
            problems[name] = f"It has the same id as {names[shared.identity]}."
    return readable, problems


def _first_sight(library: Library, name: str, shared: SharedFile) -> SharedFileLink | None:
    """Link a new file to the lesson that it is a copy of, to our own on the same problem, or to a new candidate."""
    from experience.sharing import files

    seen, twin = shared.text.digest, _twin(library, shared)
    if twin and twin.uid == shared.identity:
        seen = files.of(twin, library.project.root, twin.uid).text.digest
    elif shared.superseded:
        return None
    elif twin and twin.status is not Status.VERIFIED:
        seen = ""
    lesson = twin or _candidate(library, name, shared)
    return SharedFileLink(library.project.key, shared.identity, shared.scope, name, lesson.number, seen)


def _twin(library: Library, shared: SharedFile) -> Lesson | None:
    store, links = library.store, shared_files.of_project(library.store, library.project)
    taken = {link.lesson for link in links if link.project == library.project.key and link.seen != REMOVED}
    alike = store.lessons(uid=shared.identity) + (store.about(shared.fingerprint) if shared.fingerprint else [])
    scope = (shared.platform, shared.host, shared.correction)
    free = [one for one in alike if (one.platform, one.host, bool(one.correction)) == scope and one.number not in taken]
    here = [lesson for lesson in free if library.project.holds(lesson.project)]
    return min(here, key=lambda lesson: (lesson.uid != shared.identity, lesson.archived), default=None)


def _candidate(library: Library, name: str, shared: SharedFile) -> Lesson:
    text, now = shared.text, clock.now()
    exchange = Correction(text.symptom or text.title, "\n".join(text.pitfalls), text.steps[0])
    blank = library.store.blank(text, Origin.SHARED, now)
    # Under its author's uid it is known again after an export, and its written rule is the same block.
    keeps_uid = is_uid(shared.identity) and not library.store.lessons(uid=shared.identity)
    lesson = evolve(
        blank,
        uid=shared.identity if keeps_uid else blank.uid,
        project=library.project.key,
        platform=shared.platform,
        host=shared.host,
        stop=lifecycle.stop_of_rule(text) if shared.correction else None,
        fingerprint=_fingerprint(shared),
        correction=exchange if shared.correction else None,
    )
    return library.store.add(lesson, AuditEntry(time=now, actor=ACTOR, action="arrived", reason=f"in {name}"))


def _fingerprint(shared: SharedFile) -> Fingerprint | None:
    from gates.recipes.wording import targets_of

    if not shared.fingerprint:
        return None
    targets = targets_of(shared.work) if shared.fingerprint.startswith(RECIPE) else ()
    return Fingerprint(shared.text.symptom, targets, digest=shared.fingerprint)


def _follow(library: Library, link: SharedFileLink, shared: SharedFile | None) -> None:
    state = shared.state if shared else REMOVED
    if state != link.seen:
        lesson = library.get(link.lesson)
        if not lesson.vetoed:
            updated = _updated(library, lesson, shared) if shared and state != SUPERSEDED else _withdrawn(lesson, state)
            library.store.change(lesson, updated, ACTOR, "changed upstream", updated.concern or f"in {link.name}")
    shared_files.save(library.store, evolve(link, seen=state))


def _withdrawn(lesson: Lesson, state: str) -> Lesson:
    return evolve(lesson, concern=_CONCERNS[state], revision=None)


def _updated(library: Library, lesson: Lesson, shared: SharedFile) -> Lesson:
    from experience.sharing import files

    concern = "" if lesson.concern in (*_CONCERNS.values(), _CHANGED) else lesson.concern
    if shared.text in (lesson.text, files.of(lesson, library.project.root, shared.identity).text):
        return evolve(lesson, revision=None, concern=concern)
    if lesson.status is Status.VERIFIED:
        return evolve(lesson, revision=shared.text, concern=_CHANGED)
    # No longer what capture wrote, so no evidence can vouch for it: it is a plain candidate again.
    undecided = evolve(lesson.worded(shared.text), status=Status.CANDIDATE, origin=Origin.SHARED)
    return evolve(undecided, revision=None, concern=concern)
