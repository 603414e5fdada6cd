"""The shell doing the job of a tool that the host has. Either way it takes one call, so this is only information."""

from collections import defaultdict
from collections.abc import Iterator

from experience.analysis.classify.equipment import BUILT_IN_TOOLS, may_lack_search
from experience.analysis.classify.habits import STANDS_IN_FOR
from experience.analysis.findings import Finding, Measure, Recommendation, Tally, counted
from experience.analysis.rows import CallRow, FileRow
from experience.analysis.study import Study
from experience.analysis.tables.engine import Engine

_ADVICE = Recommendation(
    Measure.RULES, "Nothing to do: the host tells the agent so already, and it would save no call."
)


def find(study: Study) -> Iterator[Finding]:
    doubtful = _files_that_may_lack_search(study.engine)
    tallies: dict[str, Tally] = defaultdict(Tally)
    chosen = f"WHERE bypasses <> [] AND host IN {tuple(BUILT_IN_TOOLS)} AND NOT inherited"
    for call in study.engine.select(CallRow, f"{chosen} ORDER BY time DESC, file, line"):
        for program, command in zip(call.bypasses, call.bypass_commands, strict=True):
            job = STANDS_IN_FOR[program]
            if call.file in doubtful and job in ("grep", "glob"):
                tallies["Shell searches that are misuse only if your Claude Code has Grep and Glob"].add(call, command)
            else:
                tallies[f"Shell `{program}` where the {BUILT_IN_TOOLS[call.host][job]} tool would do"].add(
                    call, command
                )
    for title, tally in tallies.items():
        yield tally.finding(title, f"{counted(tally.occurrences, 'command')} did this.", _ADVICE, mild=True)


def _files_that_may_lack_search(engine: Engine) -> set[str]:
    searched = "WHERE file IN (SELECT file FROM calls WHERE tool = 'search')"
    proven = {(file.version, file.platform) for file in engine.select(FileRow, searched)}
    files = engine.select(FileRow)
    return {file.file for file in files if may_lack_search(file) and (file.version, file.platform) not in proven}
