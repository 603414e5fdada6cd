"""A shared lesson's file: YAML front matter, then the lesson as a Markdown page."""

import re

from attrs import frozen

from experience import textfile
from experience.errors import ExperienceError
from experience.lessons import lifecycle, markdown, notation, team_text
from experience.lessons.lesson import Lesson, Status, Text, platform_named
from experience.sharing.folder import MAX_FILE_BYTES
from gates.recipes.turns import Work, work_in
from gates.recipes.wording import named_in

MAX_FRONT_MATTER = 2000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_WORD = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_CHOICES = {"status": ("verified", "superseded"), "kind": ("lesson", "correction")}
_FORMAT = 2
"""Format 1 has each text as it is. Format 2 has it quoted for Markdown."""
_KEYS = ("id", "format", "status", "kind", "platform", "host", "fingerprint")
_NO_WORK = Work()


@frozen(kw_only=True)
class SharedFile:
    identity: str
    text: Text
    superseded: bool = False
    correction: bool = False
    platform: str | None = None
    host: str | None = None
    fingerprint: str | None = None
    """Only the hash: enough for a teammate's own repeats to count as evidence."""
    work: Work = _NO_WORK
    """A recipe's files and commands, as far as its steps name them. By these it is judged, and goes stale."""

    @property
    def scope(self) -> str:
        return f"{'correction' if self.correction else 'lesson'} {self.platform} {self.host}"

    @property
    def state(self) -> str:
        return "superseded" if self.superseded else self.text.digest


def of(lesson: Lesson, root: str, identity: str) -> SharedFile:
    """The lesson as it may be published."""
    text = lifecycle.clean(team_text.of(lesson.text, root))
    return SharedFile(
        identity=identity,
        text=text,
        work=named_in(text.steps, work_in(lesson.fingerprint)) if lesson.fingerprint and lesson.is_recipe else _NO_WORK,
        superseded=lesson.status is not Status.VERIFIED,
        correction=lesson.correction is not None,
        platform=lesson.platform,
        host=lesson.host,
        fingerprint=lesson.fingerprint.digest if lesson.fingerprint else None,
    )


def render(shared: SharedFile) -> str:
    import yaml

    status, kind = "superseded" if shared.superseded else "verified", "correction" if shared.correction else None
    values = (shared.identity, _FORMAT, status, kind, shared.platform, shared.host, shared.fingerprint)
    lists = {"files": list(shared.work.files), "commands": list(shared.work.commands)}
    facts = {key: value for key, value in (*zip(_KEYS, values, strict=True), *lists.items()) if value}
    front_matter = yaml.safe_dump(facts, sort_keys=False, allow_unicode=True)
    return f"---\n{front_matter}---\n\n{notation.to_page(markdown.quoted(shared.text))}"


def parse(content: bytes) -> SharedFile:
    if not content:
        raise ExperienceError("It is empty, unreadable or a link.")
    if len(content) > MAX_FILE_BYTES:
        raise ExperienceError(f"It is over the limit of {MAX_FILE_BYTES >> 10} KiB.")
    page = textfile.decode(content, "It")
    if conflict := _CONFLICT.search(page):
        line = page.count("\n", 0, conflict.start()) + 1
        raise ExperienceError(f"It has a conflict marker at line {line}.")
    if not (parts := _FRONT_MATTER.match(page)):
        raise ExperienceError("It does not begin with front matter between two lines of ---.")
    mapping = _mapping(parts[1])
    facts, text = _facts(mapping), notation.from_page(parts[2])
    text = lifecycle.clean(markdown.unquoted(text) if facts.get("format") == str(_FORMAT) else text)
    return SharedFile(
        identity=facts["id"],
        text=text,
        work=named_in(text.steps, Work(_names(mapping, "files"), _names(mapping, "commands"))),
        superseded=facts.get("status") == "superseded",
        correction=facts.get("kind") == "correction",
        platform=platform_named(facts.get("platform")),
        host=facts.get("host"),
        fingerprint=facts.get("fingerprint"),
    )


def _names(mapping: dict[str, object], key: str) -> tuple[str, ...]:
    names = mapping.get(key) or []
    if not isinstance(names, list) or not all(isinstance(name, str) and name.isprintable() for name in names):
        raise ExperienceError(f"Its front matter's {key} must be a list of names.")
    return tuple(names)


def _facts(mapping: dict[str, object]) -> dict[str, str]:
    """The one-word values of the keys that we know. Others are passed over, since a later release may add some."""
    facts = {}
    for key, value in mapping.items():
        key, word = key.lower(), value.strip().lower() if isinstance(value, str) else "?"
        if key not in _KEYS or word in ("", "~", "null"):
            continue
        if word not in _CHOICES.get(key, (word,)) or not _WORD.fullmatch(word):
            raise ExperienceError(f"Its front matter's {key} must be {' or '.join(_CHOICES.get(key, ['one word']))}.")
        facts[key] = word
    if "id" not in facts:
        raise ExperienceError("Its front matter has no id.")
    return facts


def _mapping(front_matter: str) -> dict[str, object]:
    import yaml

    if len(front_matter) > MAX_FRONT_MATTER:
        raise ExperienceError(f"Its front matter is over the limit of {MAX_FRONT_MATTER:,} characters.")
    try:
        # This loader builds nothing but text, lists and mappings, so an id such as 1234e5 stays what it is.
        mapping = yaml.load(front_matter, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        problem = getattr(error, "problem", None) or "it cannot be parsed"
        raise ExperienceError(f"Its front matter is not valid YAML: {problem}.") from None
    if not isinstance(mapping, dict):
        raise ExperienceError("Its front matter is not a list of `key: value` lines.")
    return mapping
