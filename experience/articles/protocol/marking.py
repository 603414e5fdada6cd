"""Taking in a worker's answer. A bad one is refused whole, with all its faults, so that it can be sent again."""

import json
from pathlib import Path

from attrs import astuple

from experience import textfile
from experience.articles import checks
from experience.articles.manuscript import CardRole, EvidenceCard
from experience.articles.protocol import chunks, reduction, tasks
from experience.articles.protocol.checkpoint import Checkpoint, opened
from experience.articles.records import publishable
from experience.errors import ExperienceError

LONGEST_QUOTE, LONGEST_CLAIM = 600, 200


def mark(folder: Path, claim: str, answer: str) -> None:
    try:
        with opened(folder) as checkpoint:
            task = tasks.held(checkpoint, claim)
            _take(checkpoint, task, answer)
            tasks.settle(checkpoint, task)
    except _BadAnswerError as error:
        with opened(folder) as checkpoint:
            is_held = tasks.try_again(checkpoint, claim)
        advice = "Mend it, and send all of it again under the same claim." if is_held else "No attempt is left."
        raise ExperienceError(f"{error} Nothing of this answer was kept. {advice}") from None


class _BadAnswerError(Exception):
    pass


def _take(checkpoint: Checkpoint, task: tasks.Task, answer: str) -> None:
    chunk = checkpoint.chunk(task.number)
    try:
        parsed = textfile.parse_json(_unfenced(answer), "The answer")
        if task.job == reduction.REDUCE:
            reduction.keep(checkpoint, chunk, [str(name) for name in _listed(parsed, "keep")])
        else:
            _add_cards(checkpoint, chunk, _listed(parsed, "cards"))
    except ExperienceError as error:
        raise _BadAnswerError(error) from None


def _unfenced(answer: str) -> str:
    """Models like to put JSON in a Markdown fence."""
    return answer.strip().removeprefix("```json").strip("`")


def _listed(parsed: object, key: str) -> list[object]:
    items = parsed.get(key) if isinstance(parsed, dict) else parsed
    if not isinstance(items, list):
        raise ExperienceError(f'The answer must be {{"{key}": [...]}}.')
    return items


def _add_cards(checkpoint: Checkpoint, chunk: bytes, items: list[object]) -> None:
    if len(items) > reduction.MOST_CARDS:
        raise ExperienceError(f"A chunk yields at most {reduction.MOST_CARDS} cards, not {len(items)}.")
    places = {json.loads(line)["at"] for line in chunk.splitlines()}
    faults = []
    for number, item in enumerate(items, 1):
        try:
            card = _card(item)
            _require_true(card, checkpoint, chunk if card.at in places else b"")
        except ExperienceError as fault:
            faults.append(f"Card {number}: {fault}.")
        else:
            query = "INSERT OR IGNORE INTO cards (role, at, quote, claim) VALUES (?, ?, ?, ?)"
            checkpoint.db.execute(query, astuple(card))
    if faults:
        raise ExperienceError(" ".join(faults))


def _require_true(card: EvidenceCard, checkpoint: Checkpoint, chunk: bytes) -> None:
    if not chunk:
        raise ExperienceError("its `at` names no record of this chunk")
    if fault := checks.misquoted(card, chunks.text_at(card.at, [chunk])):
        raise ExperienceError(fault)
    record = checkpoint.record(card.at) if card.role is CardRole.SUCCESS else None
    if record and (fault := checks.no_success(record, card.quote)):
        raise ExperienceError(f"it is no success, since {fault}. Quote words that show one, or give it another role")


def _card(item: object) -> EvidenceCard:
    match {"claim": "", **item} if isinstance(item, dict) else item:
        case {"role": str(role), "at": str() | int() as at, "quote": str(quote), "claim": str(claim)}:
            if role not in list(CardRole):
                raise ExperienceError(f"the role must be one of {', '.join(CardRole)}")
            if len(quote) > LONGEST_QUOTE:
                raise ExperienceError(f"a quote has at most {LONGEST_QUOTE} characters")
            return EvidenceCard(role=CardRole(role), at=str(at), quote=quote, claim=publishable(claim)[:LONGEST_CLAIM])
    raise ExperienceError("it needs a role, at and quote, each a string")
