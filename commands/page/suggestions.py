"""An agent's notes on a lesson, each with the decision that would agree to it.

The audit trail keeps a note only as the sentence that `experience.reflection.proposing` wrote. What is read from it
here only fills in a dialog, which shows the person all that would happen.
"""

import re
import shlex
from contextlib import suppress
from urllib.parse import urlencode

from attrs import frozen

from experience.lessons.lesson import Lesson

_UNTESTED = "UNTESTED"
_CITES = " It cites "
_AGREEMENT = re.compile(r" To agree: (merge|stop) (exp-\d+) ?(.*?)\.(?= It says: | It cites )")


@frozen
class Suggestion:
    text: str
    citations: str
    is_untested: bool
    verb: str = ""
    """`merge` or `stop`, where none of a card's usual buttons agrees to it."""
    into: str = ""
    query: str = ""
    """What fills the stop's dialog with the suggested patterns."""


def suggestion_in(note: str, lesson: Lesson) -> Suggestion:
    ours = note.partition(' It says: "')[0]  # The agent's own words follow that.
    found, is_untested = _AGREEMENT.search(f"{ours} It says: "), _UNTESTED in note
    before, mark, cited = note.rpartition(_CITES)
    text, citations = (before, f"{mark}{cited}".strip()) if mark else (note, "")
    if not found or lesson.id not in (found[2], found[3]):
        return Suggestion(text, citations, is_untested)
    verb, named, rest = found.groups()
    patterns: list[str] = []
    with suppress(ValueError):
        patterns = shlex.split(rest) if verb == "stop" else []
    into, query = named if verb == "merge" else "", urlencode({"pattern": patterns}, doseq=True)
    return Suggestion(text.replace(found[0], "", 1), citations, is_untested, verb, into, query)
