"""Would lessons have arrived in time? Recorded sessions are played to the four moments in time order.

When a transcript ends it is learned from, and every lesson is approved unread. The recorded agent never saw what we
inject, so this measures arrival and not benefit. To see each case: `python -m benchmarks.replay [FOLDER]`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from benchmarks.learn import TRANSCRIPTS
from benchmarks.table import Row, markdown
from benchmarks.timing import sandbox
from experience import capture, projects
from experience.actor import Actor
from experience.injection import moments
from experience.injection.log import Moment
from experience.lessons.lesson import Lesson, Status
from experience.library import Library
from experience.transcripts import NotATranscript, open_trace, transcripts_in
from gates.output.result import real_result
from gates.output.symptom import shows
from gates.shell.runs import runs_in, runs_of
from gates.trace import Call, Entry, Event, Happening, Message, Result, Session, Speaker, Tool

_MOMENTS = (Moment.BRIEFING, Moment.PROMPT, Moment.ACTION, Moment.FAILURE)


@frozen(eq=False)
class Recording:
    path: str
    session: Session
    entries: tuple[Entry, ...]

    @property
    def calls(self) -> list[Call]:
        return [entry for entry in self.entries if isinstance(entry, Call) and entry.tool is Tool.SHELL]


@frozen
class Arrival:
    lesson: Lesson
    moment: str
    recording: Recording
    entry: Entry
    """The prompt or the call with which it came."""

    @property
    def to_the_point(self) -> bool:
        """With a failure: the call failed, for the lesson's cause. Otherwise: its symptom or its command came later."""
        if self.moment == Moment.FAILURE and isinstance(self.entry, Call):
            cause = self.lesson.symptom.rpartition(": ")[2]
            return real_result(self.entry) is Result.FAILED and shows(cause, self.entry.output)
        later = [call for call in self.recording.calls if call.time >= self.entry.time]
        families = {run.family for step in self.lesson.steps for run in runs_in(step)}
        return any(
            shows(self.lesson.symptom, call.output) or any(run.family in families for run in runs_of(call))
            for call in later
        )


@frozen
class Repeat:
    """A call that failed in a way for which a lesson had been approved."""

    lesson: Lesson
    recording: Recording
    call: Call


class Replay:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.approved: dict[str, tuple[Lesson, float]] = {}
        self.arrivals: list[Arrival] = []
        self.repeats: dict[str, Repeat] = {}
        self.prompts = self.calls = 0

    def play(self, recordings: list[Recording]) -> None:
        timeline = [(entry.time, one, entry) for one in recordings for entry in one.entries]
        remaining = {one: len(one.entries) for one in recordings}
        for time, recording, entry in sorted(timeline, key=lambda step: step[0]):
            if remaining[recording] == len(recording.entries):
                self._note(Moment.BRIEFING, moments.at_session_start(self._context(recording, entry)), recording, entry)
            self._meet(recording, entry)
            remaining[recording] -= 1
            if not remaining[recording]:
                self._learn(recording, time)

    def earliest(self, repeat: Repeat) -> Arrival | None:
        """The first time that this agent, in this session, was given the lesson, if it was by the failure."""
        wanted = (repeat.lesson.id, repeat.recording, repeat.call.agent)
        given = (one for one in self.arrivals if (one.lesson.id, one.recording, one.entry.agent) == wanted)
        return next((one for one in given if one.entry.time <= repeat.call.time), None)

    def _meet(self, recording: Recording, entry: Entry) -> None:
        context = self._context(recording, entry)
        if isinstance(entry, Message) and entry.speaker is Speaker.PERSON:
            self.prompts += 1
            self._note(Moment.PROMPT, moments.at_prompt(context, entry.text), recording, entry)
        elif isinstance(entry, Event) and entry.kind is Happening.COMPACTION:
            moments.after_compaction(context)
            self._note(Moment.BRIEFING, moments.at_session_start(context), recording, entry)
        elif isinstance(entry, Call) and entry.tool in (Tool.SHELL, Tool.EDIT):
            self.calls += 1
            action = entry.command or "\n".join((*entry.paths, *(edit.added for edit in entry.edits)))
            self._note(Moment.ACTION, moments.before_action(context, action), recording, entry)
            if entry.tool is Tool.SHELL and entry.result in (Result.OK, Result.FAILED):
                failed = entry.result is Result.FAILED or (None if entry.exit_code is None else False)
                told = moments.at_failure(context, entry.command, entry.output, failed)
                self._note(Moment.FAILURE, told, recording, entry)

    def _context(self, recording: Recording, entry: Entry) -> moments.Context:
        session = recording.session
        return moments.Context(
            *(self.library.home, session.folder, session.host, session.id, entry.agent),
            platform=session.platform or sys.platform,
            remote=session.remote,
        )

    def _note(self, moment: str, injection: moments.Injection | None, recording: Recording, entry: Entry) -> None:
        for lesson in map(self.library.get, injection.ids if injection else ()):
            self.arrivals.append(Arrival(lesson, moment, recording, entry))

    def _learn(self, recording: Recording, time: float) -> None:
        merged = {one.fail_call: one.lesson for one in capture.learn(self.library, [recording.path]).episodes}
        project = projects.locate(recording.session.folder, recording.session.remote)
        for call in recording.calls:
            for lesson, since in self.approved.values() if real_result(call) is Result.FAILED else ():
                known = project.holds(lesson.project) and shows(lesson.symptom, call.output) and not lesson.correction
                if since < call.time and (known or merged.get(call.id) == lesson.id):
                    self.repeats.setdefault(call.id, Repeat(lesson, recording, call))
        for candidate in self.library.lessons(Status.CANDIDATE, all_projects=True):
            self.approved[candidate.id] = self.library.approve(candidate.id), time


