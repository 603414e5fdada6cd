"""The shell doing the job of a tool that the host has."""

from collections import defaultdict
from collections.abc import Iterator

from experience.analysis.classify.equipment import BUILT_IN_TOOLS, may_lack_search
from experience.analysis.classify.habits import STANDS_IN_FOR
from experience.analysis.findings import Finding, Measure, Tally, counted
from experience.analysis.rows import CallRow, FileRow
from experience.analysis.tables.engine import Engine


def find(engine: Engine) -> Iterator[Finding]:
    doubtful = _files_that_may_lack_search(engine)
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    perhaps = Tally()
    chosen = f"WHERE bypasses <> [] AND host IN {tuple(BUILT_IN_TOOLS)} AND NOT inherited"
    for call in engine.select(CallRow, f"{chosen} ORDER BY time DESC, file, line"):
        wasted = call.looks and bool(call.error_class)
        for program, command in zip(call.bypasses, call.bypass_commands, strict=True):
            job = STANDS_IN_FOR[program]
            if call.file in doubtful and job in ("grep", "glob"):
                perhaps.add(call, command)
            else:
                tallies[program, BUILT_IN_TOOLS[call.host][job]].add(call, command, wasted)
                wasted = False
    for (program, tool), tally in tallies.items():
        yield tally.finding(
            f"Shell `{program}` where the {tool} tool would do",
            f"{counted(tally.occurrences, 'shell call')} did this; {tally.wasted} failed or were refused.",
            Measure.RULES,
            f'Add: "Use the {tool} tool rather than `{program}` on files. Filtering a command\'s output is fine."',
        )
    if perhaps.occurrences:
        yield perhaps.finding(
            "Shell searches that are misuse only if your Claude Code has Grep and Glob",
            f"{counted(perhaps.occurrences, 'command')} used grep, find or ls. Since 2.1.117 native builds have no "
            "Grep or Glob, and these transcripts show neither in use.",
            Measure.RULES,
            'Only if your build lists Grep and Glob, add: "Search with Grep and Glob rather than the shell."',
            mild=True,
        )


def _files_that_may_lack_search(engine: Engine) -> set[str]:
    searched = "WHERE file IN (SELECT file FROM calls WHERE tool = 'search')"
    proven = {(file.version, file.platform) for file in engine.select(FileRow, searched)}
    files = engine.select(FileRow)
    return {file.file for file in files if may_lack_search(file) and (file.version, file.platform) not in proven}
