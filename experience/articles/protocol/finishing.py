"""From the agent's Markdown to the shelf."""

import re
from datetime import datetime

import yaml

from experience.articles import checks
from experience.articles.article_folder import Article, ArticleFolder
from experience.articles.manuscript import CITATION, LANGUAGES, SECTIONS, Dossier, Flaw, Manuscript
from experience.articles.protocol import reduction, tasks
from experience.articles.protocol.checkpoint import Checkpoint
from experience.errors import ExperienceError
from gates.redaction import findings

LONGEST_MANUSCRIPT = 256 << 10

_HEADINGS = {
    heading.lower(): (name, language)
    for name, headings in SECTIONS.items()
    for heading, language in zip(headings, LANGUAGES, strict=True)
}
_SEVERAL_CARDS = re.compile(r"\[c\d+(?:, ?c\d+)++\]")
_FRONT_MATTER = "a `title`, and `problems` as a list such as `- {problem: c1, action: c2, success: c3}`"


def finalize(
    checkpoint: Checkpoint, shelf: ArticleFolder, markdown: str, now: datetime, language: str | None = None
) -> Article:
    _require_every_chunk(checkpoint)
    if found := findings(markdown, publishing=True):
        raise checks.PrivacyError(found)  # Said here, its line is one that the writer can find.
    manuscript = parse(markdown, language)
    article = shelf.publish(manuscript, _dossier(checkpoint, manuscript), checkpoint.later, now)
    checkpoint.db.execute("UPDATE run SET article = ?", (article.path.removeprefix(str(shelf.folder))[1:],))
    return article


def parse(markdown: str, language: str | None = None) -> Manuscript:
    """The headings may be in either language, and set the article's unless one is given."""
    front, _, body = markdown.strip().removeprefix("---\n").partition("\n---\n")
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in body.split("\n"):
        heading = re.fullmatch(r"#{1,3} +(?:\d+[.、] ?)?(.*)", line.strip())
        if heading and heading[1].lower() in _HEADINGS:
            name, written_in = _HEADINGS[heading[1].lower()]
            lines, language = sections.setdefault(name, []), language or written_in
        else:
            lines.append(_SEVERAL_CARDS.sub(lambda cited: re.sub(", ?", "][", cited[0]), line))
    try:
        facts = yaml.load(front, yaml.BaseLoader)
        return Manuscript(
            title=_text(facts["title"]),
            slug=_text(facts.get("slug", "")),
            language=language or LANGUAGES[0],
            problems=tuple(map(_problem, facts["problems"])),
            sections={name: "\n".join(lines) for name, lines in sections.items()},
        )
    except (yaml.YAMLError, TypeError, KeyError, RecursionError):
        raise ExperienceError(
            f"The manuscript must start with YAML between two `---` lines, holding {_FRONT_MATTER}. "
            "Put a title that has a colon or a backtick in quotes."
        ) from None


def _problem(facts: dict[str, str]) -> Flaw:
    problem, action, success = (_text(facts[key]) for key in ("problem", "action", "success"))
    unrelated = facts.get("unrelated", ())
    listed = (unrelated,) if isinstance(unrelated, str) else tuple(map(_text, unrelated))
    return Flaw(problem=problem, action=action, success=success, unrelated=listed)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _require_every_chunk(checkpoint: Checkpoint) -> None:
    status = tasks.status(checkpoint)
    if status.article:
        raise ExperienceError(f"This run is finished: its article is {status.article}.")
    unread = {state: status.tasks[state] for state in ("waiting", "claimed", "failed") if status.tasks[state]}
    if unread:
        counts = ", ".join(f"{count} {state}" for state, count in unread.items())
        raise checks.RefusalError([f"Chunks are missing ({counts}), and they could hold evidence against the fix."])
    for task in range(1, checkpoint.next_task):
        checkpoint.chunk(task)


def _dossier(checkpoint: Checkpoint, manuscript: Manuscript) -> Dossier:
    names = {name for text in manuscript.sections.values() for name in CITATION.findall(text)}
    names |= {name for problem in manuscript.problems for name in (problem.problem, problem.action, problem.success)}
    numbers = ", ".join(name[1:] for name in names if CITATION.fullmatch(f"[{name}]") and name.isascii())
    cards = dict(checkpoint.cards(f"number IN ({numbers}) OR {reduction.CONFLICTS}"))
    cards |= reduction.for_the_writer(checkpoint)
    records = {at: record for at in {card.at for card in cards.values()} if (record := checkpoint.record(at))}
    return Dossier(cards, records, checkpoint.proofs())
