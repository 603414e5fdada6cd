"""corrections.md and its archives on disk. Other tools write there too, so we append and move, and seldom rewrite."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from attrs import frozen

from experience import textfile
from experience.corrections import file_format
from experience.corrections.errors import Code, CorrectionError
from experience.corrections.file_format import Line
from experience.home import private
from experience.settings import Settings

PATIENCE = 30.0
_ENCODINGS = ["utf_8", "utf_16_le", "utf_16_be", "gb18030"]
"""Chinese Windows saves in the last of these. Each gives the same bytes back, a byte order mark included."""
_MESS = 0.4
"""The library's default, half of this, takes a line with much code in it for garbage."""


@frozen
class FileText:
    """One file's text, and the encoding in which to add to it."""

    text: str = ""
    encoding: str = "utf-8"

    @classmethod
    def read(cls, path: Path) -> "FileText":
        with path.open("rb") as file:
            content = file.read(textfile.MAX_BYTES + 1)
        if len(content) > textfile.MAX_BYTES:
            raise OSError(errno.EFBIG, f"it is over the limit of {textfile.MAX_BYTES >> 20} MiB; split it")
        from charset_normalizer import from_bytes  # Slow to import, and most runs read no such file.

        match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=_MESS).best()
        encoding = match.encoding if match else "utf-8"  # With no match the file is damaged, and will be salvaged.
        return cls(content.decode(encoding, "surrogateescape"), encoding)

    @property
    def damaged(self) -> bool:
        return file_format.UNDECODABLE.search(self.text) is not None

    @property
    def ends_mid_line(self) -> bool:
        return self.text[-1:] not in ("", "\n", "\ufeff")

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")


@frozen
class CorrectionsFile:
    file: Path
    archive: Path
    max_lines: int

    @classmethod
    def of(cls, settings: Settings, home: str) -> "CorrectionsFile":
        """The file that the settings name. A relative path starts at our home, whichever folder we are run in."""

        def place(path: str) -> Path:
            return Path(os.path.realpath(os.path.join(home, os.path.expanduser(path))))

        file, archive = place(settings.corrections_file), settings.corrections_archive_dir
        return cls(file, place(archive) if archive else file.parent / "archive", settings.corrections_max_lines)

    def files(self) -> list[Path]:
        """The archives and then the file, as far as they exist. Some writers keep their archives beside it."""
        archives = {path for folder in (self.archive, self.file.parent) for path in folder.glob("corrections_*.md")}
        return [path for path in (*sorted(archives - {self.file}), self.file) if os.path.isfile(path)]

    def append(self, line: Line, patience: float = PATIENCE) -> None:
        with self._locked(patience):
            page = self._with_room(self._sound(line.time), line.time)
            ending = "\r\n" if "\r\n" in page.text else "\n"
            with open(self.file, "ab", opener=private) as file:
                file.write(page.encode(ending * page.ends_mid_line + file_format.write(line) + ending))

    def current(self) -> FileText:
        """The file as it stands between two writes."""
        with self._locked(PATIENCE):
            return self._page()

    def try_writing(self) -> None:
        """Take the lock and open the file as `append` would, adding nothing. Its existence is a switch, so it stays."""
        with self._locked(PATIENCE):
            probe = self.file if self.file.exists() else Path(textfile.create(f"{self.file}.probe", "\n"))
            probe.open("ab").close()
            if probe != self.file:
                probe.unlink()

    def rewrite(self, edit: Callable[[str], str]) -> list[Path]:
        """Edit the file, its archives and its backups in place, and name those that changed."""
        backups = sorted(self.file.parent.glob(f"{self.file.name}.damaged-*"))
        changed = []
        for path in self.files() + backups:
            with self._locked(PATIENCE):
                page = FileText.read(path)
                if (text := edit(page.text)) != page.text:
                    textfile.replace(path, page.encode(text))
                    changed.append(path)
        return changed

    def _page(self) -> FileText:
        return FileText.read(self.file) if self.file.exists() else FileText()

    def _sound(self, now: datetime) -> FileText:
        page = self._page()
        if page.damaged:
            textfile.create(f"{self.file}.damaged-{now:%Y-%m-%d}.bak", self.file.read_bytes(), mode=0o600)
            page = FileText(file_format.salvage(page.text))
            textfile.replace(self.file, page.text)
        return page

    def _with_room(self, page: FileText, now: datetime) -> FileText:
        if page.text.count("\n") + page.ends_mid_line < self.max_lines:
            return page
        # Moved, not copied: what a writer that takes no lock appends meanwhile lands in one file or the other.
        reserved = textfile.create(self.archive / f"corrections_{now:%Y-%m-%d}.md", "")
        try:
            os.replace(self.file, reserved)  # On Windows `move` would copy, as the name is taken.
        except OSError as error:
            if error.errno != errno.EXDEV:
                os.remove(reserved)
                raise
            shutil.move(self.file, reserved)
        os.close(private(str(self.file), os.O_CREAT))
        shutil.copymode(reserved, self.file)
        return FileText()

    @contextmanager
    def _locked(self, patience: float) -> Iterator[None]:
        from filelock import FileLock, Timeout  # Slow to import, and most runs write nothing.

        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.file}.lock").acquire(patience, poll_interval=0.005):
                yield
        except Timeout:
            raise CorrectionError(f"{self.file} is locked by another process. Try again in a moment.") from None
        except OSError as error:
            cause = f"Cannot use {error.filename or self.file}: {error.strerror}."
            if error.errno in (errno.ENOSPC, errno.EIO, errno.EFBIG):
                raise CorrectionError(cause) from error
            advice = "Check the settings correctionsFile and correctionsArchiveDir."
            raise CorrectionError(f"{cause} {advice}", Code.CONFIGURATION) from error
