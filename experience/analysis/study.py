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


class Study:
    def __init__(self, engine: Engine, lessons: Lessons, paths: Sequence[str]) -> None:
        self.engine, self.lessons, self._paths = engine, lessons, paths
        self._matching = cache(self._find_matching)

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

    def stopped_by(self, patterns: Sequence[str], like: Sequence[CallRow]) -> list[CallRow]:
        """The commands that these patterns match, in the projects and hosts of the given calls."""
        places = {(call.project, call.host) for call in like}
        return [call for call in self._matching(tuple(patterns)) if (call.project, call.host) in places]

    def _find_matching(self, patterns: tuple[str, ...]) -> list[CallRow]:
        stops = [*map(parse, patterns)]
        match = cache(partial(first_match, stops))
        chosen = "WHERE tool = 'shell' AND NOT inherited AND regexp_matches(lower(input), ?) ORDER BY time, file, line"
        calls = self.engine.select(CallRow, chosen, "|".join(re.escape(cue) for stop in stops for cue in cues(stop)))
        return [call for call in calls if match(call.input, call.powershell)]

    def _root_of(self, project: str) -> str:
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
