"""Noticing which transcripts have grown, for hosts and runs that have no hooks."""

import os
import threading
import time
from collections.abc import Sequence
from typing import Self

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileMovedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from experience.transcripts import is_named_like_one, sessions_of, size_and_time, transcripts_in

QUIET_SECONDS = 1.0
PATIENCE_SECONDS = 15.0
"""A file is read once it has been quiet for a moment or, if it never is, after this long."""
RECENT_SECONDS = 24 * 3600
"""Sessions this recent may be under way when watching begins. Older ones are for `learn`."""


class Debouncer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._changes: dict[str, tuple[float, float]] = {}
        """When each file first and last changed since it was read."""

    def note(self, path: str, now: float) -> None:
        with self._lock:
            self._changes[path] = (self._changes.get(path, (now,))[0], now)

    def due(self, now: float) -> list[str]:
        with self._lock:
            ready = [
                path
                for path, (first, last) in self._changes.items()
                if now - last >= QUIET_SECONDS or now - first >= PATIENCE_SECONDS
            ]
            for path in ready:
                del self._changes[path]
        return ready


class Watcher(FileSystemEventHandler):
    """Watches folders, each from the moment it exists, and again if it is deleted and comes back."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._folders = folders
        self._observer = Observer()
        self.debouncer = Debouncer()

    def __enter__(self) -> Self:
        self._observer.start()
        self._watch_new_folders()
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()
        self._observer.join()

    def grown(self) -> list[str]:
        self._watch_new_folders()
        files = self.debouncer.due(time.monotonic())
        return list(dict.fromkeys(one for file in files for one in sessions_of(file, time.time() - RECENT_SECONDS)))

    def on_any_event(self, event: FileSystemEvent) -> None:
        path = os.fsdecode(event.dest_path or event.src_path)
        if not event.is_directory and is_named_like_one(path):
            self.debouncer.note(path, time.monotonic())

    def _watch_new_folders(self) -> None:
        for ended in [emitter for emitter in self._observer.emitters if not emitter.is_alive()]:
            self._observer.unschedule(ended.watch)
        watched = {emitter.watch.path for emitter in self._observer.emitters}
        for folder in self._folders:
            if folder not in watched and os.path.isdir(folder):
                self._watch(folder)

    def _watch(self, folder: str) -> None:
        # Our own reading must not count as a change, so openings and closings are left out.
        writes = [FileCreatedEvent, FileModifiedEvent, FileMovedEvent]
        self._observer.schedule(self, folder, recursive=True, event_filter=writes)
        for path in transcripts_in([folder]):
            if size_and_time(path)[1] > time.time() - RECENT_SECONDS:
                self.debouncer.note(path, time.monotonic())
