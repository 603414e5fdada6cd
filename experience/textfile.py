"""Text files as people really save them, and ways to write one that lose nothing."""

from __future__ import annotations

import json
import os
import time

from experience.errors import ExperienceError

MAX_BYTES = 64 << 20
_PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5)

_BLANKS = "\n\t\u00a0\u3000"
# Letters and marks that Unicode calls printable although they draw nothing: fillers, joiners, variation selectors.
_UNSEEN = frozenset(map(chr, (0x34F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x3164, 0xFFA0, *range(0xFE00, 0xFE0F))))
_UNSEEN_FROM = "\U000e0000"


def encoding_of(head: bytes | bytearray) -> str:
    """The codec, UTF-8, 16 or 32, for a file that starts with these bytes. It drops any byte order mark."""
    return json.detect_encoding(head)


def lossless_encoding_of(head: bytes) -> str:
    """The codec for a file that is to be written back: it keeps the byte order, and any mark as a character."""
    encoding = encoding_of(head).removesuffix("-sig")
    return f"{encoding}-{'le' if head[0] == 0xFF else 'be'}" if encoding in ("utf-16", "utf-32") else encoding


def decode(content: bytes, name: str = "The text") -> str:
    """The text, with `\\n` for every kind of line ending."""
    try:
        text = content.decode(encoding_of(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ExperienceError(
            f"{name} is not valid {error.encoding.upper()} at line {line}. Save it as UTF-8."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read(path: str | os.PathLike[str], max_bytes: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, max_bytes), os.fspath(path))


def read_bytes(path: str | os.PathLike[str], max_bytes: int = MAX_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            # `read` reserves all that it is asked for. Only a pipe, which has no size, needs to be asked for more.
            content = b"" if size > max_bytes else file.read() if size else file.read(max_bytes + 1)
    except OSError as error:
        raise ExperienceError(f"Cannot read {path}: {error.strerror}.") from None
    if max(size, len(content)) > max_bytes:
        raise ExperienceError(f"{path} is over the limit of {max_bytes / (1 << 20):g} MiB.")
    return content


def parse_json(text: str, name: str) -> object:
    try:
        return json.loads(text)
    except RecursionError:
        raise ExperienceError(f"{name} is nested too deeply.") from None
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError):
            raise ExperienceError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        raise ExperienceError(f"{name} holds a number with too many digits.") from None


def replace(path: str | os.PathLike[str], content: str | bytes, mode: int = 0o666) -> None:
    """Write the whole file or leave it as it was. A symlink is followed, and an existing file keeps its permissions."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if os.name == "posix" and os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode & 0o7777)
            file.write(_encoded(content))
            file.flush()
            os.fsync(file.fileno())
        _move_over(draft, target)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def _move_over(draft: str, target: str) -> None:
    """Windows refuses while any process has the target open, as a hook or a virus scanner does for a moment."""
    for pause in _PAUSES if os.name == "nt" else ():
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(draft, target)


def create(path: str | os.PathLike[str], content: str | bytes, mode: int = 0o666) -> str:
    """Write a new file, as `name-2.md` and so on if the name is taken, and return the path used."""
    stem, suffix = os.path.splitext(os.fspath(path))
    os.makedirs(os.path.dirname(stem) or ".", exist_ok=True)
    attempt = 1
    while True:
        free = f"{stem}{suffix}" if attempt == 1 else f"{stem}-{attempt}{suffix}"
        try:
            with open(free, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(_encoded(content))
        except FileExistsError:
            attempt += 1
        else:
            return free


def visible(text: str) -> str:
    """Spell out control and invisible characters (`\\x1b`, `\\u202e`), so that what is read is all there is."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    return "".join(letter if _shows(letter) else letter.encode("unicode_escape").decode() for letter in text)


def _shows(letter: str) -> bool:
    return letter in _BLANKS or (letter.isprintable() and letter < _UNSEEN_FROM and letter not in _UNSEEN)


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content
