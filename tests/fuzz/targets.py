"""What must hold for any input. `run.py` fuzzes these, and the test suite replays their seeds."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import zstandard

from experience.transcripts import NotATranscript, open_trace
from gates import shell
from gates.correction import Listener
from gates.draft.distil import distil
from gates.episodes.tracker import Tracker
from gates.redaction import findings, hide_paths, redact
from gates.redaction.credentials import SECRETS
from gates.rules import judge
from gates.rules.g6_budget import Limits
from tests.builders import HOSTS, answered, asked, compacted, edited, failed, injected, ran, refused, started, story

COMMANDS = (
    "cd web && CI=1 npm test -- --watch=false 2>&1 | tail -5",
    'bash -lc \'for f in *.py; do echo "$(basename "$f")"; done\' > out.txt',
    "git commit -m \"$(cat <<'EOF'\nFix it\nEOF\n)\" || true",
    "env -u X timeout 5 uv run python -m pytest -k 'a or b' `pwd` $'\\n' ${A:-b} <(ls) &",
    "if [[ -f a ]]; then (eval 'make -C x'); else case $1 in a) ls;; esac; fi # note",
)
STEPS = (
    asked("Please make the tests pass"),
    injected("[exp-1] Use `uv run`"),
    failed("pytest -q", "ModuleNotFoundError: No module named 'yaml'"),
    edited("pyproject.toml", "a = 1", 'dependencies = ["pyyaml"]'),
    ran("uv run pytest -q | tail", "1 passed"),
    refused("npm install", "no, always use pnpm"),
    compacted(),
    started("npm run dev"),
    answered("Done."),
)
STORIES = [story(*STEPS, host=host, folder="/home/ada/app", start=1_750_000_000) for host in HOSTS]


def transcript(content):
    """A file is refused or read to its end, and all that comes of it can be judged and stored."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "session.jsonl"
        path.write_bytes(content)
        try:
            trace = open_trace(path)
            entries = list(trace)
        except NotATranscript:
            return
    assert 0 <= trace.offset <= len(content)
    tracker, listener = Tracker(trace.session, trace.session.folder), Listener()
    for entry in [trace.session, *entries]:
        for value in entry:
            if isinstance(value, str):
                value.encode()
    for entry in entries:
        listener.feed(entry)
    for episode in [episode for entry in entries for episode in tracker.feed(entry)] + tracker.finish():
        assert len(judge(episode, distil(episode), Limits(40, 2000))) == 7


def episode(content):
    """Any failing command, output, remedy and passing command can be judged. NUL sets them apart."""
    command, output, remedy, passing, *_ = [*content.decode(errors="replace").split("\0"), "", "", ""]
    steps = failed(command, output), ran(remedy), ran(passing, "ok")
    transcript(story(*steps, folder="/home/ada/app", start=1_750_000_000).text.encode())


def command_line(content):
    line = content.decode(errors="replace")
    for invocation in shell.invocations(line):
        assert 0 <= invocation.command.start <= invocation.command.end
        assert isinstance(invocation.family, str)
        assert len(invocation.flags) + len(invocation.operands) <= 2 * len(line)


def redaction(content):
    text = content.decode(errors="replace")
    assert not findings(redact(text))
    assert not findings(redact(text, publishing=True, root="/home/ada/app"), publishing=True)
    hide_paths(text, "/home/ada/app")


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: list[bytes]


def _spellings(text):
    return [text.encode(), text.encode("utf-16"), b"".join(map(zstandard.compress, text.encode().splitlines(True)))]


TARGETS = {
    "transcript": Target(transcript, [content for one in STORIES for content in _spellings(one.text)]),
    "episode": Target(
        episode,
        [
            f"{line}\0{error}\0pip install x\0A=1 {line} --flag".encode()
            for line in COMMANDS
            for error in ("sh: npm: command not found", "error: unknown option '--watch'", "No module named 'x'")
        ],
    ),
    "shell": Target(command_line, [line.encode() for line in COMMANDS]),
    "redaction": Target(
        redaction,
        [rule.sample.replace("{", "a1B2c3D4e5F6g7H8i9J0" * 2 + "{").encode() for rule in SECRETS]
        + [b"C:\\Users\\Ada L\\x.txt /home/ada/app/a ada@example.org 10.0.0.1 https://build.internal/x"],
    ),
}
