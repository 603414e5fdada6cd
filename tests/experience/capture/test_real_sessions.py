"""Capture on recorded sessions, which are not part of the repository."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from experience import Library, capture
from experience.transcripts import FORMATS, open_trace, transcripts_in
from gates.trace import Message, Speaker
from tests.experience.capture.stories import knowledge
from tests.support import EXPERIENCE, SHARED, need, posix_only

DATA = SHARED / "data" / "transcripts"


@pytest.fixture(autouse=True)
def files():
    need(DATA.is_dir(), "the recorded transcripts are not here")
    return transcripts_in([DATA / "claude", DATA / "codex"])


def test_calls_and_bad_lines_are_counted_as_the_data_says(library, files):
    expected = json.loads((DATA / "counts.json").read_text())

    read = {Path(file.path).relative_to(DATA).as_posix(): file for file in capture.learn(library, files).files}

    assert {name: file.bad_lines for name, file in read.items()} == {n: c["bad_lines"] for n, c in expected.items()}
    for name, file in read.items():
        assert file.host == "codex" or file.tool_calls == expected[name]["tool_calls"], name
    assert capture.learn(library, files).episodes == []


@posix_only("the pseudo-terminal of the scorer")
def test_most_reusable_fixes_are_found_with_little_noise():
    environment = os.environ | {"EXPERIENCE_BIN": EXPERIENCE}

    report = subprocess.check_output(
        [sys.executable, SHARED / "tools" / "score_capture.py"], env=environment, text=True
    )

    found, noise = map(int, re.search(r"found (\d+)/40, noise (\d+)/51", report).groups())
    assert found >= 34, report
    assert noise <= 4, report


def test_a_stop_before_every_prompt_teaches_what_one_learn_does(library, configure, files, tmp_path):
    configure(dailyLimit=1000, captureBudgetMs=60_000)
    files = [file for file in files if open_trace(file).session.platform]  # A stop gives the others this machine's.
    copies = [tmp_path / f"{number}.jsonl" for number in range(len(files))]
    for file, copy in zip(files, copies, strict=True):
        trace, content = open_trace(file), Path(file).read_bytes()
        prompts = [one.place.offset for one in trace if isinstance(one, Message) and one.speaker is Speaker.PERSON]
        for end in [*prompts, len(content)]:
            copy.write_bytes(content[:end])
            capture.after_turn(library, str(copy))

    with Library(tmp_path / "later") as later:
        capture.learn(later, map(str, copies))
        assert knowledge(library) == knowledge(later)


def test_what_the_real_hosts_wrote_is_read_without_a_bad_line(library):
    hosts = [one.host for one in FORMATS if one.host != "opencode"]  # Its recordings are dumps of its database's rows.
    recorded = sorted(path for host in hosts for path in (SHARED / "hosts" / host).glob("transcript*.jsonl"))

    learned = capture.learn(library, map(str, recorded))

    assert [(file.host, file.bad_lines) for file in learned.files] == [(path.parent.name, 0) for path in recorded]
    assert all(file.tool_calls for file in learned.files)
