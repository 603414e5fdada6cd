"""Putting an episode through the gates. The result is redacted, free of the transcript, and ready to be stored."""

import time

from experience.intake import Proposal
from experience.lessons.lesson import Origin, Text
from experience.projects import Project
from experience.settings import Settings
from experience.store import project_names
from experience.store.episodes import JudgedEpisode
from experience.store.lessons import Store
from gates.digest import digest_of
from gates.episodes.tracker import Episode
from gates.trace import UNIQUE_ID_LENGTH


def examine(episode: Episode, path: str, project: Project, settings: Settings) -> JudgedEpisode:
    # Most turns have no episode, and their stop hook need not load the rules.
    from gates.draft.distil import distil
    from gates.rules import judge
    from gates.rules.g6_budget import Limits

    draft = distil(episode)
    return JudgedEpisode(
        key=key_of(episode),
        path=path,
        host=episode.session.host,
        session=episode.session.id,
        project=project.key,
        folder=project.root,
        platform=episode.session.platform,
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
        verdicts=judge(episode, draft, Limits(settings.max_calls, settings.max_record_chars)),
    )


def key_of(episode: Episode) -> str:
    """Forks and copies keep a call's id. A short one tells little, so the call's circumstances must agree too."""
    call = episode.failed_call
    circumstances = f"{call.time} {episode.session.folder} {call.command} {call.output[:200]}"
    identity = call.id if len(call.id) >= UNIQUE_ID_LENGTH else f"{call.id} {circumstances}"
    return digest_of(f"{episode.session.host} {identity}".encode(), digits=24)


def proposal_of(store: Store, judged: JudgedEpisode) -> Proposal:
    return Proposal(
        text=Text(judged.title, judged.steps, judged.symptom, judged.pitfalls),
        origin=Origin.AUTO,
        project=project_names.named(store.db, judged.project) if judged.project else None,
        platform=judged.platform,
        host=judged.host if judged.host_only else None,
        fingerprint=judged.fingerprint,
    )
