"""Carrying out and undoing an installer's plan. Everything is checked before anything is written."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from commands.hosts import part_of
from commands.hosts.install import launcher, user_files
from commands.hosts.install.plan import Plan, Setup
from commands.hosts.install.user_files import Rewrite
from experience.errors import ExperienceError
from experience.hosts import HOSTS, Host

_MADE_FOLDERS = "made-folders"
_EDITION = "edition"


def found() -> list[Host]:
    """The hosts that this user has: on the PATH, or with a settings folder."""
    return [host for host in HOSTS.values() if shutil.which(host.program) or Path(host.folder).is_dir()]


def plan_for(setup: Setup) -> Plan:
    plan: Plan = part_of(setup.host, "installer").plan(setup)
    return plan


def is_installed(setup: Setup) -> bool:
    return user_files.is_ours(setup.launcher)


def edition_of(plan: Plan) -> str:
    """A digest of the files and entries that this release would write."""
    texts = (*sorted(plan.files.values()), *(patch.add("") for patch in plan.patches))
    return hashlib.sha256("\0".join(texts).encode(errors="backslashreplace")).hexdigest()


def installed_edition(setup: Setup) -> str:
    """Empty for an installation by the first release, which noted none."""
    return user_files.text_of(setup.ours / _EDITION)


def install(setup: Setup, home: str) -> Plan:
    with _explaining_file_errors():
        plan = plan_for(setup)
        _refuse_to_overwrite(setup, plan)
        rewrites = [
            Rewrite(setup.launcher, launcher.script(launcher.own_command(), home).encode(), 0o777),
            *(Rewrite(path, text.encode()) for path, text in plan.files.items()),
            *(rewrite for patch in plan.patches for rewrite in user_files.applying(patch, _originals(setup))),
            Rewrite(setup.ours / _EDITION, edition_of(plan).encode()),
        ]
        made = {folder for path in (setup.launcher, *plan.files) for folder in path.parents if not folder.exists()}
        for rewrite in (*rewrites, _noting_folders(setup, made)):
            rewrite.apply()
        setup.launcher.chmod(0o755)
    return plan


def uninstall(setup: Setup) -> bool:
    """Whether there was anything to remove. The host stops referring to our files before they go."""
    with _explaining_file_errors():
        plan = plan_for(setup)
        rewrites = [rewrite for patch in plan.patches for rewrite in user_files.undoing(patch, _originals(setup))]
        outside = [path for path in plan.files if setup.ours not in path.parents and user_files.is_ours(path)]
        installed = _folder_is_ours(setup)
        folders = _made_folders(setup) | {path.parent for path in outside}
        for rewrite in rewrites:
            rewrite.apply()
        for path in outside:
            path.unlink()
        if installed:
            shutil.rmtree(setup.ours)
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):  # It holds something of the user's by now.
                folder.rmdir()
    return bool(installed or rewrites or outside)


def _originals(setup: Setup) -> Path:
    return setup.ours / "originals"


def _made_folders(setup: Setup) -> set[Path]:
    """The folders that were not there before us. One left behind would pass for a host that the user has."""
    names = user_files.text_of(_originals(setup) / _MADE_FOLDERS).splitlines()
    return {Path(os.path.normpath(setup.folder / name)) for name in names}


def _noting_folders(setup: Setup, made: set[Path]) -> Rewrite:
    ours = (one for one in made | _made_folders(setup) if setup.folder in one.parents or one in setup.ours.parents)
    names = sorted(os.path.relpath(folder, setup.folder) for folder in ours)
    return Rewrite(_originals(setup) / _MADE_FOLDERS, "\n".join(names).encode())


def _folder_is_ours(setup: Setup) -> bool:
    return is_installed(setup) or _originals(setup).exists()


def _refuse_to_overwrite(setup: Setup, plan: Plan) -> None:
    theirs = [
        path for path in plan.files if setup.ours not in path.parents and path.exists() and not user_files.is_ours(path)
    ]
    if not _folder_is_ours(setup) and _holds_files(setup.ours):
        theirs.append(setup.ours)
    if theirs:
        raise ExperienceError(f"{theirs[0]} is not ours, so nothing was changed. Move it away and try again.")


def _holds_files(folder: Path) -> bool:
    return any(path.is_file() for path in folder.rglob("*"))


@contextlib.contextmanager
def _explaining_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExperienceError(f"Cannot change {error.filename or 'the settings'}: {error.strerror}.") from None
