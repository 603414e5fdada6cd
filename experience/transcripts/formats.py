"""The table of transcript formats. A reader is imported only when a file of its format is opened."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from experience.transcripts.reader import Reader
from experience.transcripts.values import Record, fields, text


class Format(NamedTuple):
    host: str
    module: str
    """The module of this package whose `READER` reads it."""
    recognises: Callable[[Record], bool]
    """Whether a record near the start of a file can only be this host's."""

    @property
    def reader(self) -> type[Reader]:
        reader: type[Reader] = import_module(f"experience.transcripts.{self.module}").READER
        return reader


def _is_claude_code(record: Record) -> bool:
    kind = record.get("type")
    if kind in ("user", "assistant") and isinstance(record.get("message"), dict):
        return True
    return kind is not None and ("sessionId" in record or "leafUuid" in record or kind == "file-history-snapshot")


def _is_codex(record: Record) -> bool:
    if record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context"):
        return isinstance(record.get("payload"), dict)
    return record.get("record_type") == "state" or record.keys() >= {"id", "timestamp", "instructions"}


def _is_dsh(record: Record) -> bool:
    return record.get("type") == "session" and record.keys() >= {"id", "version", "createdAt"}


def _is_opencode(record: Record) -> bool:
    return text(fields(record.get("info")).get("id")).startswith("ses_")


def _is_pi(record: Record) -> bool:
    return record.get("type") == "session" and record.keys() >= {"id", "timestamp", "cwd"}


def _is_gemini_cli(record: Record) -> bool:
    return record.keys() >= {"sessionId", "projectHash"}


FORMATS = (
    Format("claude-code", "claude_code.reader", _is_claude_code),
    Format("codex", "codex.reader", _is_codex),
    Format("dsh", "dsh", _is_dsh),
    Format("opencode", "opencode.reader", _is_opencode),
    Format("pi", "pi", _is_pi),
    Format("gemini-cli", "gemini_cli.reader", _is_gemini_cli),
)


def raw_fields() -> dict[str, dict[str, str]]:
    """For each host, the JSON paths in its records that we read, and what they hold."""
    return {format.host: dict(format.reader.FIELDS) for format in FORMATS}
