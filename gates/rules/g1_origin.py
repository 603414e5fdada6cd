"""G1, origin: the lesson comes from the agent's work, and not from our own text or commands."""

from gates import OUR_TAG
from gates.draft.distil import Draft
from gates.draft.paring import GAP
from gates.episodes.tracker import Episode
from gates.shell.runs import mentions


def why_our_own(episode: Episode, draft: Draft) -> str:
    fix = draft.fix
    if f"{OUR_TAG}>" in episode.failed_call.command:
        return "it is our own injected text"
    if any(run.program == "experience" for run in episode.runs):
        return "it is one of our own commands"
    if fix is None:
        return ""
    point = draft.remedy and (draft.remedy.lead.new or draft.remedy.command).removesuffix(f" {GAP}")
    about = (draft.symptom[:60], fix.passed.program)
    was_told = any(
        mentions(text, point or "") and any(mentions(text, word) for word in about) for text in episode.injected
    )
    return "the fix followed a lesson that had been injected" if was_told else ""
