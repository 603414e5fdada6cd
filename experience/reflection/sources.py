"""This project's transcripts, and the references by which their calls and prompts are cited."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from experience.articles import locating
from experience.errors import ExperienceError
from experience.lessons.wording import shortened
from experience.library import Library
from experience.store import injections, project_names, reflection
from experience.transcripts import NotATranscript, history, open_trace, size_and_time
from gates.digest import digest_of
from gates.redaction import hide_paths, redact
from gates.shell.runs import runs_of
from gates.trace import Call, Message, Session, Speaker


class Citable(NamedTuple):
    """A call or a message. Nothing in `entry` is redacted."""

    ref: str
    """`TRANSCRIPT/ENTRY`. Both are digests, so a reference that was made up finds nothing."""
    entry: Call | Message
    session: Session

    @property
    def persons_words(self) -> str:
        """What the person typed here: a prompt, or why they refused a call. A subagent's prompt is an agent's."""
        if isinstance(self.entry, Call):
            return self.entry.objection
        is_theirs = self.entry.speaker is Speaker.PERSON and not (self.entry.automated or self.entry.agent)
        return self.entry.text if is_theirs and not self.session.agent else ""

    def private(self, text: str) -> str:
        """A text of this session without secrets or private paths."""
        return hide_paths(redact(text), self.session.folder)


class ProjectTranscripts:
    """This project's transcripts, each read once. `named` is a session's id or file; by default, the agent's own."""

    def __init__(self, library: Library, named: str = "") -> None:
        self._library, self._named = library, named
        self._read: dict[str, list[Citable]] = {}

    @cached_property
    def chosen(self) -> str:
        """The path of that session; empty if none was named and none is known."""
        if self._named:
            path = self._named if size_and_time(self._named)[0] else str(locating.locate(self._named).path)
            if not self._is_ours(path):
                raise ExperienceError(f"The session {self._named} is of another project. Run this from there.")
            return path
        return next((path for path in self._current() if self.entries(path)), "")

    def entries(self, path: str) -> list[Citable]:
        """A transcript's calls and messages, in order. There are none if it is gone, or of another project."""
        if path not in self._read:
            try:
                self._read[path] = list(_citables(path)) if self._is_ours(path) else []
            except NotATranscript:
                self._read[path] = []
        return self._read[path]

    def find(self, ref: str) -> Citable:
        tag = ref.partition("/")[0]
        path = next((path for path in self._paths() if _tag(path) == tag), "")
        for citable in self.entries(path) if path else ():
            if citable.ref == ref:
                return citable
        raise ExperienceError(f"It cites {shortened(ref, 40)}, which is no call or prompt of this project.")

    def _paths(self) -> Iterator[str]:
        """The transcripts in which a citation may be, the likeliest first."""
        yield from self._with_failures
        yield from filter(None, [self.chosen])
        yield from reflection.transcripts_read(self._library.store)
        yield from history()

    def _current(self) -> Iterator[str]:
        """The paths that the current session may have: by the host's variables, or as the prompt hook was told."""
        with suppress(ExperienceError):
            yield str(locating.locate(None).path)
        if turn := injections.last_turn(self._library.store, self._library.project):
            yield turn["transcript"]

    @cached_property
    def _with_failures(self) -> list[str]:
        return reflection.transcripts_with_failures(self._library.store, self._library.project)

    def _is_ours(self, path: str) -> bool:
        if path in self._with_failures:
            return True
        session, library = open_trace(path).session, self._library
        theirs = project_names.identify(library.store.db, session.folder, session.remote, learn=False)
        return any(map(library.project.holds, theirs.keys))


def _citables(path: str) -> Iterator[Citable]:
    trace, tag = open_trace(path), _tag(path)
    for entry in trace:
        if isinstance(entry, Message) or (isinstance(entry, Call) and not _is_about_us(entry)):
            identity = f"{entry.place.line} {entry.id if isinstance(entry, Call) else entry.text}"
            yield Citable(f"{tag}/{digest_of(identity.encode(errors='replace'), 6)}", entry, trace.session)


def _is_about_us(call: Call) -> bool:
    """Whether the call ran our command or one of our tools, whose input and output are no evidence."""
    runs_us = "experience" in call.command and any(run.stem == "experience" for run in runs_of(call))
    return runs_us or "experience_" in call.name


def _tag(path: str) -> str:
    return digest_of(os.fsencode(os.path.realpath(path)), 8)
