"""What an installer is given, and how it describes an installation."""

import os
import shlex
from collections.abc import Callable, Mapping
from importlib import resources
from pathlib import Path

from attrs import field, frozen

from experience.hosts import Host

MARK = "Written by `experience install`; `experience uninstall` removes it."
"""Outside our own folder, only a file that says this is ever replaced or removed."""


@frozen(kw_only=True)
class Setup:
    host: Host
    as_memory: bool = False

    @property
    def folder(self) -> Path:
        """The host's settings folder."""
        return Path(self.host.folder)

    @property
    def ours(self) -> Path:
        """Our own folder in there. It outlives any Python environment and any store, and `uninstall` removes it."""
        return self.folder / "experience"

    @property
    def launcher(self) -> Path:
        """Stands for the `experience` command in everything that the host is told, so that upgrades change nothing."""
        return self.ours / "bin" / ("experience.cmd" if os.name == "nt" else "experience")

    @property
    def quoted_launcher(self) -> str:
        return f'"{self.launcher.as_posix()}"' if os.name == "nt" else shlex.quote(str(self.launcher))

    def skills(self, folder: Path) -> dict[Path, str]:
        """The skills that we ship for every host, as files under `folder`."""
        shipped = resources.files("commands.hosts") / "skills"
        return {
            folder / skill.name / page.name: self._addressed(page.read_text(encoding="utf-8"))
            for skill in shipped.iterdir()
            if skill.is_dir()
            for page in skill.iterdir()
            if page.name.endswith(".md")
        }

    def _addressed(self, page: str) -> str:
        return f"{page.replace('{{experience}}', self.quoted_launcher).rstrip()}\n\n<!-- {MARK} -->\n"


@frozen(kw_only=True)
class Patch:
    """Our entries in a file that belongs to the user.

    Both functions get the file's text with plain line ends and no BOM, or "" if there is no file. They return it
    unchanged when there is nothing to do, and raise ValueError, saying what is wrong, when they cannot read it.
    """

    path: Path
    add: Callable[[str], str]
    remove: Callable[[str], str]
    plain_utf8: bool = False
    """The host cannot read this file with a BOM, so it goes without one while we are installed."""


@frozen(kw_only=True)
class Plan:
    files: Mapping[Path, str] = field(factory=dict)
    """Written before the patches are applied, and removed after they are undone."""
    patches: tuple[Patch, ...] = ()
    notes: tuple[str, ...] = ()
    """What the person has to know or do next."""