def measure(scale: float) -> list[Row]:
    """The scale is ignored: a part of the sessions would hold hardly any repeats."""
    if not TRANSCRIPTS.is_dir():
        return [Row("replay", "no transcripts: name a folder of them in TRANSCRIPTS")]
    return _rows(replayed(TRANSCRIPTS))


def replayed(folder: Path) -> Replay:
    with sandbox() as box, Library(box.home, box.project, Actor("the replay", is_person=True)) as library:
        library.configure("correctionsFile", str(box.user / "corrections.md"))
        replay = Replay(library)
        replay.play(list(_recordings(folder)))
    return replay


def _recordings(folder: Path) -> Iterator[Recording]:
    for path in transcripts_in([str(folder)]):
        try:
            trace = open_trace(path)
        except NotATranscript:
            continue
        entries = tuple(trace)
        yield Recording(path, trace.session, entries)


def _rows(replay: Replay) -> list[Row]:
    arrived = [one for one in map(replay.earliest, replay.repeats.values()) if one]
    ahead, repeats = sum(one.moment != Moment.FAILURE for one in arrived), len(replay.repeats)
    rows = [
        Row("replayed", f"{replay.prompts:,} prompts, {replay.calls:,} calls, {len(replay.approved)} lessons"),
        Row("repeated mistakes with the lesson in time", f"{len(arrived)}/{repeats}", "all", len(arrived) == repeats),
        Row("the same, before the failure", f"{ahead}/{repeats}"),
    ]
    for moment in _MOMENTS:
        judged = [one.to_the_point for one in replay.arrivals if one.moment == moment and not one.lesson.correction]
        if judged or moment != Moment.ACTION:
            rows.append(Row(f"injections beside the point: {moment}", f"{judged.count(False)}/{len(judged)}"))
    corrections = sum(bool(one.lesson.correction) for one in replay.arrivals)
    return [*rows, Row("injections of corrections, not judged", str(corrections))]


def main() -> None:
    replay = replayed(Path(sys.argv[1]) if sys.argv[1:] else TRANSCRIPTS)
    for repeat in replay.repeats.values():
        arrival = replay.earliest(repeat)
        print(
            f"repeat, {arrival.moment if arrival else 'MISSED'}: {repeat.lesson.title} | {repeat.call.command[:60]!r}"
        )
    for one in replay.arrivals:
        if one.moment != Moment.BRIEFING and (one.lesson.correction or not one.to_the_point):
            cause = getattr(one.entry, "text", "") or getattr(one.entry, "command", "")
            print(f"doubtful, {one.moment}: {one.lesson.title[:80]} | {cause[:100]!r}")
    print(markdown(_rows(replay)))


if __name__ == "__main__":
    main()
