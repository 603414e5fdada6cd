"""The shell doing the job of a tool that the host has."""

import re
from collections import defaultdict
from collections.abc import Iterator

from experience.analysis.engine import Engine
from experience.analysis.findings import Finding, Remedy, Tally, counted
from experience.analysis.rows import CallRow, FileRow

_TOOLS = {
    "claude-code": {"grep": "Grep", "glob": "Glob", "read": "Read", "edit": "Edit"},
    "dsh": {"grep": "grep", "glob": "glob", "read": "read", "edit": "edit"},
}
"""Codex has none: it reads and searches through the shell by design."""
_JOBS = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg"), "grep"),
    **dict.fromkeys(("find", "ls"), "glob"),
    **dict.fromkeys(("cat", "head", "tail", "sed", "awk"), "read"),
    "sed -i": "edit",
}
_SEARCH_TOOLS_DROPPED = (2, 1, 117)
"""From this version on, Claude Code's native builds for macOS and Linux come without Grep and Glob."""


def find(engine: Engine) -> Iterator[Finding]:
    doubtful = _files_that_may_lack_search(engine)
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    perhaps = Tally()
    for call in engine.select(CallRow, "WHERE bypasses <> '' AND NOT inherited ORDER BY time DESC, file, line"):
        job = _JOBS[call.bypasses]
        if call.file in doubtful and job in ("grep", "glob"):
            perhaps.add(call, call.bypass_command)
        elif call.host in _TOOLS:
            wasted = call.looks and bool(call.error_class)
            tallies[call.bypasses, _TOOLS[call.host][job]].add(call, call.bypass_command, wasted)
    for (program, tool), tally in tallies.items():
        yield tally.finding(
            f"Shell `{program}` where the {tool} tool would do",
            f"{counted(tally.occurrences, 'shell call')} did this; {tally.wasted} failed or met a refusal.",
            Remedy.RULES,
            f'Add: "Use the {tool} tool rather than `{program}` on files. Filtering a command\'s output is fine."',
        )
    if perhaps.occurrences:
        yield perhaps.finding(
            "Shell searches on a Claude Code that may have no search tools",
            f"{counted(perhaps.occurrences, 'call')} used grep, find or ls. Since 2.1.117 most builds have no Grep or "
            "Glob, and these transcripts show neither in use, so this is not counted as misuse.",
            Remedy.RULES,
            'Only if your build lists Grep and Glob, add: "Search with Grep and Glob rather than the shell."',
            mild=True,
        )


def _files_that_may_lack_search(engine: Engine) -> set[str]:
    searched = "WHERE file IN (SELECT file FROM calls WHERE tool = 'search')"
    proven = {(file.version, file.platform) for file in engine.select(FileRow, searched)}
    return {
        file.file
        for file in engine.select(FileRow, "WHERE host = 'claude-code' AND platform IS DISTINCT FROM 'win32'")
        if tuple(map(int, re.findall(r"\d{1,9}", file.version))) >= _SEARCH_TOOLS_DROPPED
        and (file.version, file.platform) not in proven
    }
