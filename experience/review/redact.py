"""`redact`: taking a leaked secret out of everything that we wrote."""

import json
import re

from attrs import frozen

from experience import clock, corrections, textfile
from experience.errors import ExperienceError
from experience.lessons import notation
from experience.lessons.lesson import AuditEntry, Lesson
from experience.library import Library
from experience.store import erasure
from gates.redaction.credentials import MASK

SHORTEST = 4
STRUCTURAL = "part of a path, an id or a date, which the store needs and which is never erased"


@frozen
class Erased:
    lessons: list[Lesson]
    """Those that held it. There are none if it was only in a failure that taught nothing, say, or in the log."""
    remains: bool
    """Whether it is also part of something structural."""


def erase(library: Library, secret: str) -> Erased:
    """Erase the text wherever we hold it, in any letter case. It is an error if there was nothing to erase."""
    library.actor.must_be_person()
    if len(secret) < SHORTEST or secret.lower() in MASK:
        raise ExperienceError(f"Give the secret itself, at least {SHORTEST} characters of it.")
    store, spellings = library.store, _spellings(secret)
    with store.writing():
        in_rows = erasure.erase_from_rows(store, spellings)
        lessons = [library.get(number) for number in sorted(in_rows.lessons)]
        for lesson in lessons:
            store.record(lesson, AuditEntry(time=clock.now(), actor=library.actor.name, action="redacted"))
    scrubbed = corrections.scrub(library, secret)
    # With no row to mask, the files may still hold it: a clean-up was cut short, or only the log ever had it.
    if not (in_rows.masked or scrubbed or (not in_rows.structural and erasure.is_in_files(store.home, spellings))):
        where = f"only {STRUCTURAL}" if in_rows.structural else "not in any lesson, nor elsewhere in the store"
        raise ExperienceError(f"That text is {where}. Nothing was erased.")
    erasure.erase_from_files(store, spellings)
    return Erased(lessons, in_rows.structural)


def _spellings(secret: str) -> re.Pattern[str]:
    """A pattern for the secret as typed, as it is escaped, and as the name of a shared file has it."""
    written = sorted({secret, textfile.visible(secret), json.dumps(secret)[1:-1]}, key=len, reverse=True)
    slug = notation.slug(secret)
    in_a_name = [rf"{slug}(?=[a-z0-9-]{{0,80}}\.md)"] if len(slug) >= SHORTEST else []
    return re.compile("|".join((*map(re.escape, written), *in_a_name)), re.IGNORECASE)
