"""Changing a file that belongs to the user, so that it can be put back byte for byte."""

import os
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from commands.hosts.install.plan import MARK, Patch
from experience import textfile
from experience.errors import ExperienceError


@frozen
class Rewrite:
    """A change that is known to be possible, and has not been made yet. None stands for no file."""

    path: Path
    content: bytes | None
    mode: int = 0o666

    def apply(self) -> None:
        if self.content is None:
            Path(os.path.realpath(self.path)).unlink(missing_ok=True)
        elif self.content != _content(self.path):
            textfile.replace(self.path, self.content, self.mode)


def text_of(path: Path) -> str:
    return textfile.read(path) if path.exists() else ""


def is_ours(path: Path) -> bool:
    return MARK.encode() in (_content(path) or b"")


def is_applied(patch: Patch) -> bool:
    text = text_of(patch.path)
    return _run(patch.add, text, patch.path) == text


def holds_our_entries(patch: Patch) -> bool:
    text = text_of(patch.path)
    return _run(patch.remove, text, patch.path) != text


def applying(patch: Patch, originals: Path) -> list[Rewrite]:
    """Add our entries, after keeping a private copy of the file as it was without them."""
    before = text_of(patch.path)
    after = _run(patch.add, before, patch.path)
    if after == before:
        return []
    content = _content(patch.path)
    change = Rewrite(patch.path, after.encode() if patch.plain_utf8 else _in_the_style_of(content, after), 0o600)
    if holds_our_entries(patch):
        return [change]
    copy, absence = _records(patch, originals)
    return [Rewrite(copy, content, 0o600), Rewrite(absence, b"" if content is None else None), change]


def undoing(patch: Patch, originals: Path) -> list[Rewrite]:
    """Put the original back if nothing else has changed since, and otherwise take out only our entries."""
    before = text_of(patch.path)
    after = _run(patch.remove, before, patch.path)
    if after == before:
        return []
    copy, absence = _records(patch, originals)
    if (copy.exists() or absence.exists()) and after == patch.remove(patch.add(text_of(copy))):
        return [Rewrite(patch.path, _content(copy))]
    # A blank settings file can keep a host from starting, where a missing one does not.
    return [Rewrite(patch.path, _in_the_style_of(_content(patch.path), after) if after.strip() else None)]


def _records(patch: Patch, originals: Path) -> tuple[Path, Path]:
    """Where the original is kept, and the sign that there was none."""
    return originals / patch.path.name, originals / f"{patch.path.name}.absent"


def _run(change: Callable[[str], str], text: str, path: Path) -> str:
    try:
        return change(text)
    except (ValueError, RecursionError) as error:
        raise ExperienceError(
            f"{path} is not valid, so it was left untouched: {error}. Mend it and try again."
        ) from None


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _in_the_style_of(original: bytes | None, text: str) -> bytes:
    """The text with the encoding, byte order mark and line ends that the file had."""
    encoding = textfile.lossless_encoding_of(original or b"")
    before = (original or b"").decode(encoding)
    mark = "\ufeff" if before.startswith("\ufeff") else ""
    return (mark + (text.replace("\n", "\r\n") if "\r\n" in before else text)).encode(encoding)
