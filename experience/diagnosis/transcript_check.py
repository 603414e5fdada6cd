"""What the host's own transcript shows of a turn: its prompt, and which of our texts reached the model."""

from attrs import frozen

from experience.diagnosis.explain import Turn
from experience.errors import ExperienceError
from experience.transcripts import open_trace, size_and_time
from gates.trace import Call, Event, Happening, Message, Speaker

_TAIL_BYTES = 32 << 20
_SAME_MOMENT = 60
"""Seconds between a prompt's record and our hook's run for it."""


@frozen
class RecordedTurn:
    prompt: str = ""
    injected: str = ""
    answered: bool = False
    """Whether the model has replied since, so that all it was sent for this turn has been written down."""
    problem: str = ""


def of(turn: Turn) -> RecordedTurn:
    if not size_and_time(turn.transcript)[1]:
        return RecordedTurn(problem="the host keeps no transcript of this turn that we can find")
    try:
        return _read(turn.transcript, turn.time.timestamp())
    except (ExperienceError, OSError) as error:
        return RecordedTurn(problem=f"its transcript cannot be read: {error}")


def _read(path: str, time: float) -> RecordedTurn:
    prompt, distance, injected, answered = "", float(_SAME_MOMENT), [], False
    for entry in open_trace(path, max(0, size_and_time(path)[0] - _TAIL_BYTES)):
        if isinstance(entry, Event) and entry.kind is Happening.INJECTION:
            injected.append(entry.detail)
        elif isinstance(entry, Message) and entry.speaker is Speaker.PERSON:
            if abs(entry.time - time) <= distance:
                prompt, distance, answered = entry.text, abs(entry.time - time), False
        elif isinstance(entry, Message | Call):
            answered = bool(prompt)
    return RecordedTurn(prompt, "\n".join(injected), answered)
