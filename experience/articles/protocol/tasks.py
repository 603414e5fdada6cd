"""Who works on which chunk.

waiting ─claim─▶ claimed ─mark─▶ done
   ▲                ├─bisect─▶ split, and two new tasks wait
   └────────────────┴─requeue or expiry; the fourth time ─▶ failed

A bad answer uses up an attempt too, but the worker keeps its claim while there is another.
"""

import secrets
import time
from collections.abc import Mapping

from attrs import frozen

from experience.articles.manuscript import EvidenceCard
from experience.articles.protocol import chunks, reduction
from experience.articles.protocol.checkpoint import Checkpoint
from experience.errors import ExperienceError

READ = "read"
MOST_CLAIMS = 4
MOST_ATTEMPTS = 4
LEASE_SECONDS = 600
CHUNKS_WITHOUT_ASKING, TOKENS_WITHOUT_ASKING = 50, 250_000

_STATES = ("waiting", "claimed", "done", "split", "failed")
_RELEASE = f"UPDATE tasks SET claim = NULL, state = iif(attempts < {MOST_ATTEMPTS}, 'waiting', 'failed')"


@frozen(kw_only=True)
class Progress:
    run: str
    next: str
    """`confirm`, `claim`, `wait`, `write`, `clean`, or `stop` when a chunk has used up its attempts."""
    chunks: int
    estimated_tokens: int
    tasks: Mapping[str, int]
    cards: Mapping[str, EvidenceCard]
    """What to write from, once `next` is `write`."""
    article: str | None


@frozen(kw_only=True)
class Claim:
    claim: str
    job: str
    file: str
    attempt: int
    most_cards: int
    lease_seconds: float


@frozen
class Task:
    number: int
    job: str


def status(checkpoint: Checkpoint) -> Progress:
    _advance(checkpoint)
    counts = dict.fromkeys(_STATES, 0) | dict(checkpoint.db.execute("SELECT state, count(*) FROM tasks GROUP BY state"))
    chunk_count, tokens = _estimate(checkpoint)
    article = checkpoint.db.execute("SELECT article FROM run").fetchone()[0]
    steps = {
        "clean": article,
        "confirm": _needs_confirming(checkpoint),
        "stop": counts["failed"],
        "claim": counts["waiting"] and counts["claimed"] < MOST_CLAIMS,
        "wait": counts["claimed"],
        "write": True,
    }
    step = next(name for name, is_due in steps.items() if is_due)
    return Progress(
        run=str(checkpoint.folder),
        next=step,
        chunks=chunk_count,
        estimated_tokens=tokens,
        tasks=counts,
        cards=reduction.for_the_writer(checkpoint) if step == "write" else {},
        article=article,
    )


def confirm(checkpoint: Checkpoint) -> None:
    checkpoint.db.execute("UPDATE run SET confirmed = 1")


def claim(checkpoint: Checkpoint, lease_seconds: float = LEASE_SECONDS) -> Claim | None:
    """None when nothing waits, or four claims are held."""
    if _needs_confirming(checkpoint):
        chunk_count, tokens = _estimate(checkpoint)
        raise ExperienceError(
            f"Reading this session takes {chunk_count:,} chunks and about {tokens:,} tokens. "
            "Ask the user, and if they agree run: experience article confirm RUN"
        )
    _advance(checkpoint)
    row = checkpoint.db.execute("SELECT number, job, attempts FROM tasks WHERE state = 'waiting' ORDER BY 1").fetchone()
    if row is None or checkpoint.count("SELECT count(*) FROM tasks WHERE state = 'claimed'") >= MOST_CLAIMS:
        return None
    number, job, attempts = row
    chunk = checkpoint.chunk(number)
    name = f"{number}-{secrets.token_hex(3)}"
    checkpoint.db.execute(
        "UPDATE tasks SET state = 'claimed', attempts = attempts + 1, claim = ?, expires = ? WHERE number = ?",
        (name, time.time() + lease_seconds, number),
    )
    return Claim(
        claim=name,
        job=job,
        file=str(checkpoint.path_of(number)),
        attempt=attempts + 1,
        most_cards=reduction.MOST_CARDS if job == READ else reduction.most_kept(chunk),
        lease_seconds=lease_seconds,
    )


def held(checkpoint: Checkpoint, name: str) -> Task:
    query = "SELECT number, job FROM tasks WHERE state = 'claimed' AND claim = ? AND expires > ?"
    row = checkpoint.db.execute(query, (name, time.time())).fetchone()
    if row is None:
        raise ExperienceError(f"The claim {name} is not held: it has expired, or was settled or given back.")
    return Task(*row)


def settle(checkpoint: Checkpoint, task: Task, state: str = "done") -> None:
    checkpoint.db.execute("UPDATE tasks SET state = ?, claim = NULL WHERE number = ?", (state, task.number))


def bisect(checkpoint: Checkpoint, name: str) -> None:
    """The chunk was too large for the model, so its halves take its place."""
    task = held(checkpoint, name)
    chunk = checkpoint.chunk(task.number)
    # Two cards apart would both be kept, and meet again at the next level.
    halves = chunks.halves(chunk) if task.job == READ or chunk.count(b"\n") > 2 else None
    if halves is None:
        raise ExperienceError(f"Chunk {task.number} is too small to halve, so its size is not the trouble. Requeue it.")
    settle(checkpoint, task, "split")
    for half in halves:
        checkpoint.add_task(task.job, half, parent=task.number)


def requeue(checkpoint: Checkpoint, name: str | None = None) -> None:
    """Give back one claim, or all of them after a run was killed."""
    if name is None:
        checkpoint.db.execute(f"{_RELEASE} WHERE state = 'claimed'")
    else:
        checkpoint.db.execute(f"{_RELEASE} WHERE number = ?", (held(checkpoint, name).number,))


def try_again(checkpoint: Checkpoint, name: str) -> bool:
    """Whether the chunk has an attempt left, which is then spent on a corrected answer. If not, the claim ends."""
    query = f"UPDATE tasks SET attempts = attempts + 1 WHERE number = ? AND attempts < {MOST_ATTEMPTS}"
    if checkpoint.db.execute(query, (held(checkpoint, name).number,)).rowcount:
        return True
    requeue(checkpoint, name)
    return False


def forgive(checkpoint: Checkpoint) -> None:
    """An outage can use up a chunk's attempts, and should not cost the work done on all the others."""
    checkpoint.db.execute("UPDATE tasks SET state = 'waiting', attempts = 0 WHERE state = 'failed'")


def _advance(checkpoint: Checkpoint) -> None:
    checkpoint.db.execute(f"{_RELEASE} WHERE state = 'claimed' AND expires <= ?", (time.time(),))
    if not checkpoint.count("SELECT EXISTS (SELECT 1 FROM tasks WHERE state IN ('waiting', 'claimed', 'failed'))"):
        reduction.add_level(checkpoint)


def _estimate(checkpoint: Checkpoint) -> tuple[int, int]:
    query = "SELECT count(*), total(size) FROM tasks WHERE job = ? AND parent IS NULL"
    chunk_count, size = checkpoint.db.execute(query, (READ,)).fetchone()
    return chunk_count, int(size) // chunks.BYTES_PER_TOKEN


def _needs_confirming(checkpoint: Checkpoint) -> bool:
    if checkpoint.count("SELECT confirmed FROM run"):
        return False
    chunk_count, tokens = _estimate(checkpoint)
    return chunk_count > CHUNKS_WITHOUT_ASKING or tokens > TOKENS_WITHOUT_ASKING
