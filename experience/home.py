"""The folder that holds the store, `config.json` and the log. Only its owner may read it."""

import os
import time

SETTINGS = "config.json"
LOG = "experience.log"
LOG_BYTES = 1 << 20


def locate() -> str:
    if chosen := os.environ.get("EXPERIENCE_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    from platformdirs import user_data_dir  # Installed hooks are given the home, and never pay for this import.

    return user_data_dir("experience", appauthor=False)


def prepare(home: str) -> None:
    """A folder that was made for us beforehand is closed to others too. One that holds other things is left alone."""
    os.makedirs(home, mode=0o700, exist_ok=True)
    status = os.stat(home)
    if os.name == "posix" and status.st_mode & 0o077 and status.st_uid == os.getuid() and _is_unused(home):
        os.chmod(home, status.st_mode & 0o700)


def _is_unused(home: str) -> bool:
    return set(os.listdir(home)) <= {SETTINGS}


def private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def log(home: str, text: str) -> None:
    """Append to the log, redacted. A log that cannot be written is not worth a second failure."""
    from gates.redaction import redact

    path = os.path.join(home, LOG)
    try:
        prepare(home)
        if os.path.exists(path) and os.path.getsize(path) > LOG_BYTES:
            os.replace(path, f"{path}.1")
        with open(path, "a", encoding="utf-8", errors="backslashreplace", opener=private) as file:
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {redact(text).rstrip()}\n")
    except OSError:
        return
