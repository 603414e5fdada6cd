"""The replies that our JavaScript plugins take."""

from commands.hosts.events import Answer, Payload
from experience.hosts import DENIAL_PREFIX


def write(payload: Payload, answer: Answer) -> Payload | None:
    """These hosts record a denial like any tool's error, so ours carries a prefix."""
    denial = answer.denial and DENIAL_PREFIX + answer.denial
    parts = {"context": answer.context, "notice": answer.notice, "reply": answer.reply, "denial": denial}
    return {key: text for key, text in parts.items() if text} or None
