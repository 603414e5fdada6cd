"""What every signal is given: the views, the problems, the lessons, and a way to spell our commands."""

import os
import re
import shlex
from collections.abc import Sequence
from functools import cache, cached_property, partial

from experience import projects
from experience.analysis.findings import Measure, Recommendation, code
from experience.analysis.lessons import Lessons
from experience.analysis.problems import ProblemHistory, problems_in
from experience.analysis.rows import CallRow
from experience.analysis.tables.engine import Engine
from experience.textfile import visible
from gates.stops.pattern import cues, first_match, parse

_IN_A_PROJECT = ("teach", "correct", "promote", "reflect")
"""The verbs that work on the project in whose folder they are run."""
_CUED = """
    SELECT input, powershell, result FROM calls WHERE tool = 'shell' AND NOT inherited
    AND list_contains(?, host || ' ' || project) AND regexp_matches(lower(input), ?) ORDER BY time, file, line
"""


class Study:
    def __init__(self, engine: Engine, lessons: Lessons, paths: Sequence[str]) -> None:
        self.engine, self.lessons, self._paths = engine, lessons, paths
        self._results_of, self._root_of = cache(self._find_results), cache(self._find_root)

    @cached_property
    def problems(self) -> list[ProblemHistory]:
        return problems_in(self.engine, self.lessons)

    def advice(self, kind: Measure, text: str, words: list[str], project: str, *, sure: bool = False) -> Recommendation:
        """A recommendation to run `experience WORDS` for a project, after whatever that needs."""
        lines = [["experience", *words]]
        if words[0] == "reflect" and project not in self.lessons.learned:
            lines.insert(0, ["experience", "learn", *map(os.path.abspath, self._paths)])
        if words[0] in _IN_A_PROJECT and "--everywhere" not in words and not self.lessons.here.holds(project):
            if root := self._root_of(project):
                lines.insert(0, ["cd", root])
            else:
                text += f" Run it in a checkout of {code(projects.name_of(project))}."
        return Recommendation(kind, text, command_line(lines, os.name == "nt"), sure)

    def results_of(self, patterns: Sequence[str], like: Sequence[CallRow]) -> list[str]:
        """The result of each command that these patterns match, in the projects and hosts of the given calls."""
        return self._results_of(tuple(patterns), frozenset(f"{call.host} {call.project}" for call in like))

    def _find_results(self, patterns: tuple[str, ...], places: frozenset[str]) -> list[str]:
        stops = [*map(parse, patterns)]
        match = cache(partial(first_match, stops))
        cued = "|".join(re.escape(cue) for stop in stops for cue in cues(stop))
        return [result for *line, result in self.engine.rows(_CUED, [*places], cued) if match(*line)]

    def _find_root(self, project: str) -> str:
        """The top of a checkout of the project that is still on this machine, or ""."""
        folders = self.engine.rows("SELECT folder FROM files WHERE project = ? ORDER BY started DESC", project)
        ours = (one for (one,) in folders if os.path.isabs(one) and not one.startswith(("//", "\\\\")))
        return next((projects.locate(one).root for one in ours if one.isprintable() and os.path.isdir(one)), "")


def command_line(commands: Sequence[Sequence[str]], powershell: bool) -> str:
    """The commands on one line, each run only if the one before it passed, with every word kept as text."""
    quote = _for_powershell if powershell else shlex.quote
    first, *rest = (" ".join(quote(visible(word).replace("\n", " ")) for word in words) for words in commands)
    return first + "".join(f"; if ($?) {{ {line} }}" if powershell else f" && {line}" for line in rest)


def _for_powershell(word: str) -> str:
    """It takes curly quotes for quotes too."""
    return word if re.fullmatch(r"[A-Za-z\d-]+", word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
