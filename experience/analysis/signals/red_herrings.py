"""Runs of reads and searches that were dropped with nothing coming of them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from attrs import frozen

from experience.analysis.classify import cues
from experience.analysis.classify.topics import only_points, topic_of
from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted
from experience.analysis.rows import CallRow, TurnRow
from experience.analysis.study import Study
from experience.analysis.tables.engine import Engine
from gates.fix.files import name_of

SHORTEST_RUN = 3
_A_RESULT = 200
"""An answer of this many characters is more than a remark in passing."""

_ENDINGS = {
    "compaction": "a compaction",
    "correction": "your correction",
    "pivot": "the agent's change of course",
    "redirection": "your change of direction",
}
_ANSWER = "answer"
"""This ends a run too, but one that served its purpose."""
_EVENTS = """
    SELECT file, agent, line, replace(kind, 'objection', 'correction') FROM events
    WHERE kind IN ('compaction', 'correction', 'objection', 'pivot') AND NOT inherited
"""
# A to-do list, a web page or a glance at git does not end a search.
_CALLS = """
    SELECT file, agent, rowid, line, looks, paths, CASE WHEN tool = 'shell' AND NOT looks THEN input ELSE '' END
    FROM calls WHERE NOT inherited AND tool <> 'other' AND file IN (SELECT unnest(?::VARCHAR[]))
        AND NOT (tool = 'shell' AND commands <@ ['git status', 'git log', 'git diff', 'git show', 'git blame'])
    ORDER BY file, agent, line, step
"""
_FILE_NAME = re.compile(r"[\w./\\-]+")

_Thread = tuple[str, str]
"""A file, and an agent in it."""


@frozen
class _Run:
    rows: list[int]
    files: list[str]
    ending: str
    line: int


class _Search:
    """Follows one agent's calls, and keeps the runs that a break cut off."""

    def __init__(self, breaks: dict[int, str]) -> None:
        self._breaks, self._lines, self._passed = breaks, sorted(breaks), 0
        self._rows: list[int] = []
        self._paths: list[str] = []
        self._cut_off: list[_Run] = []
        self._last_use: dict[str, dict[str, int]] = defaultdict(dict)
        """The line, by a file's name and then by its path as it was spelled."""

    def feed(self, row: int, line: int, looks: bool, paths: list[str], command: str) -> None:
        self._reach(bisect_right(self._lines, line - 1))
        if looks:
            self._rows.append(row)
            self._paths += paths
            return
        self._rows, self._paths = [], []
        if self._cut_off:
            self.use([*paths, *_FILE_NAME.findall(command)], line)

    def use(self, paths: list[str], line: int) -> None:
        for path in _files(paths):
            uses = self._last_use[name_of(path)]
            uses[path] = max(line, uses.get(path, 0))

    def dropped(self) -> list[_Run]:
        """The runs of whose files none was edited, or named in a command or an answer, afterwards."""
        self._reach(len(self._lines))
        return [run for run in self._cut_off if not any(self._is_used(file, run.line) for file in run.files)]

    def _is_used(self, file: str, after: int) -> bool:
        uses = self._last_use[name_of(file)].items()
        return any(line > after and (file.endswith(path) or path.endswith(file)) for path, line in uses)

    def _reach(self, passed: int) -> None:
        if passed > self._passed:
            line = self._lines[self._passed]
            if len(self._rows) >= SHORTEST_RUN and self._breaks[line] != _ANSWER:
                self._cut_off.append(_Run(self._rows, _files(self._paths), self._breaks[line], line))
            self._rows, self._paths, self._passed = [], [], passed


