"""Windows' Python under Wine, where `scripts/test-windows` runs the tests."""

import ctypes
import os
from pathlib import Path

_SPAWN = getattr(ctypes.windll.ntdll, "__wine_unix_spawnvp", None) if os.name == "nt" else None
RUNNING = _SPAWN is not None


def run_outside(*words):
    """Runs a Linux program, which `subprocess` could start but not wait for, and returns whether it passed."""
    spelled = [word.as_posix().removeprefix(word.drive) if isinstance(word, Path) else word for word in words]
    quietly = ["sh", "-c", 'said=$("$@" 2>&1) || { echo "$said"; exit 1; }', "sh", *spelled]
    return _SPAWN((ctypes.c_char_p * (len(quietly) + 1))(*map(str.encode, quietly)), True) == 0
