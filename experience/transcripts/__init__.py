"""Transcripts of every host, read as one host-neutral trace. Nothing outside this package knows a host's format."""

from experience.transcripts.formats import FORMATS, raw_fields
from experience.transcripts.history import (
    history,
    history_folders,
    holds_more_than_history,
    is_named_like_one,
    is_one_piece,
    sessions_of,
    size_and_time,
    subagent_files,
    transcripts_in,
)
from experience.transcripts.stream import NotATranscript, Trace, open_trace, trace_of

__all__ = [
    "FORMATS",
    "NotATranscript",
    "Trace",
    "history",
    "history_folders",
    "holds_more_than_history",
    "is_named_like_one",
    "is_one_piece",
    "open_trace",
    "raw_fields",
    "sessions_of",
    "size_and_time",
    "subagent_files",
    "trace_of",
    "transcripts_in",
]
