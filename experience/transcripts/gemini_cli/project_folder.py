"""The folder of a Gemini CLI session. The chat names it only by its SHA-256."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import islice

from experience import textfile
from experience.errors import ExperienceError
from experience.transcripts.values import Record

_ABSOLUTE_PATH = re.compile(r"""(?<![\w.:/])(?:/|[A-Za-z]:\\|\\\\)[^\n"'`<>|*?]{1,300}""")
_PATH_END = re.compile(r"[/\\\s,;)]|$")
_PATHS_A_RECORD = 20


def project_folder(chat: str, project_hash: str, records: Iterable[Record]) -> str:
    """What the host noted beside the chats, or else the start of a path in the session that has the right hash."""
    if noted := _noted_beside(chat):
        return noted
    starts = (start for record in records for start in _path_starts(record))
    return next((start for start in starts if sha256(start.encode(errors="replace")).hexdigest() == project_hash), "")


def _noted_beside(chat: str) -> str:
    project, chats, _ = os.path.abspath(chat).rpartition(f"{os.sep}chats{os.sep}")
    note = os.path.join(project, ".project_root")
    with suppress(ExperienceError):
        return textfile.read(note).strip() if chats and os.path.isfile(note) else ""
    return ""


def _path_starts(record: Record) -> Iterator[str]:
    spelled = json.dumps(record, ensure_ascii=False).replace("\\\\", "\0").replace("\\n", "\n").replace("\0", "\\")
    for path in islice(_ABSOLUTE_PATH.finditer(spelled), _PATHS_A_RECORD):
        yield from (path[0][: end.start()] for end in _PATH_END.finditer(path[0]))
