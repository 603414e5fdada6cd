"""Whether the lessons help. These figures are observed, not an experiment: nobody chose which sessions got one."""

from statistics import fmean, median

from attrs import frozen

from experience.lessons.lesson import Status
from experience.library import Library
from experience.store import injections


@frozen
class Sample:
    count: int
    mean: float | None
    median: float | None

    @classmethod
    def of(cls, values: list[int]) -> "Sample":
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
    basis: str = "observed, not an experiment"


def statistics(library: Library, all_projects: bool = False) -> Statistics:
    store, project = library.store, None if all_projects else library.project
    lessons, given = store.standings(project), injections.given(store, project)
    statuses = [row["status"] for row in lessons if not row["archived"]]
    moments, outcomes = [row["moment"] for row in given], [row["outcome"] for row in given]
    return Statistics(
        lessons={status.value: statuses.count(status) for status in Status},
        archived=len(lessons) - len(statuses),
        injections=len(given),
        moments={moment: moments.count(moment) for moment in sorted(set(moments))},
        characters=Sample.of([row["characters"] for row in given]),
        helped=sum(row["helped"] for row in lessons),
        harmed=sum(row["harmed"] for row in lessons),
        unused=outcomes.count("unused"),
        unjudged=outcomes.count(None),
        calls_with_lesson=Sample.of([row["calls_to_green"] for row in given if row["calls_to_green"] is not None]),
        calls_without_lesson=Sample.of(injections.calls_without_lesson(store, project)),
    )
