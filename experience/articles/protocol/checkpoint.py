"""A run's folder: redacted chunks, and a database of locations, tasks and cards. Each step is one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

import cattrs
from attrs import asdict, evolve, frozen

from experience.articles.checks import RefusalError
from experience.articles.manuscript import CardRole, EvidenceCard
from experience.articles.proof import Proof
from experience.articles.protocol import chunks
from experience.articles.records import RecordKind, SourceRecord
from experience.errors import ExperienceError
from gates.trace import Result

SUFFIX = "-v1"
DATABASE = "state.db"
RESTART = "Start again with: experience article prepare SOURCE --restart"

_PATIENCE = 60.0
_TABLES = (
    """CREATE TABLE IF NOT EXISTS run (
        chunk_size INTEGER, source_size INTEGER, source_digest TEXT, prepared INTEGER DEFAULT 0,
        confirmed INTEGER DEFAULT 0, article TEXT)""",
    """CREATE TABLE IF NOT EXISTS records (
        at TEXT PRIMARY KEY, position INTEGER, kind TEXT, result TEXT, truncated INTEGER, checked TEXT, symptom TEXT,
        doubts INTEGER, first_chunk INTEGER, last_chunk INTEGER)""",
    """CREATE TABLE IF NOT EXISTS tasks (
        number INTEGER PRIMARY KEY, job TEXT, parent INTEGER, size INTEGER, digest TEXT, state TEXT DEFAULT 'waiting',
        attempts INTEGER DEFAULT 0, claim TEXT, expires REAL)""",
    "CREATE INDEX IF NOT EXISTS tasks_by_state ON tasks (state, number)",
    """CREATE TABLE IF NOT EXISTS cards (
        number INTEGER PRIMARY KEY, role TEXT, at TEXT, quote TEXT, claim TEXT, kept INTEGER DEFAULT 1,
        UNIQUE (role, at, quote))""",
    "CREATE TABLE IF NOT EXISTS proofs (failure INTEGER PRIMARY KEY, proof TEXT)",
)
_OUTLINES = "SELECT at, position, kind, result, truncated, checked, symptom, doubts FROM records"


@frozen
class Checkpoint:
    folder: Path
    db: sqlite3.Connection

    def count(self, query: str, *values: object) -> int:
        return int(self.db.execute(query, values).fetchone()[0] or 0)

    def path_of(self, task: int) -> Path:
        return self.folder / "chunks" / f"{task:06}.jsonl"

    @property
    def next_task(self) -> int:
        return self.count("SELECT max(number) FROM tasks") + 1

    @property
    def is_prepared(self) -> bool:
        return bool(self.count("SELECT max(prepared) FROM run"))

    def save(self) -> None:
        """Let what a long step has done so far count, even if it is killed."""
        self.db.execute("COMMIT")
        self.db.execute("BEGIN IMMEDIATE")

    def add_task(self, job: str, chunk: bytes, parent: int | None = None) -> int:
        """If the transaction is lost, so is the number, and the next task overwrites the file."""
        number = self.next_task
        self.path_of(number).write_bytes(chunk)
        row = (number, job, parent, len(chunk), sha256(chunk).hexdigest())
        self.db.execute("INSERT INTO tasks (number, job, parent, size, digest) VALUES (?, ?, ?, ?, ?)", row)
        return number

    def chunk(self, task: int) -> bytes:
        """Its digest was taken as the source was read, so a chunk that matches it speaks for the source."""
        path = self.path_of(task)
        chunk = path.read_bytes() if path.is_file() else b""
        if not self.count("SELECT digest = ? FROM tasks WHERE number = ?", sha256(chunk).hexdigest(), task):
            raise RefusalError([f"Chunk {task} is missing or has been changed. {RESTART}"])
        return chunk

    def add_record(self, record: SourceRecord, first_chunk: int, last_chunk: int) -> None:
        facts = (record.at, record.position, record.kind, record.result, record.truncated, record.check, record.symptom)
        row = (*facts, record.doubts, first_chunk, last_chunk)
        self.db.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def record(self, at: str) -> SourceRecord | None:
        row = self.db.execute(f"{_OUTLINES} WHERE at = ?", (at,)).fetchone()
        if row is None:
            return None
        first, last = self.db.execute("SELECT first_chunk, last_chunk FROM records WHERE at = ?", (at,)).fetchone()
        return evolve(_outline(row), text=chunks.text_at(at, [self.chunk(task) for task in range(first, last + 1)]))

    def later(self, position: int) -> Iterator[SourceRecord]:
        return map(_outline, self.db.execute(f"{_OUTLINES} WHERE position > ? ORDER BY position", (position,)))

    def add_proof(self, proof: Proof) -> None:
        """It replaces what was known of that failure before the session grew."""
        self.db.execute("INSERT OR REPLACE INTO proofs VALUES (?, ?)", (proof.failures[0], json.dumps(asdict(proof))))

    def proofs(self) -> list[Proof]:
        """The latest failure first."""
        rows = self.db.execute("SELECT proof FROM proofs ORDER BY failure DESC")
        return [cattrs.structure(json.loads(proof), Proof) for (proof,) in rows]

    def cards(self, condition: str, *values: object) -> Iterator[tuple[str, EvidenceCard]]:
        """With their ids, in the order of the session."""
        query = f"SELECT number, role, at, quote, claim FROM cards JOIN records USING (at) WHERE {condition}"
        for number, role, at, quote, claim in self.db.execute(f"{query} ORDER BY position, number", values):
            yield f"c{number}", EvidenceCard(role=CardRole(role), at=at, quote=quote, claim=claim)


def is_run(folder: Path) -> bool:
    return folder.name.endswith(SUFFIX) and folder.parent.name == ".work" and (folder / DATABASE).is_file()


def run_folder(name: str) -> Path:
    folder = Path(name).absolute()
    if not is_run(folder):
        raise ExperienceError(f"{name} is not the folder of a run. Get one from: experience article prepare SOURCE")
    return folder


@contextmanager
def opened(folder: Path, preparing: bool = False) -> Iterator[Checkpoint]:
    """One step of the protocol: no other runs meanwhile, and it counts only if it ends without an exception."""
    try:
        with closing(sqlite3.connect(folder / DATABASE, timeout=_PATIENCE, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            with db:
                checkpoint = Checkpoint(folder, db)
                for statement in _TABLES:
                    db.execute(statement)
                if not (preparing or checkpoint.is_prepared):
                    raise ExperienceError("This run is not fully prepared. Run prepare again: it goes on where it was.")
                yield checkpoint
    except sqlite3.OperationalError as error:
        raise ExperienceError(f"Cannot use the checkpoint in {folder}: {error}.") from None
    except sqlite3.DatabaseError:
        raise ExperienceError(f"The checkpoint in {folder} is damaged. {RESTART}") from None


def _outline(row: tuple[str, int, str, str | None, int, str, str, int]) -> SourceRecord:
    at, position, kind, result, truncated, check, symptom, doubts = row
    return SourceRecord(
        at=at,
        position=position,
        kind=RecordKind(kind),
        result=Result(result) if result else None,
        truncated=bool(truncated),
        check=check,
        symptom=symptom,
        doubts=bool(doubts),
    )
