"""The format of `store.example.json`: writing it, and reading it strictly enough to name what is wrong."""

import json
from datetime import datetime
from enum import StrEnum
from typing import Any

import cattrs
from attrs import evolve, fields_dict, frozen

from experience import clock, textfile
from experience.errors import ExperienceError
from experience.lessons import lifecycle
from experience.lessons.lesson import AuditEntry, Evidence, Lesson, Origin, Status, Text, is_uid, platform_named
from experience.store import project_list
from experience.store.lessons import Store
from experience.wire import converter
from gates.digest import digest_of
from gates.redaction import redact

FORMAT, VERSION = "experience-store", 1
MAX_BYTES = 128 << 20
MAX_LESSON_CHARS = 100_000
MAX_NESTING = 64
MAX_COUNT = 10**9


@frozen
class ExportedLesson:
    """A lesson with all that is known about it."""

    lesson: Lesson
    evidence: tuple[Evidence, ...] = ()
    history: tuple[AuditEntry, ...] = ()
    also_in: tuple[str, ...] = ()
    """The names that its project has had since, or was merged with."""

    def as_json(self) -> dict[str, Any]:
        parts = converter.unstructure(self)
        if not self.also_in:
            del parts["also_in"]
        return {**parts.pop("lesson"), **parts}


def dossier(store: Store, lesson: Lesson) -> ExportedLesson:
    return ExportedLesson(lesson, tuple(store.evidence(lesson)), tuple(store.history(lesson)))


def export(store: Store) -> dict[str, Any]:
    with store.snapshot():
        holders = project_list.holders(store)
        lessons = [
            evolve(dossier(store, one), also_in=holders.get(one.project, ())).as_json() for one in store.lessons()
        ]
    return {"format": FORMAT, "version": VERSION, "lessons": lessons}


def read(path: str) -> list[ExportedLesson]:
    """Every lesson in the file, redacted, or an error that names the first one that is wrong."""
    entries = _entries(textfile.parse_json(textfile.read(path, MAX_BYTES), path), path)
    dossiers: dict[str, ExportedLesson] = {}
    for position, entry in enumerate(entries, start=1):
        try:
            found = _dossier(entry)
        except (ExperienceError, cattrs.BaseValidationError) as error:
            raise ExperienceError(f"{path}, lesson {position}: {_fault(error)} Nothing was imported.") from None
        if not is_uid(found.lesson.uid) or found.lesson.uid in dossiers:  # Written by hand, or copied and then changed.
            found = evolve(found, lesson=evolve(found.lesson, uid=_identity(found.lesson)))
        dossiers.setdefault(found.lesson.uid, found)
    return list(dossiers.values())


def _identity(lesson: Lesson) -> str:
    """A uid for a lesson that has none: the same at each reading, so that importing it again adds nothing."""
    facts = json.dumps([lesson.id, lesson.text.digest, lesson.project, lesson.platform])
    return digest_of(facts.encode())


def _entries(document: object, path: str) -> list[object]:
    if isinstance(document, list):  # What `list --json` prints.
        return document
    fields = _fields(document) if isinstance(document, dict) else {}
    if str(fields.get("format", FORMAT)).lower() != FORMAT or not isinstance(fields.get("lessons"), list):
        raise ExperienceError(f'{path} is not an export: it needs "format": "{FORMAT}" and a list of "lessons".')
    if fields.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise ExperienceError(
            f"{path} has version {str(fields['version'])[:20]}, and this release reads version {VERSION}."
        )
    return list(fields["lessons"])


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in entry.items() if value is not None}