def find(study: Study) -> Iterator[Finding]:
    runs = _dropped_runs(study.engine)
    calls = study.engine.by_row(CallRow, [row for run in runs for row in run.rows])
    by_ending: dict[str, Tally] = defaultdict(Tally)
    by_file: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for run in runs:
        first = calls[run.rows[0]]
        note = f"{len(run.rows)} in a row, dropped at line {run.line}: {', '.join(map(name_of, run.files[:6]))}"
        by_ending[run.ending].add(first, first.input, note.removesuffix(": "))
        by_ending[run.ending].saved += (calls[row] for row in run.rows)
        # What a compaction or a new request cut off may have been on the right track.
        wrong = run.rows if run.ending in ("correction", "pivot") else []
        for name, call in {name: calls[row] for row in wrong for name in _subjects(calls[row])}.items():
            by_file[first.project, name].add(call, call.input)
            by_file[first.project, name].saved.append(call)
    for ending, tally in by_ending.items():
        yield tally.finding(
            f"Reading that led nowhere, dropped at {_ENDINGS[ending]}",
            f"No file of these {counted(len(tally.saved), 'call')} was edited or used afterwards.",
            Recommendation(Measure.PROMPT, "Nothing to teach, unless the same files mislead again."),
            mild=True,
        )
    yield from _recurring(study, by_file)


def _recurring(study: Study, by_file: dict[tuple[str, str], Tally]) -> Iterator[Finding]:
    """Files that misled the same sessions make one finding."""
    together: dict[frozenset[str], dict[str, Tally]] = defaultdict(dict)
    for (_, name), tally in by_file.items():
        if len(tally.sessions) > 1:
            together[frozenset(tally.sessions)][name] = tally
    for files in together.values():
        tally = next(iter(files.values()))
        tally.saved = [*{(call.file, call.step): call for each in files.values() for call in each.saved}.values()]
        text = "Have your agent write down where to look instead, with the reflect skill."
        yield tally.finding(
            f"The same dead end in several sessions: {', '.join(map(code, [*files][:5]))}",
            "Each of these sessions read or searched there, and then dropped that line of work.",
            study.advice(Measure.RULES, text, ["reflect", "--session", tally.saved[0].file], tally.project),
        )


def _dropped_runs(engine: Engine) -> list[_Run]:
    turns = list(engine.select(TurnRow, "WHERE NOT inherited ORDER BY file, line"))
    breaks = _breaks(engine, turns)
    searches = {thread: _Search(lines) for thread, lines in breaks.items() if set(lines.values()) - {_ANSWER}}
    for file, agent, *call in engine.rows(_CALLS, [file for file, _ in searches]):
        if search := searches.get((file, agent)):
            search.feed(*call)
    for turn in turns:
        if turn.outcome == "succeeded" and (search := searches.get((turn.file, ""))):
            search.use(_FILE_NAME.findall(turn.answer), turn.answer_line)
    return [run for thread in sorted(searches) for run in searches[thread].dropped()]


def _breaks(engine: Engine, turns: list[TurnRow]) -> dict[_Thread, dict[int, str]]:
    """The lines at which each agent's work took another turn, and why."""
    breaks: dict[_Thread, dict[int, str]] = defaultdict(dict)
    for turn, after in zip_longest(turns, turns[1:]):
        lines, following = breaks[turn.file, ""], after if after and after.file == turn.file else None
        if following and cues.calls_off(following.request):
            lines[following.line] = "redirection"
        elif turn.outcome == "succeeded" and len(turn.answer) >= _A_RESULT:
            lines[turn.answer_line] = _ANSWER
        elif following and (turn.answer or not _carries_on(turn.request, following.request)):
            lines[following.line] = _ANSWER if turn.answer else "redirection"
    for file, agent, line, kind in engine.rows(f"{_EVENTS} ORDER BY kind"):
        breaks[file, agent][line] = kind
    return breaks


def _carries_on(request: str, following: str) -> bool:
    """People also interrupt to say the same again with more detail, or just to say "go on"."""
    before, after = topic_of(request), topic_of(following)
    return only_points(after) or 2 * len(before & after) >= min(len(before), len(after)) > 0


def _files(paths: list[str]) -> list[str]:
    """Those that name one file, each spelled so that a longer way to the same file ends with it."""
    plain = ("/" + path.replace("\\", "/").rpartition("./")[2].lstrip("/").rstrip(".") for path in paths if "." in path)
    return [path for path in dict.fromkeys(plain) if "." in name_of(path)[1:] and "*" not in path]


def _subjects(call: CallRow) -> list[str]:
    """What a call looked for: its files, each with its folder, or else the pattern of a search."""
    files = ["/".join(path.split("/")[-2:]).lstrip("/") for path in _files(call.paths)]
    return files or [call.input]
