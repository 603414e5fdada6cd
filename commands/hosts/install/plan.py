"""What an installer is given, and how it describes an installation."""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from importlib import resources
from pathlib import Path

from attrs import field, frozen

from experience.hosts import Host

MARK = "Written by `experience install`; `experience uninstall` removes it."
"""Outside our own folder, only a file that says this is ever replaced or removed."""


def quote_on_windows(program: str) -> str:
    """An absolute path as PowerShell, cmd and Git Bash all run it: `C:/"Users/Jane Doe/x.cmd"`.

    The root stays outside, as PowerShell takes a word that starts with a quote for a string. What PowerShell or Bash
    would expand goes in single quotes, which only cmd does not know.
    """
    root, slash, rest = program.partition("/")
    parts = re.split(r"([$`“”„]+)", rest)
    return root + slash + "".join(f"'{part}'" if odd % 2 else f'"{part}"' for odd, part in enumerate(parts) if part)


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
        """The launcher as the first word of a command, for any shell that a host may use here."""
        return quote_on_windows(self.launcher.as_posix()) if os.name == "nt" else shlex.quote(str(self.launcher))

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
    vital: tuple[Path, ...] = ()
    """The files without which no hook runs, whichever release wrote them."""
    patches: tuple[Patch, ...] = ()
    notes: tuple[str, ...] = ()
    """What the person has to know or do next."""
