"""Runs of reads and searches that were dropped with nothing coming of them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from attrs import frozen

from experience.analysis.engine import Engine
from experience.analysis.findings import Finding, Remedy, Tally, code, counted
from experience.analysis.rows import CallRow
from experience.analysis.sequences import threads
from gates.files import name_of

SHORTEST_RUN = 3

_ENDINGS = {
    "compaction": "a compaction",
    "interruption": "your interruption",
    "correction": "your correction",
    "pivot": "the agent's change of course",
    "redirection": "your next request",
}
# A request that follows an answer ends a run that served its purpose; one that comes instead of it changes direction.
_BREAKS = """
    SELECT file, agent, line, kind FROM events WHERE kind IN ('compaction', 'interruption', 'correction', 'pivot')
    UNION ALL
    SELECT file, agent, line, CASE WHEN earlier = 'succeeded' THEN 'answer' ELSE 'redirection' END
    FROM (SELECT *, lag(outcome) OVER (PARTITION BY file ORDER BY line) AS earlier FROM turns)
    ORDER BY line, kind
"""

_Break = tuple[int, str]


@frozen
class _Run:
    calls: list[CallRow]
    ending: str
    line: int

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(path for call in self.calls for path in call.paths if "." in name_of(path)[1:]))


def find(engine: Engine) -> Iterator[Finding]:
    breaks: dict[tuple[str, str], list[_Break]] = defaultdict(list)
    for file, agent, line, kind in engine.run(_BREAKS).fetchall():
        breaks[file, agent].append((line, kind))
    by_ending: dict[str, Tally] = defaultdict(Tally)
    by_file: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for thread in threads(engine):
        for run in _dropped_runs(thread, breaks[thread[0].file, thread[0].agent]):
            first, files = run.calls[0], run.files
            note = f"{len(run.calls)} in a row, dropped at line {run.line}: {', '.join(map(name_of, files[:6]))}"
            by_ending[run.ending].add(first, first.input, len(run.calls), note.removesuffix(": "))
            for path in files:
                by_file[first.project, name_of(path)].add(next(c for c in run.calls if path in c.paths), path)
    for ending, tally in by_ending.items():
        yield tally.finding(
            f"Reading that led nowhere, dropped at {_ENDINGS[ending]}",
            f"In {counted(tally.occurrences, 'run')} of reads and searches, no file was edited or used afterwards.",
            Remedy.PROMPT,
            'Add: "Hand wide searches to a subagent, and write down what you found before you go on."'
            if ending == "compaction"
            else 'Add: "Before reading widely, say in one line what you are looking for and where."',
        )
    yield from _recurring(by_file)


def _recurring(by_file: dict[tuple[str, str], Tally]) -> Iterator[Finding]:
    """Files that misled the same sessions make one finding. Their calls are counted with their runs."""
    together: dict[frozenset[str], list[tuple[str, Tally]]] = defaultdict(list)
    for (_, name), tally in by_file.items():
        if len(tally.sessions) > 1:
            together[frozenset(tally.sessions)].append((name, tally))
    for files in together.values():
        names = ", ".join(code(name) for name, _ in files[:5])
        yield files[0][1].finding(
            f"The same dead end in several sessions: {names}",
            "Each of these sessions read there, and then dropped that line of work.",
            Remedy.RULES,
            f"Say what {names} is for, and where to look instead.",
        )


def _dropped_runs(thread: list[CallRow], breaks: list[_Break]) -> Iterator[_Run]:
    lines = [line for line, _ in breaks]
    last_use = {name: call.line for call in thread if not call.looks for name in _names_used(call)}
    run: list[CallRow] = []
    for call, following in zip(thread, [*thread[1:], None], strict=True):
        if call.looks:
            run.append(call)
        elif call.tool != "other":  # A to-do list or a web page does not end a search.
            run = []
        at = bisect_right(lines, call.line)
        if at < len(breaks) and (following is None or lines[at] <= following.line):
            line, ending = breaks[at]
            dropped, run = _Run(run, ending, line), []
            used = any(last_use.get(name_of(path), 0) > line for path in dropped.files)
            if len(dropped.calls) >= SHORTEST_RUN and ending in _ENDINGS and not used:
                yield dropped


def _names_used(call: CallRow) -> Iterator[str]:
    yield from map(name_of, call.paths)
    yield from (name_of(word.strip("'\"")) for word in call.input.split() if "." in word)
