"""What a call cost, which finding comes first, and whether it is growing."""

import json

import pytest

from tests.builders import answered, asked, failed, ran, story
from tests.experience.analysis.stories import faults, query, session

DAY = 86400
WORK = ran("make")


def missing(program):
    return failed(program, f"sh: {program}: not found", code=127)


def rewritten(path, change):
    records = [json.loads(line) for line in path.read_text().splitlines()]
    path.write_text("".join(json.dumps(new) + "\n" for record in records for new in change(record)))


def with_usage(path, tokens, reply=None):
    def change(record):
        if record["type"] == "assistant":
            usage = {"input_tokens": 1, "cache_read_input_tokens": tokens - 11, "output_tokens": 10}
            record["message"] |= {"id": reply or record["uuid"], "usage": usage}
        return [record]

    rewritten(path, change)


def test_the_calls_of_one_reply_share_its_tokens():
    with_usage(session(WORK, WORK), 1000), with_usage(session(WORK, WORK, id="b"), 1000, reply="one")
    assert query("SELECT session, tokens FROM calls ORDER BY 1") == [("a", 1000)] * 2 + [("b", 500)] * 2


def test_a_count_that_codex_writes_twice_is_one_reply():
    totals = iter((100, 200))

    def change(record):
        if not record["payload"].get("type", "").endswith("call_output"):
            return [record]
        info = {"total_token_usage": {"total_tokens": next(totals)}, "last_token_usage": {"total_tokens": 100}}
        return [record, *[{"type": "event_msg", "payload": {"type": "token_count", "info": info}}] * 2]

    rewritten(story(WORK, WORK, host="codex").write(), change)
    assert query("SELECT sum(tokens) FROM replies") == query("SELECT sum(tokens) FROM calls") == [(200,)]


@pytest.mark.parametrize("usage", [None, "many", {"input_tokens": "7"}, {"input_tokens": 2**70}, {"input_tokens": -5}])
def test_tokens_that_make_no_sense_are_unknown(usage):
    rewritten(session(WORK), lambda record: [record | {"message": record["message"] | {"usage": usage}}])
    assert query("SELECT tokens FROM calls") == [(None,)]


def test_a_call_takes_the_time_up_to_the_next_but_not_that_of_a_person_who_was_away():
    times = iter(("00:00", "00:20", "59:00"))

    def change(record):
        is_call = record["type"] == "assistant" and record["message"]["content"][0]["type"] == "tool_use"
        return [record | {"timestamp": f"2026-01-01T10:{next(times)}Z"} if is_call else record]

    rewritten(session(asked("Build it"), WORK, WORK, WORK, answered("Done.")), change)
    assert query("SELECT seconds FROM calls ORDER BY step") == [(20,), (None,), (None,)]


def test_fewer_calls_come_first_if_they_took_far_more_tokens():
    for id in "ab":
        with_usage(session(*[missing("jq")] * 3, WORK, id=id), 1000)
        with_usage(session(*[missing("rg")] * 2, WORK, id=id * 2), 100_000)
    first, *_, last = faults()
    assert (first.title, first.tokens, last.tokens) == ("`rg` is not on the PATH", 400_000, 6000)


def test_a_known_remedy_comes_before_one_that_is_still_to_be_found():
    for id in "abc":
        session(*[failed("make", "error: the signing agent refused the key")] * 3, *[missing("jq")] * 2, WORK, id=id)
    assert [finding.calls_wasted for finding in faults()] == [6, 9]


@pytest.mark.parametrize(
    ("failures", "calls", "trend"),
    [
        ("000000111111", "555555555555", "growing (0, then 200 in 1,000 calls)"),
        ("111111000000", "555555555555", "shrinking (200, then 0 in 1,000 calls)"),
        ("111111333333", "333333999999", "steady (330, then 330 in 1,000 calls)"),
        ("100000900000", "999999999999", "None"),
        ("0011", "5555", "None"),
    ],
)
def test_a_trend_is_a_rate_and_takes_several_sessions(failures, calls, trend):
    for day, (bad, every) in enumerate(zip(map(int, failures), map(int, calls), strict=True)):
        session(*[missing("jq")] * bad, *[WORK] * (every - bad), id=f"s{day}", start=1.7e9 + day * DAY)
    assert str(faults()[0].trend) == trend


def test_sessions_of_another_host_or_of_a_single_day_make_no_trend():
    for number in range(6):
        session(missing("jq"), id=f"a{number}", start=1.7e9 + number)
        session(WORK, id=f"b{number}", start=1.7e9 + DAY * (number + 1), host="codex")
    assert faults()[0].trend is None
