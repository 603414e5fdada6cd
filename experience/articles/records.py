"""What an article may rest on: the visible messages and calls of a session, redacted for publishing."""

import difflib
import json
import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from hashlib import sha256
from itertools import pairwise

from attrs import evolve, frozen

from experience.articles import remarks
from experience.articles.terminal import without_controls
from gates.output.result import real_result
from gates.output.symptom import symptom_of
from gates.redaction import blocks, redact
from gates.shell.runs import runs_of
from gates.trace import Call, Edit, Entry, Event, Message, Result, Speaker, Tool

_REMEMBERED_MESSAGES = 50_000
_SHORT_MESSAGE = 60
_LONGEST_COMPARED = 400
_ODD_SPACE = re.compile(r"[\u00a0\u2000-\u200a\u202f]")
_HOSTS_NOTE = re.compile(r"(?m)^<system-reminder>\n(?:(?!</?system-reminder>).*+\n)*+</system-reminder>$")
"""An instruction that Claude Code adds to a tool's result."""
_OUR_OWN = re.compile(r"""experience(?:\.cmd)?["']? article |session-knowledge[/\\]+\.work""")


class RecordKind(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    COMMAND = "command"
    EDIT = "edit"
    TOOL = "tool"


@frozen(kw_only=True)
class SourceRecord:
    at: str
    """Its line in the source, with `.2` and so on for further records on that line."""
    position: int
    kind: RecordKind
    text: str = ""
    result: Result | None = None
    truncated: bool = False
    check: str = ""
    """Equal for two runs of one command, however their output was filtered. Empty if it only prints its arguments."""
    symptom: str = ""
    """Equal for two failures with one symptom."""
    doubts: bool = False
    """The person says that something still does not work."""

    @property
    def line(self) -> str:
        return self.at.partition(".")[0]


@frozen(eq=False)
class Located:
    """An entry that may be published, before the costly work of redacting it."""

    at: str
    position: int
    entry: Call | Message

    def said_by(self, speaker: Speaker) -> str:
        return self.entry.text if isinstance(self.entry, Message) and self.entry.speaker is speaker else ""

    def outline(self) -> SourceRecord:
        """The record without its text."""
        entry, at, position = self.entry, self.at, self.position
        if isinstance(entry, Message):
            doubts = entry.speaker is Speaker.PERSON and remarks.doubts(entry.text)
            return SourceRecord(at=at, position=position, kind=RecordKind(entry.speaker.value), doubts=doubts)
        result = real_result(entry)
        return SourceRecord(
            at=at,
            position=position,
            kind={Tool.SHELL: RecordKind.COMMAND, Tool.EDIT: RecordKind.EDIT}.get(entry.tool, RecordKind.TOOL),
            result=result,
            truncated=entry.truncated,
            check=check_of(entry),
            symptom=_digest(symptom_of(entry.output)) if result is Result.FAILED else "",
        )

    def texts(self, root: str) -> Iterator[str]:
        """The record's text. A huge one comes in blocks, since redacting makes several copies of what it is given."""
        entry = self.entry
        heading, body = ("", entry.text) if isinstance(entry, Message) else _told(entry)
        for block in blocks(_HOSTS_NOTE.sub("", body)):
            yield publishable(heading, root) + publishable(block, root)
            heading = ""

    def record(self, root: str) -> SourceRecord:
        return evolve(self.outline(), text="".join(self.texts(root)))


def located(entries: Iterable[Entry]) -> Iterator[Located]:
    """Readers already leave out instructions, reasoning and summaries; this drops repeats and talk between agents."""
    repeats = _Repeats()
    lines: OrderedDict[int, int] = OrderedDict()
    for position, entry in enumerate(entries):
        if isinstance(entry, Event) or _is_left_out(entry) or (isinstance(entry, Message) and repeats.has(entry)):
            continue
        line = entry.place.line
        lines[line] = lines.get(line, 0) + 1
        yield Located(f"{line}.{lines[line]}" if lines[line] > 1 else str(line), position, entry)
        if len(lines) > _REMEMBERED_MESSAGES:
            lines.popitem(last=False)


def _is_left_out(entry: Call | Message) -> bool:
    if isinstance(entry, Message):
        return bool(entry.agent) or not entry.text.strip()
    return entry.tool is Tool.DELEGATE or bool(_OUR_OWN.search(" ".join((entry.command, *entry.paths))))


def publishable(text: str, root: str = "") -> str:
    lines = plain(text).replace("\r\n", "\n").replace("\r", "\n")
    return lines and redact(lines.encode(errors="replace").decode(), publishing=True, root=root)


def plain(text: str) -> str:
    """Without colours, and with ordinary spaces."""
    return _ODD_SPACE.sub(" ", without_controls(text))


def difference(edit: Edit) -> list[str]:
    """The changed lines, with one line of context. Comparing is quadratic, so a long edit is shown as it is."""
    if edit.patch:
        return _close_to_changes(edit.patch.splitlines())
    before, after = edit.removed.splitlines(), edit.added.splitlines()
    if max(len(before), len(after)) > _LONGEST_COMPARED:
        return [f"-{line}" for line in before] + [f"+{line}" for line in after]
    return ["@@" if line.startswith("@@") else line for line in difflib.unified_diff(before, after, n=1)][3:]


def _close_to_changes(lines: list[str]) -> list[str]:
    changed = [at for at, line in enumerate(lines) if line.startswith(("-", "+"))]
    near = {near for at in changed for near in (at - 1, at + 1) if lines[near : near + 1] and lines[near][:1] == " "}
    kept: list[str] = []
    for previous, at in pairwise([-1, *sorted({*changed, *near})]):
        kept += ["@@", lines[at]] if kept and at > previous + 1 else [lines[at]]
    return kept


class _Repeats:
    """A short reply such as "works now" means something new each time, so it repeats only what came just before."""

    def __init__(self) -> None:
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._previous = 0

    def has(self, message: Message) -> bool:
        key = hash((message.speaker, message.text.strip()))
        is_repeat = key == self._previous or (len(message.text) > _SHORT_MESSAGE and key in self._seen)
        self._previous, self._seen[key] = key, None
        if len(self._seen) > _REMEMBERED_MESSAGES:
            self._seen.popitem(last=False)
        return is_repeat


def _told(call: Call) -> tuple[str, str]:
    """A heading, and what stands below it."""
    if call.tool is Tool.SHELL:
        return f"$ {call.command}\n" if call.command else "", call.output
    if call.edits:
        changes = ["\n".join([edit.path + " (deleted)" * edit.deleted, *difference(edit)]) for edit in call.edits]
        return "", "\n".join(changes if call.result is Result.OK else [*changes, call.output])
    names_a_file = call.paths and call.tool is not Tool.SEARCH
    asked = " ".join(call.paths) if names_a_file else json.dumps(dict(call.arguments), ensure_ascii=False, default=str)
    return f"{call.name} {asked}\n" if call.name else "", call.output


def check_of(call: Call) -> str:
    """The `check` of the call's record."""
    runs = [run for run in runs_of(call) if not run.piped and run.program not in ("echo", "printf")]
    words = [word for run in runs for word in [*map("=".join, run.variables.items()), *run.texts]]
    return _digest(" ".join(words and [call.escalation, *words]))


def _digest(text: str) -> str:
    return text and sha256(text.encode(errors="replace")).hexdigest()[:12]
