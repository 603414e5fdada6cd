"""Sessions that no host wrote: a saved chat, a terminal's log, or a list of `role` and `content` messages.

These seldom record how a command ended, so it counts as passed only if it shows an exit status or a runner's verdict.
"""

import re
from collections.abc import Iterable, Iterator

from experience.articles.records import plain
from experience.articles.terminal import STAMP, Prompts, as_shown
from experience.transcripts import values
from gates.output.result import reports_failure
from gates.trace import Call, Edit, Entry, Message, Place, Result, Speaker, Tool

_SPEAKERS = {
    **dict.fromkeys(("user", "human", "用户"), Speaker.PERSON),
    **dict.fromkeys(("assistant", "agent", "claude", "codex", "助手", "智能体"), Speaker.AGENT),
}
_TOOLS = ("tool", "tool result", "tool output", "function", "工具")
_LEFT_OUT = ("system", "developer", "thinking", "reasoning", "environment", "compaction summary", "系统", "思考")
_ROLES = "|".join([*_SPEAKERS, *_TOOLS, *_LEFT_OUT])
_HEADING = re.compile(rf"(?i)(?:#{{1,6}} |\*\*|\[)?({_ROLES})(?:(?:\*\*|\])?[:：](?:\*\*)? ?|(?:\*\*|\])?\s*$)")
_ASKS_FOR_THE_STATUS = ("echo $?", "echo $status", "$LASTEXITCODE", "echo $LASTEXITCODE", "echo %ERRORLEVEL%")
_EXIT_STATUS = re.compile(
    rf"(?im)^(?:{STAMP}\W{{0,3}}(?:process |command )?exit(?:ed)?(?: with)?[ _](?:code|status)\W{{1,3}}"
    r"|\$ echo \$\?\n)(\d{1,3})\b"
)
_EDITOR = re.compile(r"(?:sudo )?(?:vim?|nvim|nano|emacs|notepad) (?:\+\d+ )?([^\s-]\S*)")
_OUTPUT_LABEL = re.compile(r"(?i)\W*+(?:output|result|输出|结果)?\W*+")
_SHELLS = ("bash", "sh", "shell", "zsh", "powershell")
_GREEN = re.compile(
    r"(?m)\b[1-9]\d{0,6} (?:tests? )?pass(?:ed|ing)?\b|^(?:ok|OK|PASS)\b|test result: ok|BUILD SUCCESS"
    r"|(?<!not )\b(?i:all (?:tests|checks) passed|build succeeded|(?:built|compiled|completed) successfully)"
)
_RED = re.compile(r"\b[1-9]\d{0,6} (?:fail|error)|\bFAIL")
_LONGEST_BLOCK = 1 << 18


def from_text(lines: Iterable[str]) -> Iterator[Entry]:
    parser = _TextParser()
    for number, line in enumerate(lines, 1):
        yield from parser.feed(plain(as_shown(line.rstrip("\r\n"))), number)
    yield from parser.flush()


def from_messages(messages: Iterable[tuple[int, object]]) -> Iterator[Entry]:
    """Messages as the chat APIs of OpenAI and Anthropic spell them, each with its number in the file."""
    asked: dict[str, Call] = {}
    for number, item in messages:
        message, place = values.fields(item), Place(line=number)
        role, content = values.text(message.get("role")).lower(), message.get("content", message.get("text"))
        blocks = [values.fields(block) for block in values.items(content) + values.items(message.get("tool_calls"))]
        if role in _SPEAKERS:
            shown = [block for block in blocks if block.get("type") not in ("thinking", "reasoning")]
            said = values.texts(shown if isinstance(content, list) else content)
            yield Message(speaker=_SPEAKERS[role], text="\n".join(said), place=place)
        elif role in _TOOLS:
            blocks = [{**message, "type": "tool_result", "tool_use_id": message.get("tool_call_id")}]
        for block in blocks:
            if block.get("type") == "tool_result":
                yield _answered(asked.pop(values.text(block.get("tool_use_id")), _bare_call(place)), block)
            elif block.get("type") == "tool_use" or "function" in block:
                asked[values.text(block.get("id"))] = _asked(values.fields(block.get("function", block)), place)


def _asked(request: values.Record, place: Place) -> Call:
    arguments = values.embedded(request.get("input", request.get("arguments")))
    command = values.text(arguments.get("command", arguments.get("cmd")))
    tool = Tool.SHELL if command else Tool.OTHER
    return _bare_call(place)._replace(
        tool=tool, name=values.text(request.get("name")), command=command, arguments=arguments
    )