def _dossier(entry: object) -> ExportedLesson:
    if not isinstance(entry, dict):
        raise ExperienceError("expected an object with a title and steps.")
    given, now = _fields(entry), clock.stamp(clock.now())
    _must_fit(sum(_length(given.get(name)) for name in fields_dict(Text)))
    given = _redacted(given, MAX_NESTING)
    if isinstance(given.get("id"), int):
        given["id"] = f"exp-{given['id']}"
    defaults = {"id": "", "uid": "", "origin": Origin.IMPORTED, "created": now, "refreshed": given.get("created", now)}
    found = _strict.structure(given | {"lesson": defaults | given}, ExportedLesson)
    lesson = found.lesson.worded(lifecycle.clean(found.lesson.text))
    lesson = evolve(
        lesson,
        project=lesson.project or None,
        platform=platform_named(lesson.platform),
        sessions=max(lesson.sessions, len({one.session for one in found.evidence if one.session})),
        vetoed=lesson.status in (Status.REJECTED, Status.SUPERSEDED) or (lesson.vetoed and not _trusted(lesson)),
        stop=lesson.stop and evolve(lesson.stop, patterns=lifecycle.stop_patterns(lesson.stop.patterns)),
        revision=lesson.revision and lifecycle.clean(lesson.revision),
    )
    return evolve(found, lesson=lesson)


def _trusted(lesson: Lesson) -> bool:
    return lesson.status in (Status.VERIFIED, Status.AUTO_VERIFIED)


def _length(value: object) -> int:
    return sum(len(item) for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def _must_fit(characters: int) -> None:
    if characters > MAX_LESSON_CHARS:
        raise ExperienceError(f"it is over the limit of {MAX_LESSON_CHARS:,} characters.")


def _redacted(value: Any, depth: int) -> Any:
    if depth < 0:
        raise ExperienceError(f"it is nested too deeply: the limit is {MAX_NESTING} levels.")
    if isinstance(value, dict):
        return {key: _redacted(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, depth - 1) for item in value]
    if isinstance(value, str):
        _must_fit(len(value))
        return redact(value)
    return value


def _fault(error: BaseException) -> str:
    if not isinstance(error, cattrs.BaseValidationError):
        return str(error)
    reason, _, place = cattrs.transform_error(error, format_exception=_reason)[0].rpartition(" @ ")
    return f"{place.removeprefix('$.').removeprefix('lesson.')} {reason}."


def _reason(error: BaseException, _: type | None) -> str:
    if isinstance(error, KeyError):
        return "is missing"
    return str(error) if isinstance(error, ExperienceError) else "has the wrong shape"


def _text(value: object, _: type) -> str:
    if not isinstance(value, str):
        raise ExperienceError("must be text")
    return value


def _texts(value: object, kind: type) -> tuple[str, ...]:
    return tuple(_text(item, kind) for item in (value if isinstance(value, list) else [value]))


def _switch(value: object, _: type) -> bool:
    if str(value).lower() not in ("true", "false", "1", "0"):
        raise ExperienceError("must be true or false")
    return str(value).lower() in ("true", "1")


def _count(value: object, _: type) -> int:
    digits = str(value).removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 10 or int(digits) > MAX_COUNT:
        raise ExperienceError(f"must be a whole number from 0 to {MAX_COUNT:,}")
    return int(digits)


def _choice(value: object, choices: type[StrEnum]) -> StrEnum:
    try:
        return choices(str(value).strip().lower().replace("_", "-").replace(" ", "-"))
    except ValueError:
        raise ExperienceError(f"must be one of {', '.join(choices)}") from None


def _time(value: object, _: type) -> datetime:
    try:
        return clock.parse(str(value))
    except (ValueError, OverflowError):
        raise ExperienceError("must be a time such as 2026-01-31T09:30:00Z") from None


# cattrs would read the number 5 as the text "5", "false" as true, and "ls" as the steps "l" and "s".
_strict = cattrs.Converter()
_strict.register_structure_hook(str, _text)
_strict.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _texts)
_strict.register_structure_hook(int, _count)
_strict.register_structure_hook(bool, _switch)
_strict.register_structure_hook(datetime, _time)
_strict.register_structure_hook(Status, _choice)
_strict.register_structure_hook(Origin, _choice)
