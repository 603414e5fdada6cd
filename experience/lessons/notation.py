"""A lesson as people write one: as a sentence, as `TITLE || STEP; STEP`, or as a Markdown page."""

import re
import unicodedata

from experience.errors import ExperienceError
from experience.lessons.lesson import Text

_SEPARATOR = re.compile(r"\|\||｜｜")
# A semicolon in backticks or quotes, or after a backslash, belongs to a command. An apostrophe opens no quote.
_STEP = re.compile(r"""(?:`[^`\n]*`|(?<!\w)"[^"\n]*"|(?<!\w)'[^'\n]*'(?!\w)|\\;|[^;；\n])+""")
_CODE = re.compile(r"`[^`\n]*`")
_SUBJECT = r"(?i)(?:(?:the|our|an?|all) )?(\S+(?: \S+){0,2}?) (?:is|are|lives?|means?) "
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)])\s+")
_TITLE = re.compile(r"#\s")
_FENCE = re.compile(r"```+\w*\s*")
_SECTIONS = {"symptom": "Symptom", "steps": "Steps", "pitfalls": "Did not work", "triggers": "Also recalled by"}
_NAMES = {spelling.lower(): name for name, title in _SECTIONS.items() for spelling in (name, title, name.rstrip("s"))}
_INDENT = "   "


def from_line(line: str) -> Text:
    title, *steps = _SEPARATOR.split(line, maxsplit=1)
    if not steps:
        raise ExperienceError("Write a lesson as TITLE || STEP; STEP. In a terminal, put quotes round the whole of it.")
    return Text(title.strip(), tuple(filter(None, map(str.strip, _STEP.findall(steps[0])))))


def from_words(words: str) -> Text:
    """The text of `TITLE || STEP; STEP`, or of a plain sentence, which is both the title and the one step."""
    if _SEPARATOR.search(_CODE.sub("", words)):
        return from_line(words)
    sentence = " ".join(words.split())
    return Text(sentence, (sentence,), triggers=_subject_of(sentence))


def _subject_of(sentence: str) -> tuple[str, ...]:
    """What a statement is about, as a trigger phrase: "VAT" in "VAT is called levy". A common word gives none."""
    from recall.text.rarity import FAMILIAR, rarity
    from recall.text.tokens import words

    found = re.match(_SUBJECT, sentence)
    return (found[1],) if found and sum(map(rarity, words(found[1]))) > FAMILIAR else ()


def to_page(text: Text, blanks: bool = False) -> str:
    """The text as a Markdown page. With `blanks`, empty sections are there to be filled in."""
    sections = {
        # As a code block, where an error's own punctuation cannot pass for Markdown.
        "symptom": [f"{_INDENT} {line}" for line in text.symptom.split("\n") if text.symptom],
        "steps": [_numbered(number, step) for number, step in enumerate(text.steps, start=1)],
        "pitfalls": [f"- {_hanging(pitfall)}" for pitfall in text.pitfalls],
        "triggers": [f"- {_hanging(trigger)}" for trigger in text.triggers],
    }
    parts = [f"## {_SECTIONS[name]}\n\n" + "\n".join(lines) for name, lines in sections.items() if lines or blanks]
    return "\n\n".join(part.rstrip() for part in (f"# {text.title}", *parts)) + "\n"


def from_page(page: str) -> Text:
    title, section = "", ""
    lines: dict[str, list[str]] = {name: [] for name in _SECTIONS}
    for line in page.split("\n"):
        line = "" if _FENCE.fullmatch(line) and section != "symptom" else line  # It ends the item before it.
        if _FENCE.fullmatch(line):
            continue
        if _TITLE.match(line) and not title:
            title = line[2:]
        elif line.startswith("##"):
            heading = " ".join(line.lstrip("#").split()).rstrip(":")
            if not (section := _NAMES.get(heading.lower(), "")):
                raise ExperienceError(f"'{heading[:40]}' is no section. They are: {', '.join(_SECTIONS.values())}.")
        elif section:
            lines[section].append(line)
        elif line.strip():
            raise ExperienceError(f"'{line.strip()[:40]}' stands outside the title (# …) and the sections (## …).")
    symptom = "\n".join(line.removeprefix(f"{_INDENT} ") for line in lines["symptom"]).strip()
    return Text(title.strip(), _items(lines["steps"]), symptom, _items(lines["pitfalls"]), _items(lines["triggers"]))


def slug(title: str, longest: int = 60) -> str:
    """A title for a file's name, in ASCII and cut between words. It is empty for a title with no Latin letters."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    dashed = "-".join(re.findall(r"[a-z0-9]+", plain))
    return dashed if len(dashed) <= longest else dashed[: longest + 1].rsplit("-", 1)[0][:longest]


def _numbered(number: int, step: str) -> str:
    """The step as a list item. One of several lines after the ninth is numbered 1, to keep our indent valid."""
    is_too_wide = number > 9 and "\n" in step
    return f"{1 if is_too_wide else number}. {_hanging(step)}"


def _hanging(item: str) -> str:
    return item.replace("\n", f"\n{_INDENT}")


def _items(lines: list[str]) -> tuple[str, ...]:
    """The items of a Markdown list.

    Our own indent keeps a line break. Any other line that carries a list item on is the rest of its sentence.
    """
    items: list[list[str]] = []
    is_listed = is_fenced = False
    for line in lines:
        bare = line.lstrip()
        marker = _ITEM.match(bare)
        is_fence = bare != line and bare.startswith("```")
        if items and (line.startswith(_INDENT) or not bare):
            items[-1].append(line.removeprefix(_INDENT))
        elif is_listed and bare != line and (is_fenced or is_fence):
            items[-1].append(bare)
            is_fenced ^= is_fence
        elif is_listed and not marker and (bare != line or items[-1][-1].strip()):
            items[-1][-1] = f"{items[-1][-1].rstrip()} {bare}".lstrip()
        elif bare:
            items.append([bare[marker.end() if marker else 0 :]])
            is_listed, is_fenced = marker is not None, False
    return tuple("\n".join(item).strip() for item in items)
