"""Folders that are kept for one repository's worktrees. They tell whose a worktree was after it has been removed."""

import os
import re

from experience.projects.checkouts import names_in
from experience.projects.labels import short_names

# Few hooks need these, so they are not compiled beforehand.
_INSIDE = r"(.+?)/(?:\.claude/worktrees|\.worktrees)/"
_BESIDE = r"(.*?/[^/.][^/]*)[.-]worktrees/"
_HUB = r".*?/(?:(?:\.\w+-)?worktrees|\.?wt|conductor/workspaces)/[^/]+(?=/[^/])"
_CODEX = r"(.*/\.codex/worktrees/)[^/]+(/[^/]+)"


def owner(folder: str) -> str:
    """The repository's folder if the path shows it, or else its `hub`, or else the folder itself."""
    if named := _match(_INSIDE, folder) or _match(_BESIDE, folder):
        return folder[: named.end(1)]
    return hub(folder) or folder


def hub(folder: str) -> str:
    """The folder above this one that a tool keeps for worktrees and names after their repository, or nothing."""
    if codex := _match(_CODEX, folder):  # Codex puts an id before the repository's name.
        return f"{folder[: codex.end(1)]}*{folder[codex.start(2) : codex.end(2)]}"
    return folder[: found.end()] if (found := _match(_HUB, folder)) else ""


def is_hub(folder: str) -> bool:
    return bool(folder) and hub(f"{folder}/worktree") == folder


def kept_for(main: str, worktrees: list[str]) -> list[str]:
    """The folders round these worktrees that are named for their repository, or hold several and nothing else."""
    kept = [found for worktree in worktrees if (found := hub(worktree))]
    for above in dict.fromkeys(map(os.path.dirname, worktrees)):
        if main.startswith(os.path.join(above, "")):
            continue
        held = {os.path.join(above, name) for name in names_in(above) if not name.startswith(".")}
        if short_names([above]) == short_names([main]) or (len(held) > 1 and held <= set(worktrees)):
            kept.append(above)
    return kept


def _match(pattern: str, folder: str) -> re.Match[str] | None:
    return re.match(pattern, folder.replace("\\", "/"))
