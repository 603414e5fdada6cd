"""Cards are thinned out as a tree: a worker sees one chunk of them and keeps half at most, level after level.

A worker only chooses among cards, so nothing new can be made up on the way. Cards that speak against a fix take no
part, so that they cannot be chosen away.
"""

import json
from collections.abc import Iterator, Sequence

from attrs import asdict

from experience.articles.manuscript import EvidenceCard
from experience.articles.protocol import chunks
from experience.articles.protocol.checkpoint import Checkpoint
from experience.errors import ExperienceError

REDUCE = "reduce"
MOST_CARDS = 8
CONFLICTS = "role = 'conflict'"

_IN_THE_RUNNING = f"kept AND NOT {CONFLICTS}"
_ALWAYS_FEW_ENOUGH = 9
"""Three problems with three cards each."""
_LARGEST_GROUP = 32
_SMALLEST_GROUP = 6
"""Half of it can still prove one problem."""


def add_level(checkpoint: Checkpoint) -> None:
    """Add the next level's tasks, unless what is left is little enough to write from."""
    if checkpoint.count(f"SELECT count(*) FROM cards WHERE {_IN_THE_RUNNING}") <= _ALWAYS_FEW_ENOUGH:
        return
    groups = _groups(checkpoint)
    first, second = next(groups), next(groups, None)
    if second is not None:
        for group in (first, second, *groups):
            if len(group) > _SMALLEST_GROUP // 2:
                checkpoint.add_task(REDUCE, b"".join(group))


def most_kept(chunk: bytes) -> int:
    return max(1, min(MOST_CARDS, chunk.count(b"\n") // 2))


def keep(checkpoint: Checkpoint, chunk: bytes, chosen: Sequence[str]) -> None:
    offered = [json.loads(line)["id"] for line in chunk.splitlines()]
    if not set(chosen) <= set(offered):
        raise ExperienceError("Only cards from the task's own file can be kept.")
    if len(set(chosen)) > most_kept(chunk):
        raise ExperienceError(f"At most {most_kept(chunk)} of these cards can be kept.")
    dropped = [(int(name[1:]),) for name in offered if name not in chosen]
    checkpoint.db.executemany("UPDATE cards SET kept = 0 WHERE number = ?", dropped)


def for_the_writer(checkpoint: Checkpoint) -> dict[str, EvidenceCard]:
    return dict([*checkpoint.cards(_IN_THE_RUNNING), *list(checkpoint.cards(CONFLICTS))[-MOST_CARDS:]])


def _groups(checkpoint: Checkpoint) -> Iterator[list[bytes]]:
    size = checkpoint.count("SELECT chunk_size FROM run")
    group: list[bytes] = []
    for name, card in checkpoint.cards(_IN_THE_RUNNING):
        line = chunks.encoded({"id": name, **asdict(card)})
        is_full = len(group) == _LARGEST_GROUP or sum(map(len, group)) + len(line) > size
        if is_full and len(group) >= _SMALLEST_GROUP:
            yield group
            group = []
        group.append(line)
    yield group
