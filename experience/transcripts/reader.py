"""What the hosts' readers have in common: the session's header, and calls that wait for their results."""

import ntpath
import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from experience.transcripts.values import Record, text
from gates.trace import UNIQUE_ID_LENGTH, Call, Entry, Place, Result, Session

MAX_OUTPUT_CHARS = 128 * 1024
MAX_OPEN_CALLS = 256

_IN_A_WORD = "".join(map(chr, range(ord("!"), ord("~") + 1)))
_PLATFORMS = (
    ("darwin", ("/Users/", "/Volumes/", "/private/", "/var/folders/")),
    ("linux", ("/home/", "/root/", "/mnt/", "/workspace/", "/workspaces/")),
    ("win32", ("\\\\",)),
)

Pending = dict[str, Any]
"""The fields of a `Call` that are known so far."""


class Calls:
    """Pairs calls with their results, and gives each call once, however often the host repeats it."""

    def __init__(self) -> None:
        self.open: dict[str, Pending] = {}
        self.count = 0
        self.max_output = MAX_OUTPUT_CHARS
        self.seen: set[str] = set()
        self._seen_at: set[tuple[str, float]] = set()

    def begin(self, call: Pending) -> list[Entry]:
        id = call["id"]
        if len(id) < UNIQUE_ID_LENGTH:
            is_repeated = id in self.open or (id, call["time"]) in self._seen_at
            self._seen_at.add((id, call["time"]))
        else:
            is_repeated = id in self.seen
        if is_repeated:
            return []
        self.seen.add(id)
        self.count += 1
        self.open[id] = call
        return self.settle(next(iter(self.open))) if len(self.open) > MAX_OPEN_CALLS else []

    def settle(self, id: str, **outcome: object) -> list[Entry]:
        if id not in self.open:
            return []
        call = {"result": Result.UNKNOWN, **self.open.pop(id), **outcome}
        output = call.get("output", "")
        if len(output) > self.max_output:
            call.update(output=self.kept(output), truncated=True)
        return [Call(**call)]

    def kept(self, output: str) -> str:
        """The start and the end of a long output: a runner gives its verdict last."""
        if len(output) <= self.max_output:
            return output
        # Cut between words, since half a secret would get past the redactor.
        half = self.max_output // 2
        start, end = output[:half], output[-half:]
        return f"{start.rstrip(_IN_A_WORD)}\n...\n{end.lstrip(_IN_A_WORD)}"

    def drop(self, id: str) -> None:
        """Forget what turned out to be only a wrapper around other calls."""
        if self.open.pop(id, None) is not None:
            self.count -= 1

    def abandon(self, agent: str | None = None) -> list[Entry]:
        """Give up on the open calls, of one agent or of all."""
        ids = [id for id, call in self.open.items() if agent in (None, call["agent"])]
        return [entry for id in ids for entry in self.settle(id)]

    @property
    def oldest_open(self) -> Place | None:
        return next((call["place"] for call in self.open.values()), None)


class Reader(ABC):
    FIELDS: ClassVar[Mapping[str, str]]
    """The raw JSON paths that the reader uses, with their meaning."""
    TYPES: ClassVar[frozenset[str]]
    """The types of record that the host is known to write, up to their first `/`, whether or not we use them."""

    def __init__(self, path: str, head: Iterator[Record]) -> None:
        self.path = path
        self.calls = Calls()
        self.session = self.identify(head)

    @abstractmethod
    def identify(self, head: Iterator[Record]) -> Session:
        """Whose file this is, from as few of its first records as will tell."""

    def kind_of(self, record: Record) -> str:
        return text(record.get("type")) or "unknown"

    @abstractmethod
    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]: ...

    def usage(self, record: Record) -> tuple[object, object]:
        """The id of the model's reply that this record tells of and all its tokens, in and out; or else two Nones."""
        return None, None

    def neighbours(self) -> Iterable[str]:
        """The folders in which the subagents of this file's session would have their files."""
        return []

    @property
    def file_name(self) -> str:
        """Stands in for the session's id in a file that has lost its header."""
        return os.path.basename(self.path).partition(".")[0]


def platform_of(folder: str) -> str | None:
    if folder[1:3] in (":\\", ":/"):
        return "win32"
    return next((platform for platform, roots in _PLATFORMS if f"{folder}/".startswith(roots)), None)


def within(folder: str, workdir: str) -> str:
    """The folder of a call that asked for `workdir`, by the rules of the platform that the session ran on."""
    if not workdir or workdir == folder:
        return folder
    paths = ntpath if platform_of(folder) == "win32" else posixpath
    joined: str = paths.normpath(paths.join(folder, workdir))
    return joined
