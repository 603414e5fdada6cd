"""How each host writes down the stories of `tests.builders`."""

import json
import os
import re
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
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


FORMATS = {
    "claude-code": Format(_claude_code, _claude_code_location),
    "codex": Format(_codex, _codex_location),
    "dsh": Format(_dsh, _dsh_location),
}
