"""From a request in a transcript to the turn that is stored: redacted, and with no word of the prompt."""

from typing import NamedTuple

from experience.capture.judging import key_of
from gates.digest import digest_of
from gates.recipes.commands import GAP, digests_of
from gates.recipes.turns import EndedTurn, TurnRecord, Typed, Work
from gates.redaction import redact
from gates.redaction.credentials import MASK
from gates.trace import Call, Session, Tool
from recall.match.triggers import request_words

_PROMPT_READ = 1000


class AskedTurn(NamedTuple):
    turn: TurnRecord
    words: dict[str, str]
    """The request's words by their digests. They are stored only as part of a recipe."""
    typed: Typed
    """The same goes for the arguments of its commands."""


def asked_turn(request: EndedTurn, session: Session) -> AskedTurn:
    prompt, work = request.prompt, request.work
    words = digested(redact(prompt.text[:_PROMPT_READ]).replace(MASK, " "))
    time = prompt.time or session.started
    first = request.first_call or Call("", Tool.OTHER, command=" ".join(words), time=time)
    files, commands, checks = map(_without_secrets, (work.files, work.commands, work.checks))
    clean = Work(files, commands, checks, work.is_green)
    typed = {name: _with_gaps_for_secrets(request.typed[name]) for name in (*commands, *checks)}
    arguments = {name: digests_of(line) for name, line in typed.items()}
    key = key_of(first, session)
    turn = TurnRecord(key, session.id, first.id, time, tuple(words), clean, arguments, request.calls, session.host)
    return AskedTurn(turn, words, typed)


def digested(request: str) -> dict[str, str]:
    """The words of a request, each under a digest that is so short that countless words have it."""
    return {digest_of(term.encode(), digits=5): word for term, word in request_words(request).items()}


def _with_gaps_for_secrets(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word.replace(MASK, GAP) for word in redact(" ".join(words)).split())


def _without_secrets(names: tuple[str, ...]) -> tuple[str, ...]:
    """The names that hold no secret. One that would be masked is of no use in a recipe."""
    together = "\n".join(names)
    is_clean = not names or redact(together) == together
    return tuple(name for name in names if name.isprintable() and (is_clean or redact(name) == name))
