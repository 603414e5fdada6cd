from experience import capture
from tests.acts import NO_YAML, given, missing_module
from tests.builders import answered, asked, failed, injected, ran, story


def test_stats_count_what_was_given_and_how_it_went(library, data, run):
    library.approve(missing_module(by="cat README.md").lesson)
    missing_module("lxml")
    text = given(NO_YAML, session="next")
    steps = (failed("pytest", NO_YAML), ran("uv run pytest", "3 passed"), answered("Green."))
    capture.after_turn(library, str(story(asked(NO_YAML), injected(text), *steps, session="next").write()))

    stats = data("stats")

    assert (stats["lessons"]["verified"], stats["lessons"]["candidate"]) == (1, 1)
    assert (stats["injections"], stats["characters"]["mean"], stats["helped"]) == (1, len(text), 1)
    assert stats["calls_with_lesson"] == {"count": 1, "mean": 1, "median": 1}
    assert stats["calls_without_lesson"] == {"count": 1, "mean": 2, "median": 2}
    assert "Observed, not an experiment" in run("stats").out