def _answered(call: Call, answer: values.Record) -> Call:
    output = "\n".join(values.texts(answer.get("content")))
    first, _, rest = output.partition("\n")
    if not call.command and (command := Prompts().command_in(first)):
        call, output = call._replace(tool=Tool.SHELL, command=command), rest
    if isinstance(answer.get("is_error"), bool):
        return call._replace(output=output, result=Result.FAILED if answer["is_error"] else Result.OK)
    return _with_output(call, output)


def _bare_call(place: Place) -> Call:
    return Call(id=f"line-{place.line}", tool=Tool.OTHER, place=place)


def _with_output(call: Call, output: str) -> Call:
    if statuses := _EXIT_STATUS.findall(output):
        code = int(statuses[-1])
        return call._replace(output=output, exit_code=code, result=Result.FAILED if code else Result.OK)
    if _RED.search(output) or (call.command and reports_failure(call.command, output)):
        return call._replace(output=output, result=Result.FAILED)
    return call._replace(output=output, result=Result.OK if _GREEN.search(output) else Result.UNKNOWN)


class _TextParser:
    """A heading such as `User:` starts a message, a prompt or a `bash` fence a command, and a `diff` fence an edit."""

    def __init__(self) -> None:
        self._role = ""
        self._fence: str | None = None
        self._prompts = Prompts()
        self._command = ""
        self._awaits_output = False
        self._lines: list[str] = []
        self._start = self._size = 0

    def feed(self, line: str, number: int) -> Iterator[Entry]:
        heading = _HEADING.match(line) if self._fence is None else None
        if heading and (not self._command or heading[1].lower() in _SPEAKERS or line.startswith("#")):
            yield from self.flush()
            self._role, line = heading[1].lower(), line[heading.end() :]
        if self._role in _LEFT_OUT:
            return
        if line.startswith("```"):
            yield from self._cross_fence(line.strip("` ").lower() if self._fence is None else None)
        elif self._command.endswith(" \\") and not self._lines:
            self._command += "\n" + line.removeprefix("> ")
        elif (command := self._command_in(line)) in _ASKS_FOR_THE_STATUS and self._command:
            self._add("$ echo $?", number)
        elif command is not None:
            yield from self.flush()
            self._command, self._start = command, number if command else 0
        elif not (self._awaits_output and _OUTPUT_LABEL.fullmatch(line)):
            if self._awaits_output or self._size > _LONGEST_BLOCK or self._starts_a_log_entry(line):
                yield from self.flush()
            self._add(line, number)

    def _cross_fence(self, opened: str | None) -> Iterator[Entry]:
        """A command that is alone in its fence may have its output in the next."""
        is_alone = bool(self._command and not self._lines)
        if (self._command and not is_alone) or "diff" in (opened, self._fence):
            yield from self.flush()
        self._fence, self._awaits_output = opened, is_alone and opened is None
        self._prompts = Prompts()  # Each fence may be from another terminal.

    def _command_in(self, line: str) -> str | None:
        if (command := self._prompts.command_in(line)) is not None:
            return command
        is_typed = self._fence in _SHELLS and not self._command and line.strip() and not line.startswith("#")
        return line.strip() if is_typed else None

    def _starts_a_log_entry(self, line: str) -> bool:
        """In a log without commands, a success is kept apart from the failure before it."""
        is_log = not self._command and self._role not in _SPEAKERS and self._fence != "diff"
        return is_log and bool(not line.strip() or _GREEN.search(line) or _EXIT_STATUS.findall(line) == ["0"])

    def _add(self, line: str, number: int) -> None:
        self._start = self._start or (number if line.strip() else 0)
        self._lines.append(line)
        self._size += len(line) + 1

    def flush(self) -> Iterator[Entry]:
        text, call = "\n".join(self._lines).strip("\n"), _bare_call(Place(line=self._start))
        if self._command:
            edits = (Edit(path=opened[1]),) if (opened := _EDITOR.fullmatch(self._command)) else ()
            yield _with_output(call._replace(tool=Tool.SHELL, command=self._command, edits=edits), text)
        elif self._fence == "diff":
            yield call._replace(tool=Tool.EDIT, edits=(_edit(self._lines),))
        elif text and self._role in _SPEAKERS:
            yield Message(speaker=_SPEAKERS[self._role], text=text, place=call.place)
        elif text:
            yield _with_output(call, text)
        self._command, self._lines, self._start, self._size = "", [], 0, 0
        self._awaits_output = False


def _edit(lines: list[str]) -> Edit:
    path = next((line[4:].removeprefix("b/") for line in lines if line.startswith("+++ ")), "")
    body = [line for line in lines if not line.startswith(("+++ ", "--- "))]
    removed, added = ("\n".join(line[1:] for line in body if line.startswith((sign, " "))) for sign in "-+")
    return Edit(path=path, removed=removed, added=added)
