"""`redact`: taking a leaked secret out of everything that we wrote."""

from experience import clock, corrections
from experience.errors import ExperienceError
from experience.lessons.ids import id_of
from experience.lessons.lesson import AuditEntry
from experience.library import Id, Library
from experience.store import erasure
from gates.redaction.credentials import MASK

SHORTEST = 4


def erase(library: Library, lesson_id: Id, secret: str) -> list[str]:
    """Returns the lessons that held it. A secret left in one lesson would still be in the file, so all are searched."""
    library.actor.must_be_person()
    if len(secret) < SHORTEST or secret in MASK:
        raise ExperienceError(f"Give the secret itself, at least {SHORTEST} characters of it.")
    store = library.store
    with store.writing():
        named = library.get(lesson_id)
        numbers = sorted(erasure.erase_from_rows(store, secret))
        # One that was redacted before may be redacted again, to finish a clean-up of the files that was cut short.
        if named.number not in numbers and all(change.action != "redacted" for change in store.history(named)):
            hint = f" It is in exp-{numbers[0]}." if numbers else " Letter case counts."
            raise ExperienceError(f"That text is not in {named.id} or its history.{hint}")
        for number in numbers:
            store.record(store.get(number), AuditEntry(time=clock.now(), actor=library.actor.name, action="redacted"))
    corrections.scrub(library, secret)
    erasure.erase_from_files(store, secret)
    return [id_of(number) for number in numbers or [named.number]]
