"""Putting an episode through the gates. The result is redacted, free of the transcript, and ready to be stored."""

import time

from experience.intake import Proposal
from experience.lessons.lesson import Origin, Stop, Text
from experience.projects import Project
from experience.settings import Settings
from experience.store import project_names
from experience.store.episodes import JudgedEpisode
from experience.store.failures import FailedCall
from experience.store.lessons import Store
from gates.digest import digest_of
from gates.episodes.tracker import Episode
from gates.problems.problem import Problem
from gates.redaction import redact
from gates.shell.shape import shape_of
from gates.trace import UNIQUE_ID_LENGTH, Call, Session


def examine(episode: Episode, path: str, project: Project, settings: Settings) -> JudgedEpisode:
    # Most turns have no episode, and their stop hook need not load the rules.
    from gates.rules import Limits, assess

    draft, verdicts = assess(episode, Limits(settings.max_calls, settings.max_record_chars))
    known = episode.problem.known
    return JudgedEpisode(
        key=key_of(episode.failed_call, episode.session),
        path=path,
        host=episode.session.host,
        session=episode.session.id,
        project=project.key,
        folder=project.root,
        platform=None if known and known.any_platform else episode.session.platform,
        time=episode.failed_call.time or episode.session.started or time.time(),
        fail_call=episode.failed_call.id,
        pass_call=episode.success.id if episode.success else None,
        calls=len(episode.calls) - 1,
        title=draft.title,
        symptom=draft.symptom,
        steps=tuple(draft.steps),
        pitfalls=tuple(draft.pitfalls),
        fingerprint=draft.fingerprint,
        host_only=draft.host_only,
        verdicts=verdicts,
        command=_shape(episode.problem),
        remedy=draft.remedy,
    )


def failed_call(problem: Problem, session: Session, path: str, project: Project) -> FailedCall:
    """The redacted record of a failure. A slip or an ordinary bug is only counted, so it has no text."""
    from gates.draft.cleaning import Cleaner
    from gates.draft.statement import statement_of, symptom_of

    call, clean = problem.failure.call, Cleaner(project.root, problem.failure.suspects[:1])
    return FailedCall(
        key=key_of(call, session),
        host=session.host,
        session=session.id,
        call=call.id,
        path=path,
        project=project.key,
        platform=session.platform,
        time=call.time or session.started or time.time(),
        problem=problem.digest,
        kind=problem.kind,
        statement=statement_of(problem, clean) if problem.may_last else "",
        symptom="" if problem.is_bug else symptom_of(problem, clean),
        command=_shape(problem),
        lasts=problem.lasts,
        is_gone=problem.is_typed and problem.failure.unusable and not problem.name.startswith("-"),
    )


def _shape(problem: Problem) -> str:
    return redact(shape_of(problem.run)) if problem.run else ""


def key_of(call: Call, session: Session) -> str:
    """A key that the call has in every fork and copy of its session.

    Forks and copies keep a call's id. A short one tells little, so the call's circumstances must agree too.
    """
    circumstances = f"{call.time} {session.folder} {call.command} {call.output[:200]}"
    identity = call.id if len(call.id) >= UNIQUE_ID_LENGTH else f"{call.id} {circumstances}"
    return digest_of(f"{session.host} {identity}".encode(), digits=24)


def proposal_of(store: Store, judged: JudgedEpisode) -> Proposal:
    return Proposal(
        text=Text(judged.title, judged.steps, judged.symptom, judged.pitfalls),
        origin=Origin.AUTO,
        project=project_names.named(store.db, judged.project) if judged.project else None,
        platform=judged.platform,
        host=judged.host if judged.host_only else None,
        fingerprint=judged.fingerprint,
        stop=Stop(judged.remedy.stops) if judged.remedy and judged.remedy.stops else None,
        held=judged.remedy.doubt if judged.remedy else "",
    )
