"""The tools and subagents that a host comes with. Transcripts seldom list them, so the version has to tell."""

import glob
import os
import re

from experience.analysis.rows import FileRow
from experience.transcripts import history_folders

BUILT_IN_TOOLS = {
    "claude-code": {"grep": "Grep", "glob": "Glob", "read": "Read", "edit": "Edit"},
    "dsh": {"grep": "grep", "glob": "glob", "read": "read", "edit": "edit"},
}
"""Each host's name for the tool that does a job. Codex reads and searches through the shell by design."""

_EXPLORE_ADDED = (2, 0, 17)
_SEARCH_TOOLS_DROPPED = (2, 1, 117)


def may_lack_search(file: FileRow) -> bool:
    """Claude Code's later native builds for macOS and Linux come without Grep and Glob; its npm builds keep them."""
    return _is_claude_code_from(_SEARCH_TOOLS_DROPPED, file) and file.platform != "win32"


def built_in_agents(file: FileRow) -> set[str]:
    return {"Explore"} if _is_claude_code_from(_EXPLORE_ADDED, file) else set()


def defined_agents(host: str, folder: str) -> set[str]:
    """The subagents that are defined today, for a project's folder or for all."""
    if host != "claude-code":
        return set()
    settings = [os.path.dirname(history) for history in history_folders(host)]
    if os.path.isabs(folder) and "\0" not in folder and not folder.startswith(("//", "\\\\")):  # No network share.
        settings.append(os.path.join(folder, ".claude"))
    files = (name for each in settings for name in glob.glob("*.md", root_dir=os.path.join(each, "agents")))
    return {name.removesuffix(".md") for name in files}


def _is_claude_code_from(version: tuple[int, ...], file: FileRow) -> bool:
    return file.host == "claude-code" and tuple(map(int, re.findall(r"\d{1,9}", file.version))) >= version
