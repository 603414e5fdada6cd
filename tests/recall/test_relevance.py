"""The figures that recall has to keep, through the real index."""

from statistics import mean

from benchmarks.libraries import made_up, stock
from benchmarks.relevance import SAMPLES, Sample, hits
from experience.diagnosis.explain import explain
from tests.support import SHARED, need


def test_errors_and_tasks_get_their_lesson_and_other_prompts_nothing(library):
    results = [hits(library, Sample.read(folder)) for folder in SAMPLES]

    def share(kind):
        return mean(hit for result in results for hit in result[kind])

    assert share("error") >= 0.94
    assert share("task") >= 0.82
    assert share("none") <= 0.04


def test_the_outside_set_meets_its_targets(library):
    need((SHARED / "data/recall").is_dir(), "the outside recall set is not here")

    results = hits(library, Sample.read(SHARED / "data/recall"))

    assert sum(results["error"]) >= 33
    assert sum(results["task"]) >= 23
    assert sum(results["none"]) <= 3


def test_a_score_is_the_same_alone_among_fifty_and_in_a_crowd(library):
    sample = Sample.read(SAMPLES[1])
    prompts = [prompt for prompt in sample.prompts if prompt.kind in ("error", "task")][::4]
    fifty, crowd = library.rehearsal(), library.rehearsal()
    stock(fifty, sample.lessons.values())
    stock(crowd, [*sample.lessons.values(), *made_up(1000)])

    for prompt in prompts:
        alone = library.rehearsal()
        stock(alone, [sample.lessons[name] for name in prompt.relevant])
        for expected in explain(alone, prompt.text).chosen:
            for larger in (fifty, crowd):
                assert {one.title: one.score for one in explain(larger, prompt.text).chosen}[
                    expected.title
                ] == expected.score
