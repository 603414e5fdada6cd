"""Files as people and Windows save them, damaged ones, and those past the limits."""

import gzip
import json
import os
import re
import subprocess
import sys

import pytest
import zstandard

from experience.transcripts import NotATranscript, open_trace
from experience.transcripts.lines import MAX_LINE_BYTES
from experience.transcripts.records import MAX_CONTAINERS
from experience.transcripts.values import moment
from gates.trace import Place
from tests.builders import HOSTS, asked, failed, ran, story
from tests.support import posix_only

STEPS = (asked("修一下 🙏"), failed("one", "line\u2028break"), ran("two", "好"), ran("three"))


def frames(text):
    return [zstandard.compress(line) for line in text.encode().splitlines(keepends=True)]


SPELLINGS = {
    "plain": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "joined from files with BOMs": lambda text: b"".join(
        b"\xef\xbb\xbf" + line for line in text.encode().splitlines(True)
    ),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-le"),
    "blank lines": lambda text: f"\n \n{text}".replace("\n", "\n\t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "zstd frames": lambda text: b"".join(frames(text)),
    "zstd frames that split lines": lambda text: b"".join(
        map(zstandard.compress, re.findall(b"(?s).{1,99}", text.encode()))
    ),
}


def placeless(entries):
    places = {"place": Place(), "result_place": Place()}
    return [
        entry._replace(**{name: place for name, place in places.items() if hasattr(entry, name)}) for entry in entries
    ]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_however_a_transcript_was_saved_it_reads_the_same(saved, host, spelling):
    told = story(*STEPS, host=host)
    clean, path = open_trace(told.write()), saved(SPELLINGS[spelling](told.text))
    trace = open_trace(path)

    entries = list(trace)

    assert (trace.session, placeless(entries), trace.bad_lines) == (clean.session, placeless(clean), 0)
    assert trace.offset == (0 if "UTF-16" in spelling else path.stat().st_size)
    assert placeless(open_trace(path, entries[2].place.offset))[-2:] == placeless(entries[2:])


@pytest.mark.parametrize(
    "spelling",
    [
        *("2025-06-15T15:06:40.000Z", "2025-06-15t15:06:40z", "2025-06-15 15:06:40", "2025/06/15 15:06:40 UTC"),
        *("2025-06-15T23:06:40+08:00", "2025-06-15T15:06:40.0000000+00:00", "20250615T150640Z"),
        *(1_750_000_000, 1_750_000_000_000, 1.75e9, "1750000000", "/Date(1750000000000)/"),
    ],
)
def test_a_time_may_be_spelled_in_many_ways(spelling):
    assert moment(spelling) == 1_750_000_000


@pytest.mark.parametrize("spelling", ["01/02/2025", "soon", "", None, [], -1, 10**400, float("nan"), "0001-01-01"])
def test_a_time_that_is_unclear_is_not_guessed(spelling):
    assert moment(spelling) == 0


def test_a_torn_last_line_is_counted_and_read_again_once_it_is_whole(saved):
    whole = story(ran("one"), ran("two")).text.encode()
    trace = open_trace(saved(whole[:-20]))

    assert len([entry for entries in trace.by_line() for entry in entries]) == 1
    assert (trace.bad_lines, trace.torn) == (1, True)
    assert [call.command for call in open_trace(saved(whole), trace.oldest_open.offset)] == ["two"]


def test_text_that_cannot_be_stored_is_mended(saved):
    content = story(ran("one", "HALF and LATIN")).text.encode().replace(b"HALF", rb"\ud83d").replace(b"LATIN", b"\xe9")

    assert [call.output for call in open_trace(saved(content))] == ["? and \ufffd"]


def test_a_torn_last_frame_is_counted_and_left_to_be_read_again(saved):
    *whole, last = frames(story(*STEPS, host="dsh").text)
    trace = open_trace(saved(b"".join(whole) + last[:-5]))

    list(trace)

    assert (trace.bad_lines, trace.torn, trace.offset) == (1, True, sum(map(len, whole)))


def test_a_damaged_frame_costs_only_its_own_lines(saved):
    parts = frames(story(*STEPS, host="dsh").text)
    parts[2] = parts[2][:4] + b"\xff" * 30
    trace = open_trace(saved(b"".join(parts)))

    assert [entry.command for entry in list(trace)[1:]] == ["two", "three"]
    assert trace.bad_lines == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\n\n", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "its first line is not a JSON record"),
        (json.dumps(story(ran("ls")).records, indent=1).encode(), "it is a JSON array"),
        (story(ran("ls")).text.replace("\n", "\r").encode(), "its lines end in CR"),
        (gzip.compress(b"{}"), "unpack it first"),
        (b'{"name": "Ada"}\n', "its records are of another kind"),
    ],
    ids=["empty", "blank", "image", "array", "CR", "gzip", "other records"],
)
def test_a_file_that_is_no_transcript_is_named_with_the_cause(saved, content, cause):
    with pytest.raises(NotATranscript, match=f"session.jsonl: .*{cause}"):
        open_trace(saved(content))


@posix_only("named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.jsonl")

    with pytest.raises(NotATranscript, match="not a file"):
        open_trace(tmp_path / "pipe.jsonl")


def learn_in_400_mb(path):
    cap = "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2)"
    code = f"{cap}; from commands.launch import main; sys.exit(main())"
    return subprocess.run([sys.executable, "-c", code, "learn", path, "--json"], capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only: a cap on memory")
@pytest.mark.parametrize("packing", [bytes, zstandard.compress], ids=["plain", "zstd"])
def test_lines_past_the_limits_are_skipped_and_named_under_a_memory_cap(saved, packing):
    first, *rest = story(ran("one"), ran("two", "x" * 5_000_000)).text.encode().splitlines(keepends=True)
    too_long = b'{"a": "' + b"x" * MAX_LINE_BYTES + b'"}\n'
    too_deep = b'{"a":' * 100_000 + b"1" + b"}" * 100_000 + b"\n"
    too_many = b'{"a": [' + b"{}," * (5 * MAX_CONTAINERS) + b"{}]}\n"

    done = learn_in_400_mb(saved(packing(b"".join([first, too_long, too_deep, too_many, *rest]))))

    (file,) = json.loads(done.stdout)["files"]
    assert file["tool_calls"] == 2
    assert file["bad_line_causes"] == {"over 32 MiB": 1, "nested too deeply": 1, "over 1,000,000 objects": 1}


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only: a cap on memory")
@pytest.mark.parametrize("filling", [b"x", b"\n"])
def test_a_compressed_bomb_is_refused(saved, filling):
    bomb = zstandard.compress(story(ran("one")).text.encode()) + zstandard.compress(filling * (16 << 20)) * 600

    done = learn_in_400_mb(saved(bomb))

    assert done.returncode == 2
    assert "unpacks to over 500 times its size" in done.stderr
