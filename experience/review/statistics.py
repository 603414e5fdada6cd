"""Whether the lessons help. These figures are observed, not an experiment: nobody chose which sessions got one."""

from collections import Counter
from statistics import fmean, median

from attrs import frozen

from experience.lessons.lesson import Status
from experience.library import Library
from experience.store import injections, pruning


@frozen
class Sample:
    count: int
    mean: float | None
    median: float | None

    @classmethod
    def of(cls, times: Counter[int]) -> "Sample":
        values = list(times.elements())
        return cls(len(values), round(fmean(values), 1), median(values)) if values else cls(0, None, None)


@frozen(kw_only=True)
class Statistics:
    lessons: dict[str, int]
    """By status, without the archive."""
    archived: int
    injections: int
    moments: dict[str, int]
    characters: Sample
    """Per injected lesson, with its share of the frame."""
    helped: int
    harmed: int
    """These two count what traces showed and what people said."""
    unused: int
    unjudged: int
    calls_with_lesson: Sample
    calls_without_lesson: Sample
    """From failure to green, for approved lessons' mistakes, in sessions that were or were not given the lesson."""
    stops: int
    after_stops: dict[str, int]
    """How many of the recent ones were followed by each outcome."""
    basis: str = "observed, not an experiment"


def statistics(library: Library, all_projects: bool = False) -> Statistics:
    store, project = library.store, None if all_projects else library.project
    lessons = store.standings(project)
    statuses = [row["status"] for row in lessons if not row["archived"]]
    moments, characters, outcomes, calls = (
        pruning.counts(store, "injections", column, project)
        for column in ("moment", "characters", "outcome", "calls_to_green")
    )
    return Statistics(
        lessons={status.value: statuses.count(status) for status in Status},
        archived=len(lessons) - len(statuses),
        injections=moments.total(),
        moments=dict(sorted(moments.items())),
        characters=Sample.of(characters),
        helped=sum(row["helped"] for row in lessons),
        harmed=sum(row["harmed"] for row in lessons),
        unused=outcomes["unused"],
        unjudged=moments.total() - outcomes.total(),
        stops=moments["stop"],
        after_stops=injections.after_stops(store, project),
        calls_with_lesson=Sample.of(calls),
        calls_without_lesson=Sample.of(injections.calls_without_lesson(store, project)),
    )
