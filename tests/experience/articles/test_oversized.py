import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience.articles import oversized, sources
from experience.transcripts import lines
from gates import redaction
from gates.trace import Call, Message, Result
from tests.builders import HOSTS, asked, failed, ran, story
from tests.experience.articles.scripted import EDIT, FAILURE, PASS

KEY = "ghp_" + "Zq8" * 12
LOG = "".join(f'{number} "读取" C:\\ 🙂 {KEY}\n' for number in range(6000)) + "the end"


@pytest.fixture(autouse=True, scope="module")
def _small_limits():
    with pytest.MonkeyPatch.context() as patch:
        for module in (oversized, lines):
            patch.setattr(module, "MAX_LINE_BYTES", 100_000)
        patch.setattr(oversized, "LONGEST_WHOLE", 500)
        patch.setattr(oversized, "_PIECE", 300)
        patch.setattr(redaction, "_BLOCK", 20_000)
        yield


@pytest.mark.parametrize("host", HOSTS)
def test_an_event_past_the_readers_limit_is_split_and_nothing_is_lost(host):
    path = story(failed("make", LOG), host=host).write()

    *earlier, last = calls = [entry for entry in sources.SourceReading(path) if isinstance(entry, Call)]

    assert LOG in "".join(call.output for call in calls)
    assert {call.result for call in earlier} == {Result.UNKNOWN}
    assert last.result is Result.FAILED


def test_a_logs_huge_line_reaches_the_workers_whole_and_redacted(prepare, tmp_path):
    line = LOG.replace("\n", " ").replace("C:\\", "")
    (tmp_path / "a.log").write_text(line, "utf-8")

    assert "".join(piece["text"] for piece in prepare(tmp_path / "a.log").pieces) == line.replace(KEY, "<secret>")


def test_a_huge_event_can_speak_against_a_fix(refusal):
    assert "fails again" in refusal(story(FAILURE, EDIT, PASS, failed("pytest", f"{LOG}\n{FAILURE.output}")))


def test_a_huge_event_that_is_hidden_stays_hidden(prepare):
    path = story(asked("Visible")).write()
    thought = {
        "type": "assistant",
        "message": {"role": "assistant", "content": [{"type": "thinking", "thinking": LOG}]},
    }
    path.write_text(path.read_text() + json.dumps(thought) + "\n")

    assert prepare(path).text == "Visible"


def test_a_line_that_cannot_be_split_is_not_passed_over(refusal):
    path = story(FAILURE, EDIT, PASS, ran("ls")).write()
    path.write_text(path.read_text() + json.dumps({"rows": ["a"] * 100_000}) + "\n")

    assert "cannot be split" in refusal(path)


@given(st.lists(st.sampled_from('a"\\\né汉🙂 '), min_size=1, max_size=5), st.booleans())
def test_no_character_is_cut_in_two(tmp_path_factory, characters, escaped):
    text, path = "".join(characters) * 700, tmp_path_factory.mktemp("huge") / "a.jsonl"
    path.write_text(json.dumps({"role": "user", "content": text}, ensure_ascii=escaped) + "\n", "utf-8")

    assert "".join(entry.text for entry in sources.SourceReading(path) if isinstance(entry, Message)) == text
