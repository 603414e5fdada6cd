"""The figures that recall has to keep, through the real index."""

import pytest

from benchmarks.libraries import made_up, stock
from benchmarks.relevance import SAMPLES, Sample, hits
from experience.diagnosis.explain import explain
from tests.support import SHARED, need


def share(results):
    return sum(results) / len(results)


@pytest.mark.parametrize("folder", SAMPLES, ids=lambda folder: folder.name)
def test_errors_and_tasks_get_their_lesson_and_other_prompts_nothing(library, folder):
    results = hits(library, Sample.read(folder))

    assert share(results["error"]) >= 0.85
    assert share(results["task"]) >= 0.8
    assert share(results["none"]) <= 5 / 60


def test_the_outside_set_meets_its_targets(library):
    need((SHARED / "data/recall").is_dir(), "the outside recall set is not here")

    results = hits(library, Sample.read(SHARED / "data/recall"))

    assert sum(results["error"]) >= 33
    assert sum(results["task"]) >= 26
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
