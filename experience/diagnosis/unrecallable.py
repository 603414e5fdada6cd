"""The lessons that a text would have matched, had they been recallable here."""

from attrs import evolve

from experience.diagnosis.explain import exclusion, explain
from experience.lessons.lesson import Lesson, Status
from experience.library import Library
from experience.store.search import search

_CONSIDERED = 30


def matching(library: Library, text: str, host: str | None) -> list[Lesson]:
    """The lessons that the text would recall, were they approved and in scope.

    Search narrows them down. Recall itself then judges them, in an empty store where they are all approved.
    """
    found = (library.get(number) for number in search(library.store.db, text, limit=_CONSIDERED))
    withheld = [lesson for lesson in found if exclusion(library, lesson, host)]
    trial = library.rehearsal(empty=True)
    for lesson in withheld:
        anywhere = evolve(lesson, project=None, platform=None, host=None, rule_in=())
        trial.store.add(evolve(anywhere, status=Status.VERIFIED, archived=False))
    verdict = explain(trial, text)
    return [library.get(finding.id) for finding in verdict.chosen + verdict.dropped]
