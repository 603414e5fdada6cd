"""How each host writes down the stories of `tests.builders`."""

import json
import os
import re
import sqlite3
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple


class Format(NamedTuple):
    records: Callable
    location: Callable


def _identified(story):
    """Each step with its own id and time. A fork keeps those of the steps that it inherited."""
    inherited = list(_identified(story.forked_from)) if story.forked_from else []
    yield from inherited
    for index, step in enumerate(story.steps[len(inherited) :], len(inherited)):
        id = uuid.uuid5(uuid.NAMESPACE_URL, f"{story.host}/{story.session}/{story.agent}/{index}")
        yield step, id, story.start + index


def _iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _dashed(folder):
    return re.sub(r"\W", "-", folder)[-100:]


def _claude_code(story):
    for step, id, seconds in _identified(story):
        common = {"sessionId": story.session, "cwd": story.folder, "version": "2.1.300", "uuid": str(id)}
        common |= {"timestamp": _iso(seconds), "isSidechain": bool(story.agent)}
        common |= {"agentId": story.agent} if story.agent else {}
        yield from (common | record for record in _claude_code_step(step, f"toolu_{id.hex[:24]}", story.folder))


def _claude_code_step(step, id, folder):
    def message(role, content):
        return {"type": role, "message": {"role": role, "content": content}}

    def call(name, **arguments):
        return message("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}])

    def result(content, error=False):
        return message("user", [{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": error}])

    bash = call("Bash", command=step.text, description=step.purpose)
    objection = f" To tell you how to proceed, the user said:\n{step.output}" if step.output else ""
    edit = call("Edit", file_path=os.path.join(folder, step.text), old_string=step.old, new_string=step.new)
    context = {"type": "hook_additional_context", "content": [step.text], "hookName": "UserPromptSubmit"}
    return {
        "asked": [message("user", step.text)],
        "answered": [message("assistant", [{"type": "text", "text": step.text}])],
        "ran": [bash, result(f"Exit code {step.code}\n{step.output}", True) if step.code else result(step.output)],
        "started": [bash],
        "refused": [bash, result(f"The user doesn't want to proceed with this tool use.{objection}", True)],
        "edited": [edit, result("Updated.")],
        "injected": [{"type": "attachment", "attachment": context}],
        "compacted": [{"type": "system", "subtype": "compact_boundary"}],
    }[step.kind]


def _claude_code_location(story):
    name = f"{story.session}/subagents/agent-{story.agent}" if story.agent else story.session
    return f".claude/projects/{_dashed(story.folder)}/{name}.jsonl"


def _codex(story):
    meta = {"id": story.agent or story.session, "session_id": story.session, "cwd": story.folder, "source": "cli"}
    meta |= {"cli_version": "0.170.0", "git": {"repository_url": story.remote}}
    meta |= {"source": {"subagent": {"thread_spawn": {"parent_thread_id": story.session}}}} if story.agent else {}
    meta |= {"forked_from_id": story.forked_from.session} if story.forked_from else {}
    yield {"timestamp": _iso(story.start), "type": "session_meta", "payload": meta}
    inherited = len(story.forked_from.steps) if story.forked_from else 0
    for step, id, seconds in list(_identified(story))[inherited:]:
        for kind, payload in _codex_step(step, f"call_{id.hex[:24]}"):
            yield {"timestamp": _iso(seconds), "type": kind, "payload": payload}


def _codex_step(step, id):
    def item(kind, **fields):
        return "response_item", {"type": kind, **fields}

    def message(role, text):
        return item("message", role=role, content=[{"type": "input_text", "text": text}])

    def result(output):
        return item("function_call_output", call_id=id, output=output)

    arguments = {"cmd": step.text} | ({"justification": step.purpose} if step.purpose else {})
    shell = item("function_call", call_id=id, name="exec_command", arguments=json.dumps(arguments))
    changes = [f"-{line}" for line in step.old.splitlines()] + [f"+{line}" for line in step.new.splitlines()]
    patch = "\n".join(["*** Begin Patch", f"*** Update File: {step.text}", "@@", *changes, "*** End Patch"])
    return {
        "asked": [("event_msg", {"type": "task_started"}), message("user", step.text)],
        "answered": [message("assistant", step.text)],
        "ran": [shell, result(f"Chunk ID: 1\nProcess exited with code {step.code}\nOutput:\n{step.output}")],
        "started": [shell],
        "refused": [shell, result("exec command rejected by user"), message("user", step.output)],
        "edited": [item("custom_tool_call", call_id=id, name="apply_patch", input=patch), result("Exit code: 0\n")],
        "injected": [message("developer", step.text)],
        "compacted": [("compacted", {"message": "summary"})],
    }[step.kind]


def _codex_location(story):
    return f".codex/sessions/{_iso(story.start)[:10].replace('-', '/')}/rollout-{story.agent or story.session}.jsonl"


def _dsh(story):
    header = {"type": "session", "version": 4, "id": story.agent or story.session, "cwd": story.folder}
    header |= {"parentSession": story.forked_from.session} if story.forked_from else {}
    header |= {"parentSession": story.session, "origin": "subagent", "delegationDepth": 1} if story.agent else {}
    yield header | {"createdAt": int(story.start * 1000)}
    for step, id, seconds in _identified(story):
        for kind, data in _dsh_step(step, f"call_{id.hex[:24]}"):
            yield {"type": kind, "time": int(seconds * 1000), "data": data}


def _dsh_step(step, id):
    def content(text):
        return {"content": [{"type": "text", "text": text}]}

    def user(text, kind="user"):
        return "user/message", content(text) | {"source": {"kind": kind}}

    def call(name, **arguments):
        return "tool/call", {"callId": id, "name": name, "arguments": json.dumps(arguments)}

    def result(text, error=False):
        return "tool/result", {"message": content(text) | {"source": {"callId": id}, "isError": error}}

    bash = call("bash", command=step.text, description=step.purpose)
    return {
        "asked": [user(step.text)],
        "answered": [("assistant/message", {"message": content(step.text)})],
        "ran": [bash, result(step.output + (f"\n[exit code: {step.code}]" if step.code else ""))],
        "started": [bash],
        "refused": [bash, result('Error: the user rejected tool "bash"', True), user(step.output)],
        "edited": [call("edit", file_path=step.text, old_string=step.old, new_string=step.new), result("Updated.")],
        "injected": [user(step.text, "experience")],
        "compacted": [("compaction/end", {})],
    }[step.kind]


def _dsh_location(story):
    return f".dsh/sessions/--{_dashed(story.folder)}--/{story.agent or story.session}/session.v4.jsonl"


def _opencode(story):
    """As records of an export. The host itself keeps them in a database."""
    own, root = (f"ses_{name.removeprefix('ses_')}" for name in (story.agent or story.session, story.session))
    info = {"id": own, "directory": story.folder, "version": "1.19.5"}
    info |= {"parentID": root} if story.agent else {}
    yield {"info": info | {"time": {"created": int(story.start * 1000)}}}
    for step, id, seconds in _identified(story):
        role, part = _opencode_step(step, f"call_{id.hex[:24]}")
        times = {"created": int(seconds * 1000)} | ({"completed": int(seconds * 1000)} if role == "assistant" else {})
        yield {"info": {"role": role, "time": times}, "parts": [part]}


def _opencode_step(step, id):
    def call(tool, arguments, **state):
        return "assistant", {"type": "tool", "tool": tool, "callID": id, "state": {"input": arguments, **state}}

    bash = {"command": step.text, "description": step.purpose}
    edit = {"filePath": step.text, "oldString": step.old, "newString": step.new}
    objection = f" with the following feedback: {step.output}" if step.output else "."
    rejected = f"The user rejected permission to use this specific tool call{objection}"
    return {
        "asked": ("user", {"type": "text", "text": step.text}),
        "answered": ("assistant", {"type": "text", "text": step.text}),
        "ran": call("bash", bash, status="completed", output=step.output, metadata={"exit": step.code}),
        "started": call("bash", bash, status="running"),
        "refused": call("bash", bash, status="error", error=rejected),
        "edited": call("edit", edit, status="completed", output="Edit applied successfully."),
        "injected": ("user", {"type": "text", "text": step.text, "synthetic": True}),
        "compacted": ("user", {"type": "compaction"}),
    }[step.kind]


def _opencode_location(story):
    return f"exports/ses_{story.agent or story.session}.jsonl"


_OPENCODE_TABLES = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, permission, time_created, time_updated);
    CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_updated, data);
"""


def store_in_opencode(records):
    """Saves a session's records as the host does, over those that it had. Returns the session's address."""
    header, *messages = records
    info, now = header["info"], int(time.time() * 1000)
    path = Path.home() / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(_OPENCODE_TABLES)
        session = (info["id"], info.get("parentID"), info["directory"], json.dumps(info.get("permission")))
        db.execute("REPLACE INTO session VALUES (?, ?, ?, ?, ?, ?)", (*session, info["time"]["created"], now))
        for table in ("message", "part"):
            db.execute(f"DELETE FROM {table} WHERE session_id = ?", (info["id"],))
        for number, message in enumerate(messages):
            id, created = f"{info['id']}-{number:06}", message["info"]["time"]["created"]
            row = (id, info["id"], created, now, json.dumps(message["info"]))
            db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", row)
            parts = [(f"{id}-{n}", id, info["id"], now, json.dumps(part)) for n, part in enumerate(message["parts"])]
            db.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?)", parts)
    return str(path / info["id"])


def _pi(story):
    header = {"type": "session", "version": 3, "id": story.session, "timestamp": _iso(story.start), "cwd": story.folder}
    yield header | ({"parentSession": _pi_location(story.forked_from)} if story.forked_from else {})
    for step, id, seconds in _identified(story):
        yield from ({"timestamp": _iso(seconds), **record} for record in _pi_step(step, f"call_{id.hex[:24]}"))


def _pi_step(step, id):
    def message(role, text="", **fields):
        return {"type": "message", "message": {"role": role, "content": [{"type": "text", "text": text}], **fields}}

    def call(name, **arguments):
        return message("assistant", content=[{"type": "toolCall", "id": id, "name": name, "arguments": arguments}])

    def result(text, error=False):
        return message("toolResult", text, toolCallId=id, isError=error)

    bash, ending = call("bash", command=step.text), f"\n\nCommand exited with code {step.code}" if step.code else ""
    return {
        "asked": [message("user", step.text)],
        "answered": [message("assistant", step.text)],
        "ran": [bash, result(step.output + ending, bool(step.code))],
        "started": [bash],
        "refused": [bash, result("Blocked by user", True), message("user", step.output)],
        "edited": [call("edit", path=step.text, edits=[{"oldText": step.old, "newText": step.new}]), result("Done.")],
        "injected": [{"type": "custom_message", "customType": "experience", "content": step.text}],
        "compacted": [{"type": "compaction"}],
    }[step.kind]


def _pi_location(story):
    return f".pi/agent/sessions/--{_dashed(story.folder)}--/2026-01-01T00-00-00-000Z_{story.session}.jsonl"


def _gemini_cli(story):
    header = {"sessionId": story.agent or story.session, "projectHash": sha256(story.folder.encode()).hexdigest()}
    yield header | {"startTime": _iso(story.start), "kind": "subagent" if story.agent else "main"}
    context = f"<session_context>\nWorkspace Directories:\n  - {story.folder}\n</session_context>"
    yield {"id": "context", "timestamp": _iso(story.start), "type": "user", "content": [{"text": context}]}
    for step, id, seconds in _identified(story):
        for record in _gemini_cli_step(step, f"call_{id.hex[:24]}"):
            yield {"id": f"{id}-{record['type']}", "timestamp": _iso(seconds), **record}


def _gemini_cli_step(step, id):
    def call(name, arguments, status="scheduled", **response):
        result = {"result": [{"functionResponse": {"response": response}}]} if response else {}
        return {
            "type": "gemini",
            "toolCalls": [{"id": id, "name": name, "args": arguments, "status": status, **result}],
        }

    def user(text):
        return {"type": "user", "content": [{"text": text}]}

    shell = "run_shell_command", {"command": step.text, "description": step.purpose}
    exited = f"\nExit Code: {step.code}" if step.code else ""
    output = f"<untrusted_context>\nOutput: {step.output}{exited}\nProcess Group PGID: 7\n</untrusted_context>"
    edit = "replace", {"file_path": step.text, "old_string": step.old, "new_string": step.new}
    denied = call(*shell, "cancelled", error="[Operation Cancelled] Reason: User denied execution.")
    return {
        "asked": [user(step.text)],
        "answered": [{"type": "gemini", "content": step.text}],
        "ran": [call(*shell), call(*shell, "success", output=output)],
        "started": [call(*shell)],
        "refused": [call(*shell), denied, user(step.output)],
        "edited": [call(*edit), call(*edit, "success", output="Successfully modified file.")],
        "injected": [user(f"<hook_context>{step.text.replace('<', '&lt;').replace('>', '&gt;')}</hook_context>")],
        "compacted": [],
    }[step.kind]


def _gemini_cli_location(story):
    name = f"{story.session}/{story.agent}" if story.agent else f"session-{story.session}"
    return f".gemini/tmp/{_dashed(story.folder)}/chats/{name}.jsonl"


FORMATS = {
    "claude-code": Format(_claude_code, _claude_code_location),
    "codex": Format(_codex, _codex_location),
    "dsh": Format(_dsh, _dsh_location),
    "opencode": Format(_opencode, _opencode_location),
    "pi": Format(_pi, _pi_location),
    "gemini-cli": Format(_gemini_cli, _gemini_cli_location),
}
