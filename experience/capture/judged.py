"""What the gates make of an episode: redacted, free of the transcript, and ready to be stored."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from experience import clock
from experience.intake import Proposal
from experience.lessons.lesson import Evidence, Lesson, Origin, Text
from experience.projects import Project
from experience.settings import Settings
from gates.digest import digest_of
from gates.episodes.tracker import Episode
from gates.fingerprint import Fingerprint
from gates.trace import UNIQUE_ID_LENGTH
from gates.verdict import Verdict


class Finding(NamedTuple):
    key: str
    path: str
    host: str
    session: str
    """Once it is stored, the root session."""
    project: str
    folder: str
    platform: str | None
    time: float
    fail_call: str
    pass_call: str | None
    calls: int
    title: str
    symptom: str
    steps: tuple[str, ...]
    pitfalls: tuple[str, ...]
    fingerprint: Fingerprint | None
    host_only: bool
    verdicts: tuple[Verdict, ...]
    outcome: str = ""
    """`created`, `merged`, `refused` or `deferred`."""
    lesson: str | None = None

    @property
    def failed_gates(self) -> list[str]:
        return [verdict.gate for verdict in self.verdicts if not verdict.ok]

    @property
    def proposal(self) -> Proposal:
        return Proposal(
            text=Text(self.title, self.steps, self.symptom, self.pitfalls),
            origin=Origin.AUTO,
            project=Project(self.folder, self.project) if self.project else None,
            platform=self.platform,
            host=self.host if self.host_only else None,
            fingerprint=self.fingerprint,
        )

    @property
    def evidence(self) -> Evidence:
        return Evidence(
            session=self.session,
            call=self.fail_call,
            time=clock.at(self.time),
            host=self.host,
            project=self.project or None,
            calls=self.calls,
            steps=self.steps,
            verdicts=self.verdicts,
        )

    def decided(self, outcome: str, lesson: Lesson | None, verdicts: Iterable[Verdict]) -> "Finding":
        """With the store's answer. Once that is final, the advice is the lesson's to keep, or nobody's."""
        by_gate = {verdict.gate: verdict for verdict in (*self.verdicts, *verdicts)}
        finding = self._replace(outcome=outcome, lesson=lesson.id if lesson else None, verdicts=tuple(by_gate.values()))
        return finding if outcome == "deferred" else finding._replace(steps=(), pitfalls=(), fingerprint=None)

    def settles(self, *, resolved: bool, again: bool) -> bool:
        """A failure is judged again only when its pass has turned up since, or when a person asks for that."""
        if again and self.outcome == "refused":
            return False
        return self.pass_call is not None or not resolved

    def no_longer_deferred(self) -> "Finding":
        waited = (one if one.ok else Verdict(one.gate, True, "it waited for dailyLimit") for one in self.verdicts)
        return self._replace(verdicts=tuple(waited))


def examine(episode: Episode, path: str, project: Project, settings: Settings) -> Finding:
    # Most turns have no episode, and their stop hook need not load the rules.
    from gates.draft.distil import distil
    from gates.rules import Limits, judge

    draft = distil(episode)
    return Finding(
        key=key_of(episode),
        path=path,
        host=episode.session.host,
        session=episode.session.id,
        project=project.key,
        folder=project.keys[-1] if project.keys else "",
        platform=episode.session.platform,
        time=episode.failure.time or episode.session.started or time.time(),
        fail_call=episode.failure.id,
        pass_call=episode.success.id if episode.success else None,
        calls=len(episode.calls) - 1,
        title=draft.title,
        symptom=draft.symptom,
        steps=tuple(draft.steps),
        pitfalls=tuple(draft.pitfalls),
        fingerprint=draft.fingerprint,
        host_only=draft.host_only,
        verdicts=judge(episode, draft, Limits(settings.max_calls, settings.max_record_chars)),
    )


def key_of(episode: Episode) -> str:
    """Forks and copies keep a call's id. A short one tells little, so the call's circumstances must agree too."""
    call = episode.failure
    circumstances = f"{call.time} {episode.session.folder} {call.command} {call.output[:200]}"
    identity = call.id if len(call.id) >= UNIQUE_ID_LENGTH else f"{call.id} {circumstances}"
    return digest_of(f"{episode.session.host} {identity}".encode(), digits=24)
