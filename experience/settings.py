"""`config.json`. Hooks read it too, so it is a plain table: importing attrs would double their time."""

from __future__ import annotations

import json
import os
import re

from experience import textfile
from experience.errors import ExperienceError, suggestion
from experience.home import SETTINGS, prepare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Value = TypeVar("Value", bool, int, float, str)

MAX_BYTES = 1 << 20
OFF_SWITCHES = ("capture", "recall", "stops")
"""A fault in the file never turns these back on."""
SWITCHED_OFF = "switched-off"
"""A file that names those that were off when `config.json` could last be read."""
_REMARKS = ("_", "$", "//")
"""JSON has no comments, so people write keys such as `_comment` and `$schema`."""
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}

_RENAMED = {"autoPromote": "autoVerify"}  # To promote a lesson is to make it a written rule, and nothing else.


class Setting:
    def __init__(self, key: str, default: bool | float | str, meaning: str, low: float, high: float) -> None:
        self.key, self.default, self.meaning, self.low, self.high = key, default, meaning, low, high
        self.name = _RENAMED.get(key, key)
        """What people are shown. `key` is what `config.json` and JSON have, and both are accepted."""
        self.attribute = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in key)

    def is_called(self, name: str) -> bool:
        return name.strip().lower().replace("-", "").replace("_", "") in (self.key.lower(), self.name.lower())

    @property
    def accepts(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return "a path"
        return f"a {'whole ' if isinstance(self.default, int) else ''}number from {self.low:,} to {self.high:,}"

    def coerce(self, given: object) -> bool | float | str:
        """The value in the default's type, from JSON or from typed text."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() in _SWITCHES:
                return _SWITCHES[text.lower()]
        elif isinstance(self.default, str):
            if isinstance(given, str) and (text or not self.default) and text.isprintable():
                return text
        elif self.low <= (number := _number(text)) <= self.high:
            if isinstance(self.default, float):
                return number
            if number.is_integer():
                return int(number)
        raise ExperienceError(f"{self.name} must be {self.accepts}, not {json.dumps(given, ensure_ascii=False)[:60]}.")


TABLE: dict[str, Setting] = {}


def _row(key: str, default: Value, meaning: str, low: float = 0, high: float = 1) -> Value:
    TABLE[key] = Setting(key, default, meaning, low, high)
    return default


class Settings:
    capture = _row("capture", True, "Learn from sessions as they happen.")
    recall = _row("recall", True, "Give the agent approved lessons.")
    stops = _row("stops", True, "Stop a command that an approved lesson or correction says is wrong.")
    daily_limit = _row("dailyLimit", 10, "New lessons that live capture may add in a day; more wait.", 0, 100_000)
    library_limit = _row("libraryLimit", 200, "From 80% of this many lessons, archiving is suggested.", 1, 1_000_000)
    merge_threshold = _row("mergeThreshold", 0.75, "Text similarity at which lessons with no fingerprint merge.")
    scope_must_match = _row("scopeMustMatch", True, "Merge lessons only within one project.")
    capture_budget_ms = _row("captureBudgetMs", 20, "Time for capture at a turn's stop; the rest waits.", 0, 60_000)
    max_record_chars = _row("maxRecordChars", 2000, "The longest lesson that is kept.", 1, 100_000)
    max_calls = _row("maxCalls", 40, "The most calls from a failure to its fix.", 1, 10_000)
    auto_promote = _row("autoPromote", False, "Auto-verify a lesson that enough sessions repeat. Also `autoPromote`.")
    allow_auto_verified = _row("allowAutoVerified", False, "Recall auto-verified lessons, which nobody approved.")
    min_distinct_sessions = _row("minDistinctSessions", 2, "Sessions needed to become auto-verified.", 1, 1000)
    steps_jaccard = _row("stepsJaccard", 0.7, "How alike those sessions' steps must be.")
    briefing_lessons = _row("briefingLessons", 10, "Lessons in the briefing at session start; 0 turns it off.", 0, 20)
    corrections_file = _row("correctionsFile", "~/self-improving/corrections.md", "The file shared with other tools.")
    corrections_max_lines = _row("correctionsMaxLines", 1000, "Lines in that file before it is archived.", 1, 1_000_000)
    corrections_archive_dir = _row("correctionsArchiveDir", "", "Where its archives go; if empty, `archive` beside it.")

    problem = ""
    """What is wrong with `config.json`."""
    held_off: tuple[str, ...] = ()
    """The off switches that could not be read, and stay off. Whatever else could not be read has its default."""

    @property
    def warning(self) -> str:
        """The problem and what follows from it, or nothing."""
        held = f", but keeping {' and '.join(self.held_off)} off" if self.held_off else ""
        return self.problem and f"{self.problem} Using the default{held}."

    def as_dict(self) -> dict[str, object]:
        return {key: getattr(self, setting.attribute) for key, setting in TABLE.items()}


def find(key: str) -> Setting:
    for setting in TABLE.values():
        if setting.is_called(key):
            return setting
    raise ExperienceError(
        f"There is no setting {key[:60]}.{suggestion(key[:60], [one.name for one in TABLE.values()])}"
    )


def load(home: str) -> Settings:
    settings, path = Settings(), os.path.join(home, SETTINGS)
    was_off, text, stored = _switched_off(home), "", dict[str, object]()
    try:
        text = _text(path)
        stored = _parsed(text, path)
        if was_off and not text.strip() and os.path.exists(path):
            raise ExperienceError(f"{path} is empty.")
    except ExperienceError as error:
        settings.problem = str(error)
    for key, value in stored.items():
        if key.startswith(_REMARKS):
            continue
        try:
            setting = find(key)
            setattr(settings, setting.attribute, setting.coerce(value))
        except ExperienceError as error:
            line = text.count("\n", 0, max(text.find(f'"{key}"'), 0)) + 1
            settings.problem = settings.problem or f"{path}, line {line}: {error}"
    unread = [key for key in OFF_SWITCHES if settings.problem and key not in vars(settings)]
    settings.held_off = tuple(key for key in unread if key in was_off or _may_say_off(text, key))
    for key in settings.held_off:
        setattr(settings, key, False)
    if (off := [key for key in OFF_SWITCHES if not getattr(settings, key)]) != was_off:
        _note_switched_off(home, off)
    return settings


def save(home: str, key: str, value: object) -> None:
    """Change one setting and keep the rest of the file. A file that does not parse is refused untouched."""
    setting, path = find(key), os.path.join(home, SETTINGS)
    stored = {name: old for name, old in _parsed(_text(path), path).items() if not setting.is_called(name)}
    stored[setting.key] = setting.coerce(value)
    prepare(home)
    textfile.replace(path, json.dumps(stored, indent=2, ensure_ascii=False) + "\n", mode=0o600)
    load(home)  # Notes the switches.


def _text(path: str) -> str:
    return textfile.read(path, MAX_BYTES) if os.path.lexists(path) else ""


def _parsed(text: str, path: str) -> dict[str, object]:
    stored = textfile.parse_json(text, path) if text.strip() else {}
    if not isinstance(stored, dict):
        raise ExperienceError(f'{path}, line 1: expected an object such as {{"dailyLimit": 10}}.')
    return stored


def _may_say_off(text: str, key: str) -> bool:
    """Whether a file that makes no sense names the switch with anything but a yes, or shows no text at all."""
    return not text or bool(re.search(rf"(?i)\b{key}\b(?![\s\"'“”:=]*(?:tr|yes|on|1))", text))


def _switched_off(home: str) -> list[str]:
    try:
        return textfile.read(os.path.join(home, SWITCHED_OFF)).split()
    except ExperienceError:
        return []


def _note_switched_off(home: str, keys: list[str]) -> None:
    try:
        prepare(home)
        textfile.replace(os.path.join(home, SWITCHED_OFF), " ".join(keys), mode=0o600)
    except OSError:  # In a read-only home, what the file itself shows must do.
        return


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return float("nan")
