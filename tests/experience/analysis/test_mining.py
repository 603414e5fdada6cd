from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience.analysis.mining.clusters import cluster_sessions
from experience.analysis.mining.model import ProcessModel, check_conformance, discover_process_model
from experience.analysis.mining.patterns import find_frequent_patterns
from experience.analysis.mining.sequence import ToolSequence
from experience.errors import ExperienceError

TEXTS = st.lists(st.text("abcd", max_size=7), max_size=7)


def sequences(*texts):
    return [ToolSequence(f"s{number}", tuple(text)) for number, text in enumerate(texts)]


@given(TEXTS, st.integers(1, 3), st.integers(1, 4))
def test_prefixspan_agrees_with_brute_force(texts, least, longest):
    held = [{part for size in range(1, longest + 1) for part in combinations(text, size)} for text in texts]
    expected = {part: count for part, count in Counter(p for parts in held for p in parts).items() if count >= least}

    found = find_frequent_patterns(sequences(*texts), least, 1, longest, limit=None)

    assert {pattern.activities: pattern.support for pattern in found} == expected
    assert [pattern.support for pattern in found] == sorted(expected.values(), reverse=True)


def test_the_best_patterns_are_found_without_listing_billions():
    found = find_frequent_patterns(sequences(*["abcdefghij" * 30] * 3), min_length=10, max_length=12, limit=5)
    assert [pattern.support for pattern in found] == [3] * 5


def test_the_model_counts_what_follows_what():
    model = discover_process_model(sequences("ab", "ab", "ac", "ab"))
    assert {step.target: step.probability for step in model.transitions if step.source == "a"} == {"b": 0.75, "c": 0.25}
    assert ProcessModel.from_json(model.to_json()) == model


def test_a_session_that_strays_is_named_with_its_steps():
    stray, keeper = check_conformance(sequences("abc", "ac"), discover_process_model(sequences("abc")))
    assert (keeper.conforms, keeper.fitness) == (True, 1)
    assert (stray.session, stray.fitness) == ("s1", 0.6667)
    assert [(step.source, step.target) for step in stray.deviations] == [("a", "c")]


def test_a_name_cannot_break_out_of_the_graph():
    graph = discover_process_model([ToolSequence("s", ('x"]\nclick n0 <b>',))]).mermaid
    assert len(graph.splitlines()) == 6
    assert "<b>" not in graph


@pytest.mark.parametrize("text", ["", "[]", "{}", "null", '{"transitions": [{"source": "a"}]}'])
def test_a_broken_model_is_refused(text):
    with pytest.raises(ExperienceError, match="no process model"):
        ProcessModel.from_json(text)


def test_readers_and_editors_fall_into_two_described_clusters():
    readers, editors = cluster_sessions(sequences("rrrg", "eeb", "rrgg", "ebeb", "rrrr"), 2)
    assert (readers.sessions, editors.sessions) == (("s0", "s2", "s4"), ("s1", "s3"))
    assert readers.description.startswith("Mostly r (75%), g (25%)")


@given(TEXTS, st.integers(1, 5))
def test_clusters_hold_each_session_once_whatever_the_order(texts, count):
    given = sequences(*texts)
    found = cluster_sessions(given, count)
    assert found == cluster_sessions(reversed(given), count)
    assert sorted(name for cluster in found for name in cluster.sessions) == [s.session for s in given if s.activities]


def test_a_model_of_one_level_does_not_judge_another():
    model = discover_process_model([ToolSequence("s", ("git add",), level="command")])
    with pytest.raises(ExperienceError, match="command level"):
        check_conformance(sequences("a"), model)


def test_a_search_that_would_not_end_is_refused(monkeypatch):
    monkeypatch.setattr("experience.analysis.mining.patterns.MOST_WORK", 10_000)
    with pytest.raises(ExperienceError, match="too many patterns"):
        find_frequent_patterns(sequences(*["abcdefghij" * 9] * 3, "abcdefghij" * 4), 2, 50, 50)


def test_one_odd_session_does_not_take_a_cluster_from_the_many():
    found = cluster_sessions(sequences(*["rrrb"] * 5, *["eeeb"] * 5, "z"), 2)
    assert sorted(len(cluster.sessions) for cluster in found) == [5, 6]
