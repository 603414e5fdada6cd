"""G1, origin: the lesson comes from the agent's work, and not from our own text or commands."""

import re

from gates import OUR_TAG
from gates.draft.distil import Draft
from gates.episodes.tracker import Episode
from gates.shell.runs import mentions


def why_our_own(episode: Episode, draft: Draft) -> str:
    fix = draft.fix
    if f"{OUR_TAG}>" in episode.failed_call.command or re.search(r"\[exp-\d+\]", episode.symptom):
        return "it is our own injected text"
    if fix is None:
        return ""
    if "experience" in (fix.failed.program, fix.passed.program):
        return "it is one of our own commands"
    advice = [draft.steps[:-1] or draft.steps, [target.name for target in draft.fingerprint.targets]]
    about = (draft.symptom[:60], fix.passed.program)
    for text in episode.injected:
        if any(words and all(mentions(text, word) for word in words) for words in advice) and any(
            mentions(text, word) for word in about
        ):
            return "the fix followed a lesson that had been injected"
    return ""
