"""What ended a failure, by the rules that `learn` applies. Only the few calls after it are read again."""

from itertools import islice

from experience import projects
from experience.analysis.rows import CallRow
from experience.transcripts import NotATranscript, open_trace
from gates.draft.distil import Draft, distil
from gates.episodes.tracker import Tracker
from gates.rules import judge
from gates.rules.g6_budget import Limits
from gates.trace import Call


def what_worked(failure: CallRow) -> Draft | None:
    """The lesson that the fix would make, if it passes the gates."""
    limits = Limits()
    try:
        trace = open_trace(failure.file, failure.byte)
        tracker = Tracker(trace.session, projects.locate(trace.session.folder, trace.session.remote).root)
        calls = islice((entry for entry in trace if isinstance(entry, Call)), limits.max_calls)
        episodes = (episode for call in calls for episode in tracker.feed(call))
        episode = next((each for each in episodes if each.failed_call.id == failure.id), None)
    except NotATranscript:  # It has gone since it was read.
        return None
    if episode is None or episode.success is None:
        return None
    draft = distil(episode)
    return draft if all(verdict.ok for verdict in judge(episode, draft, limits)) else None
