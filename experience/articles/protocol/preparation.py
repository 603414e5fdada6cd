"""Reading a source into a run. Doing it again resumes: only what is not in the run yet is added."""

import shutil
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from attrs import evolve, frozen

from experience.articles.article_folder import ArticleFolder
from experience.articles.proof import Prover
from experience.articles.protocol import chunks
from experience.articles.protocol.checkpoint import RESTART, SUFFIX, Checkpoint, opened
from experience.articles.protocol.tasks import READ, Progress, status
from experience.articles.records import Located, located
from experience.articles.sources import Source
from experience.errors import ExperienceError
from gates.trace import Message, Speaker

RESENT = "resent"
"""Where the last message stands if the host never saved it and the user gave it again."""
_AFTER_EVERYTHING = 1 << 62
_BYTES_BETWEEN_SAVES = 2 << 20


@frozen
class Prepared:
    status: Progress
    resumed: bool
    bad_lines: int
    ask_for_last_message: bool
    """The session broke off, so what the user said last may not be in it."""
    chunk_bytes: int
    """The most that a chunk holds. A run keeps the size that it began with."""


def prepare(
    source: Source,
    shelf: ArticleFolder,
    *,
    context_tokens: int | None = None,
    last_message: str = "",
    restart: bool = False,
) -> Prepared:
    size = chunks.size_for(context_tokens)
    folder = shelf.work_folder() / (sha256(bytes(source.path.resolve())).hexdigest()[:16] + SUFFIX)
    if restart and folder.exists():
        shutil.rmtree(folder)
    (folder / "chunks").mkdir(parents=True, exist_ok=True)
    reading = source.read()
    with opened(folder, preparing=True) as checkpoint:
        resumed = _begin(checkpoint, source.path, size)
        root = source.root
        proved = _proving(checkpoint, located(reading), Prover(source.session, root))
        new = (item for item in proved if not _has(checkpoint, item.at))
        while _add(checkpoint, new, root):
            checkpoint.save()
        if last_message.strip():
            _add_last_message(checkpoint, last_message, root)
        if checkpoint.next_task == 1:
            raise ExperienceError(f"{source.path} holds no message and no tool call.")
        checkpoint.db.execute("UPDATE run SET prepared = 1")
        ask = reading.broke_off and not _has(checkpoint, RESENT)
        size = checkpoint.count("SELECT chunk_size FROM run")
        return Prepared(evolve(status(checkpoint), cards={}), resumed, reading.bad_lines, ask, size)


def _proving(checkpoint: Checkpoint, items: Iterable[Located], prover: Prover) -> Iterator[Located]:
    """The same records. On the way, what became of each failed command is noted for `finalize`."""
    for item in items:
        for _, proof in prover.feed(item):
            checkpoint.add_proof(proof)
        yield item
    for _, proof in prover.finish():
        checkpoint.add_proof(proof)


def _add_last_message(checkpoint: Checkpoint, text: str, root: str) -> None:
    resent = Located(RESENT, _AFTER_EVERYTHING, Message(speaker=Speaker.PERSON, text=text))
    earlier = checkpoint.record(RESENT)
    if earlier is None:
        _add(checkpoint, iter([resent]), root)
    elif earlier.text.split() != resent.record(root).text.split():
        raise ExperienceError(f"This run already has another last message. {RESTART}")


def _begin(checkpoint: Checkpoint, path: Path, chunk_size: int) -> bool:
    """Whether there is a run to resume. A transcript may have grown since, but not changed."""
    earlier = checkpoint.db.execute("SELECT source_size, source_digest FROM run").fetchone()
    if earlier is None:
        checkpoint.db.execute("INSERT INTO run (chunk_size) VALUES (?)", (chunk_size,))
    elif _digest(path, earlier[0]) != earlier[1]:
        raise ExperienceError(f"{path} has changed since this run was prepared. {RESTART}")
    size = path.stat().st_size if path.is_file() else 0  # A session in a database has no bytes of its own.
    checkpoint.db.execute(
        "UPDATE run SET source_size = ?, source_digest = ?, prepared = 0", (size, _digest(path, size))
    )
    return earlier is not None


def _digest(path: Path, size: int) -> str:
    digest = sha256()
    if not size:
        return digest.hexdigest()
    with path.open("rb") as file:
        while block := file.read(min(size - file.tell(), 1 << 20)):
            digest.update(block)
    return digest.hexdigest()


def _has(checkpoint: Checkpoint, at: str) -> bool:
    return bool(checkpoint.count("SELECT count(*) FROM records WHERE at = ?", at))


def _add(checkpoint: Checkpoint, items: Iterator[Located], root: str) -> bool:
    """Add whole records until there are enough chunks to be worth saving, and say if there were any."""
    size = checkpoint.count("SELECT chunk_size FROM run")
    chunk, number = bytearray(), checkpoint.next_task
    enough = number + _BYTES_BETWEEN_SAVES // size
    for item in items:
        first, record = 0, item.outline()
        for line in chunks.lines_of(record, item.texts(root), size):
            if len(chunk) + len(line) > size:
                number = checkpoint.add_task(READ, bytes(chunk)) + 1
                chunk.clear()
            chunk += line
            first = first or number
        checkpoint.add_record(record, first, number)
        if number >= enough:
            break
    if chunk:
        checkpoint.add_task(READ, bytes(chunk))
        checkpoint.db.execute("UPDATE run SET article = NULL")
    return bool(chunk)
