"""Running an installed launcher as its host would, to see whether anything is behind it."""

import os
import subprocess
import tempfile

from commands.hosts import marks
from commands.hosts.install import launcher, user_files
from commands.hosts.install.plan import Setup

_PATIENCE = 30.0


def fault_of(setup: Setup) -> str:
    """Why the launcher does not work, or nothing. It gets a scratch home, so the trial leaves no trace in ours."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        try:
            command = _run(setup, "--version", home)  # The agent's tools and skills go this way.
            _run(setup, f"hook {setup.host.name}", home)
        except subprocess.TimeoutExpired:
            return f"{setup.launcher} gave no answer in {_PATIENCE:g} s"
        if command.returncode:
            return f"the command does not start: {_cause(setup, command)}"
        return "" if marks.last_run(home, setup.host.name) else f"{setup.launcher} does not start its hook"


def _run(setup: Setup, arguments: str, home: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        f"{setup.quoted_launcher} {arguments}",
        shell=True,
        input="{}",
        env=os.environ | {"EXPERIENCE_HOME": home},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_PATIENCE,
        check=False,
    )


def _cause(setup: Setup, failed: subprocess.CompletedProcess[str]) -> str:
    """The shell says "not found" of the command, when what it cannot find is the command's Python."""
    if failed.returncode in (126, 127):
        return f"the Python of {launcher.setting(user_files.text_of(setup.launcher), 'command')} is gone"
    return "".join(failed.stderr.strip().splitlines()[-1:]) or f"it exits with {failed.returncode}"
