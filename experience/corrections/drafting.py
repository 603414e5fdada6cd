"""From an exchange to the lesson that a person is asked to approve. Nothing leaves here with a secret in it."""

import json
import math

from experience.corrections.errors import CorrectionError
from experience.lessons.lesson import Correction, Text
from experience.lessons.wording import shortened
from gates.correction.grammar import Stance
from gates.correction.statements import Statement, rules_in
from gates.redaction import redact
from gates.redaction.credentials import MASK

MAX_CHARACTERS = 100_000
"""For each field, and for the context as JSON."""
MAX_NESTING = 32
_LONGEST_TITLE = 200
_LONGEST_OCCASION = 80
_LONGEST_QUOTE = 300
_LONGEST_RULE = 1000


def cleaned(correction: Correction) -> Correction:
    """The correction as it may be stored and written."""
    said = _field("user_input", correction.user_input)
    corrected = _field("corrected_response", correction.corrected_response)
    if not (said.strip() or corrected.strip()):
        raise CorrectionError("A correction needs what the user said, or the corrected answer.")
    context = _context(correction.context, MAX_NESTING)
    _within_limit("The context", json.dumps(context, ensure_ascii=False))
    return Correction(said, _field("agent_response", correction.agent_response), corrected, context)


def text_of(correction: Correction, action: str) -> Text:
    """A correction as a lesson's text. `action` is the mistake, by which recall knows it the next time."""
    said = correction.user_input.strip()
    rule = shortened(correction.corrected_response.strip() or said, _LONGEST_RULE)
    title = _title(" ".join(said.split()), " ".join(rule.split()))
    return Text(
        title=shortened(title, _LONGEST_TITLE),
        steps=(rule,),
        symptom="" if " ".join(said.split()) in title else shortened(said, _LONGEST_QUOTE),
        pitfalls=(shortened(action.strip(), _LONGEST_QUOTE),) if action.strip() else (),
        triggers=tuple(sorted(Statement.of(title).rivals)),
    )


def _title(said: str, rule: str) -> str:
    """The rule as one line, after its occasion if it would say nothing alone, as "it is 8080" does not."""
    if not said or said.startswith(rule.removesuffix("…")) or rules_in(rule, Stance.OBJECTION):
        return rule
    if said.endswith(f" {rule}") and len(said) <= _LONGEST_TITLE:
        return said
    return f"{shortened(said, _LONGEST_OCCASION)} -> {rule}"


def _field(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise CorrectionError(f"{name} must be text, not {type(text).__name__}.")
    return redact(_within_limit(name, text).encode(errors="replace").decode())


def _within_limit(name: str, text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise CorrectionError(f"{name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    return text


def _context(value: object, depth: int, key: str = "") -> object:
    """The context as plain JSON. What JSON cannot hold, such as a date or a path, becomes its text."""
    if depth < 0:
        raise CorrectionError(f"The context is nested more than {MAX_NESTING} deep.")
    if isinstance(value, dict):
        return {_field("A key", str(name)): _context(item, depth - 1, str(name)) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_context(item, depth - 1, key) for item in value]
    is_plain = value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    plain = value if is_plain else _field("The context", str(value))
    # Only its key shows that "hunter2" is a password.
    labelled = json.dumps({redact(key): plain}, ensure_ascii=False)
    return plain if redact(labelled) == labelled else MASK
