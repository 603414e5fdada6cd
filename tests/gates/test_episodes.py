from hypothesis import given, settings
from hypothesis import strategies as st

from gates.episodes.tracker import Tracker
from gates.outcome.judge import judge_outcome
from gates.outcome.parts import AppliedRemedy
from gates.trace import Call, Place, Session, Tool
from tests.gates.story_format import ROOT, entries, judged, stories

FIXED = "! pytest\n  ModuleNotFoundError: No module named 'yaml'\n. 2\n$ uv add pyyaml\n$ pytest"


def tracker():
    return Tracker(Session(host="any", id="a"), ROOT)


def test_an_episode_ends_with_the_call_that_passes():
    following = tracker()
    *earlier, last = entries(FIXED)

    assert [episode for entry in earlier for episode in following.feed(entry)] == []
    (episode,) = following.feed(last)
    assert (episode.failed_call, episode.success, len(episode.between)) == (earlier[0], last, 3)
    assert following.finish() == []


def test_a_later_run_is_told_where_the_open_episode_began():
    following = tracker()
    failure, *_, success = entries(FIXED)

    following.feed(failure._replace(place=Place(offset=700)))
    assert following.oldest_open.offset == 700
    following.feed(success)
    assert following.oldest_open is None


def test_a_subagents_pass_does_not_end_its_parents_failure():
    following = tracker()
    failure, *_, success = entries(FIXED)

    assert following.feed(failure) + following.feed(success._replace(agent="helper")) == []
    assert [episode.success for episode in following.finish()] == [None]


def test_a_loose_pass_gives_way_to_a_closer_one():
    (only,) = judged("! just fmt\n  sh: just: command not found\n$ npm run fmt:docs -- a.md\n$ cargo fmt")

    assert only.draft.steps == ("cargo fmt",)


def test_a_failure_is_given_up_in_the_end_so_that_memory_stays_bounded():
    following = tracker()
    following.feed(entries(FIXED)[0])

    ended = [episode for number in range(200) for episode in following.feed(Call(id=str(number), tool=Tool.READ))]

    assert [(episode.success, len(episode.calls)) for episode in ended] == [(None, 81)]


LINES = sorted({line for story in stories("*.txt") for line in story.text.splitlines() if line})
COMMANDS = [line[2:] for line in LINES if line[:2] in ("$ ", "! ")]
OUTPUTS = [line for line in LINES if line.startswith("  ")]
EDITS = [line for line in LINES if line.startswith("~ ")]
ODD_WORDS = [
    "''",
    "=",
    "-",
    "--",
    "|",
    "&&",
    ";",
    "(",
    ")",
    "`",
    "$",
    "\\",
    "<<E",
    ">",
    "cd",
    "env",
    "-m",
    "A=",
    "⏎",
    "é",
]


@st.composite
def jumbled_sessions(draw):
    """One command, mangled anew for each of a few calls, so that they are linked and compared."""
    words, lines = draw(st.sampled_from(COMMANDS)).split(), []
    for mark in ["!", *draw(st.lists(st.sampled_from(["!", "$", "$$"]), max_size=2)), "$"]:
        at = draw(st.integers(0, len(words)))
        others = st.sampled_from(ODD_WORDS) | st.sampled_from(COMMANDS)
        words = words[:at] + draw(st.lists(others, max_size=2)) + words[at + draw(st.integers(0, 2)) :]
        lines += [f"{mark} {' '.join(words)}", *([draw(st.sampled_from(OUTPUTS))] if mark == "!" else [])]
        lines += draw(st.lists(st.sampled_from(EDITS), max_size=1))
    return "\n".join(lines)


@settings(max_examples=400)
@given(jumbled_sessions())
def test_any_session_can_be_judged(story):
    for each in judged(story):
        draft = each.draft
        assert each.refusals or (draft.title and draft.steps)
        assert each.refusals or judge_outcome(AppliedRemedy(draft.remedy), draft.symptom, entries(story)).reason


def test_a_check_for_continuous_integration_is_a_check_and_installs_nothing():
    (episode,) = judged("! pytest\n  E   AssertionError: 1 != 2\n$ npm run lint:ci\n$ pytest")

    assert "G2" in episode.refusals


def test_a_test_that_is_run_with_the_changes_put_aside_is_what_failed():
    following = tracker()
    following.feed(entries("! git stash && bun test; git stash pop\n  error: Cannot find package 'zod'")[0])

    assert following.problem.command == "bun test"
