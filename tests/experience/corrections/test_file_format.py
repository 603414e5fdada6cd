from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience.corrections import file_format
from experience.corrections.file_format import Line, Unreadable
from experience.lessons.lesson import Correction

NOON = datetime.fromisoformat("2026-03-18 15:30:00")
FIELDS = "用户纠正: wrong port | 代理回应: it is 80 | 纠正后: it is 8080"
CLEAN = Line(NOON, Correction("wrong port", "it is 80", "it is 8080"))

PIECES = [
    " | 代理回应: ",
    " | 纠正后: ",
    "[上下文: ",
    "]",
    "用户纠正:",
    "\n",
    "\r\n",
    "&#10;",
    "&",
    "\\n",
    " ",
    "\u2028",
    "|",
]
fields = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=6).map("".join)
contexts = st.recursive(
    st.none() | st.booleans() | st.integers() | fields,
    lambda inner: st.lists(inner) | st.dictionaries(fields, inner),
    max_leaves=4,
)


def read(text):
    return list(file_format.read(text))


def test_a_line_is_written_as_other_tools_expect():
    line = Line(NOON, Correction("端口错了", "a | b", "8080", {"skill": "部署"}))

    assert file_format.write(line) == (
        '- 2026-03-18 15:30:00 用户纠正: 端口错了 | 代理回应: a | b | 纠正后: 8080 [上下文: {"skill": "部署"}]'
    )


@given(fields.filter(str.strip), fields, fields, contexts)
def test_any_correction_is_one_line_and_reads_back_the_same(said, response, corrected, context):
    line = Line(NOON, Correction(said, response, corrected, context))

    written = file_format.write(line)

    assert len(written.splitlines()) == 1
    assert read(written + "\n") == [line]


@given(st.lists(st.sampled_from([*PIECES, "- 2026-03-18 ", "{", "\0", "99:99"]) | st.text(max_size=4)).map("".join))
def test_reading_never_fails_and_reports_only_lines_that_exist(text):
    numbers = [found.number for found in read(text) if isinstance(found, Unreadable)]

    assert numbers == sorted(set(numbers))
    assert all(number <= len(text.splitlines()) for number in numbers)


@pytest.mark.parametrize(
    "start",
    [
        "- 2026\u201103\u201118 15:30:00",
        "- **2026-03-18 15:30:00**",
        "* [2026/3/18 15:30]",
        "\ufeff- 2026-03-18T15:30:00.123",
        "- ２０２６－０３－１８ 15：30：00",
        "- 2026年3月18日 15时30分",
        "1. 18.03.2026 15:30:00",
        "- 03/18/2026 3:30 PM",
        "  - Mar 18, 2026 15:30:00",
        "18 MARCH 2026 15:30",
        "- 20260318 15:30:00",
    ],
)
def test_every_spelling_of_a_time_gives_the_same_correction(start):
    assert read(f"{start} {FIELDS}") == [CLEAN]


@pytest.mark.parametrize("stamp", ["2026-03-18T07:30:00Z", "2026-03-18 15:30:00 +08:00", "2026-03-18 02:30 UTC-0500"])
def test_a_named_zone_is_kept(stamp):
    assert read(f"- {stamp} {FIELDS}")[0].time == datetime(2026, 3, 18, 7, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "context"),
    [
        ('[上下文：{"a": [1]}]', {"a": [1]}),
        ("[上下文: {skill: deploy-helper}]", {"skill": "deploy-helper"}),
        ("[上下文: {'skill': 'a', 'at': '15:30'}]", {"skill": "a", "at": "15:30"}),
        ('[上下文: {\n  "a": 1\n}]', {"a": 1}),
        ("[上下文: while deploying]", "while deploying"),
        ('[上下文: {"cut": "of', '{"cut": "of'),
    ],
)
def test_context_is_read_as_well_as_it_was_written(written, context):
    (line,) = read(f"- 2026-03-18 15:30:00 {FIELDS} {written}\n")

    assert (line.correction.corrected_response, line.correction.context) == ("it is 8080", context)


def test_another_tools_fields_may_hold_bars_newlines_and_backslashes():
    text = (
        "# Corrections\r\n\r\n"
        "- 2026-03-18 15:30:00 用户纠正：not ls | wc\r\nplease ｜ 代理回应：steps:\r\n- one\r\n\r\n# two"
        " | 纠正后：see C:\\new\r\nand more [上下文: {}]\r\n"
        f"- 2026-03-18 15:30:00 {FIELDS}\r\n  on staging\r\n"
    )

    first, second = (line.correction for line in read(text))

    assert first == Correction("not ls | wc\nplease", "steps:\n- one\n\n# two", "see C:\\new\nand more", {})
    assert second.corrected_response == "it is 8080\n  on staging"


def test_an_unreadable_line_is_reported_by_number_and_spoils_no_other():
    text = "\n".join(
        [
            f"- 2026-03-18 15:30:00 {FIELDS}",
            "somebody's note",
            "- 2026-03-18 15:30:00 用户纠正: cut sho",
            f"- 01/02/2026 15:30:00 {FIELDS}",
            f"- 2026-13-45 15:30:00 {FIELDS}",
            "\udcff\0",
            f"\0\0\0- 2026-03-18 15:30:00 {FIELDS}",
        ]
    )

    first, *unreadable, last = read(text)

    assert first == last == CLEAN
    assert [problem.number for problem in unreadable] == [2, 3, 4, 5, 6]
    assert "代理回应" in unreadable[1].reason
    assert "either number could be the month" in unreadable[2].reason


@pytest.mark.parametrize("frame", ["{0}\0\n{0}\0\0", "{0}\0\0\0{0}", "\x1b[1;32m{0}\x1b[0m\n{0}"])
def test_zeros_and_colours_around_a_line_do_not_spoil_it(frame):
    text = frame.format(f"- 2026-03-18 15:30:00 {FIELDS}")

    assert read(text) == read(file_format.salvage(text)) == [CLEAN, CLEAN]


@pytest.mark.parametrize("context", ['{"a": "b"}', "{a: b}"])
def test_a_remark_after_the_context_is_not_lost(context):
    (line,) = read(f"- 2026-03-18 15:30:00 {FIELDS} [上下文: {context}] (on staging)")

    assert (line.correction.corrected_response, line.correction.context) == ("it is 8080 (on staging)", {"a": "b"})
