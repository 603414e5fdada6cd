"""The failed calls, grouped by capture's problems, each with its lessons or with the remedy that a session found."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import islice

from experience import projects
from experience.analysis.lessons import Lessons
from experience.analysis.rows import CallRow
from experience.analysis.tables.engine import Engine
from experience.lessons.lesson import Lesson
from experience.transcripts import NotATranscript, open_trace
from gates.draft.distil import Draft
from gates.episodes.tracker import Tracker
from gates.problems.problem import essence_of
from gates.rules import TAKES_TWO_SESSIONS, Limits, assess
from gates.trace import Call

_TELLING_WORDS = 4
_TRIES = 20
"""Seeking a remedy reads part of a transcript again, so only this many failures are followed up."""


class ProblemHistory:
    """One problem's calls. `covered` has them by the id of their lesson, or else by None."""

    def __init__(self, calls: list[tuple[CallRow, Lesson | None]]) -> None:
        self.calls = [call for call, _ in calls]
        self.latest = self.calls[0]
        self.sessions = len({call.root for call in self.calls})
        self.lessons = {lesson.id: lesson for _, lesson in calls if lesson}
        self.covered: dict[str | None, list[CallRow]] = defaultdict(list)
        for call, lesson in calls:
            self.covered[lesson.id if lesson else None].append(call)

    @property
    def recurs(self) -> bool:
        """Twice in one session is a test on its way to green, unless the problem is one that lasts."""
        return self.sessions > 1 or len(self.calls) >= (2 if self.latest.lasts else 3)

    @property
    def may_have_a_cure(self) -> bool:
        """Whether it lasts, or has an unknown cause and says more than a verdict such as `3 tests failed`."""
        call = self.latest
        says_why = len(re.findall(r"[^\W_]+", essence_of(call.symptom))) >= _TELLING_WORDS
        return bool(call.statement) and (call.lasts or (call.error_class == "other" and says_why))

    @cached_property
    def remedy(self) -> Draft | None:
        """The lesson that `learn` would offer for the calls that have none."""
        found_in: dict[str, str] = {}
        for call in [call for call in self.covered[None] if call.statement][:_TRIES]:
            if (draft := _draft(call)) and (remedy := draft.remedy):
                worked_twice = found_in.setdefault(remedy.lead.identity, call.root) != call.root
                if not remedy.doubt or worked_twice or (self.sessions > 1 and not remedy.is_guess):
                    return draft
        return None


def problems_in(engine: Engine, lessons: Lessons) -> list[ProblemHistory]:
    """The commonest first. Problems that one lesson stands for are one."""
    by_digest: dict[str, list[CallRow]] = defaultdict(list)
    for call in engine.select(CallRow, "WHERE problem_digest <> '' AND NOT inherited ORDER BY time DESC, file, line"):
        by_digest[call.problem_digest].append(call)
    groups: dict[str, list[tuple[CallRow, Lesson | None]]] = defaultdict(list)
    for digest, calls in by_digest.items():
        about = {project: lessons.about(digest, project, calls) for project in {call.project for call in calls}}
        for call in calls:
            lesson = about[call.project]
            groups[lesson.fingerprint.digest if lesson and lesson.fingerprint else digest].append((call, lesson))
    return [*map(ProblemHistory, sorted(groups.values(), key=len, reverse=True))]


def _draft(failure: CallRow) -> Draft | None:
    """The lesson that this failure's episode makes, if it passes the gates."""
    limits = Limits()
    try:
        trace = open_trace(failure.file, failure.byte)
        tracker = Tracker(trace.session, projects.locate(trace.session.folder, trace.session.remote).root)
        calls = islice((entry for entry in trace if isinstance(entry, Call)), limits.max_calls)
        ended = (episode for call in calls for episode in tracker.feed(call) if episode.failed_call.id == failure.id)
        episode = next(ended, None) or next((one for one in tracker.finish() if one.failed_call.id == failure.id), None)
    except NotATranscript:  # It has gone since it was read.
        return None
    draft, verdicts = assess(episode, limits) if episode else (None, ())
    return draft if all(one.ok or one.reason == TAKES_TWO_SESSIONS for one in verdicts) else None
