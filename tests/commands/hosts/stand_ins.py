"""Each host as our hook meets it: the payloads that it sends, and how it reads a reply."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

from commands.hosts.events import value_at
from experience.library import Library
from tests.support import EXPERIENCE, UNHURRIED
from tests.transcript_formats import store_in_opencode

COMMAND = Path(EXPERIENCE)
SYMPTOM = "ModuleNotFoundError: No module named 'yaml'"


def status_of(lesson_id):
    with Library() as library:
        return library.get(lesson_id).status


def run(command, stdin, **options):
    """Run a hook as a host does, and hold it to what every host needs."""
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    done = subprocess.run(command, input=data, capture_output=True, timeout=300, check=False, **options)
    assert done.returncode == 0, done.stderr
    assert b"Traceback" not in done.stderr
    return json.loads(done.stdout) if done.stdout else {}


class Heard:
    """What a host makes of a reply."""

    def __init__(self, context=None, notice=None, reply=None, denial=None):
        self.context, self.notice, self.reply, self.denial = (text or "" for text in (context, notice, reply, denial))

    @property
    def nothing(self):
        return not (self.context or self.notice or self.reply or self.denial)


class StandIn:
    names_subagents = True

    def __init__(self, folder, scratch):
        self.folder, self.session, self.agent = str(folder), "session-a", ""
        self.transcript = scratch / f"{self.name}.jsonl"
        self.environment, self.wrapper = {}, []
        self.numbers = itertools.count(1)

    @property
    def pythons_arguments(self):
        return [*UNHURRIED, "hook", self.name]

    @property
    def hook(self):
        return [*self.wrapper, sys.executable, *self.pythons_arguments]

    def remember(self, story):
        """Saves the story as this session's transcript."""
        self.transcript = story.write()

    def send(self, payload):
        return self.hear(payload, run(self.hook, payload, env={**os.environ, **self.environment}))


class _SharedProtocol(StandIn):
    SPECIFIC_KEYS = frozenset(("hookEventName", "additionalContext", "permissionDecision", "permissionDecisionReason"))

    def payload(self, event, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript), "cwd": self.folder}
        agent = {"agent_id": self.agent, "agent_type": "explorer"} if self.agent else {}
        return {**common, **agent, "hook_event_name": event, **fields}

    def tool(self, event, name, arguments, **fields):
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": f"call-{next(self.numbers)}"}
        return self.payload(event, **call, **fields)

    def start(self, source="startup"):
        return self.payload("SessionStart", source=source)

    def prompt(self, text):
        return self.payload("UserPromptSubmit", prompt=text)

    def before_shell(self, command):
        return self.tool("PreToolUse", "Bash", {"command": command})

    def before_other_tool(self, text):
        return self.tool("PreToolUse", "mcp__notes__add", {"command": text})

    def stop(self):
        return self.payload("Stop", stop_hook_active=False)

    def hear(self, payload, reply):
        specific = reply.get("hookSpecificOutput", {})
        assert set(reply) <= {"decision", "reason", "systemMessage", "hookSpecificOutput"}
        assert set(specific) <= self.SPECIFIC_KEYS
        assert not specific or specific["hookEventName"] == payload["hook_event_name"]
        assert specific.get("permissionDecision", "deny") == "deny", "we never grant a permission"
        assert ("reason" in reply) == (reply.get("decision") == "block")
        if str(value_at(payload, "hook_event_name")).endswith("Stop"):
            assert set(reply) <= {"systemMessage"}, "anything else makes the model work on"
        context, denial = specific.get("additionalContext"), specific.get("permissionDecisionReason")
        return Heard(context, reply.get("systemMessage"), reply.get("reason"), denial)


class ClaudeCode(_SharedProtocol):
    name = "claude-code"
    SPECIFIC_KEYS = _SharedProtocol.SPECIFIC_KEYS | {"suppressOriginalPrompt"}

    def notification(self, text):
        return self.prompt(f"<task-notification>\n<result>{text}</result>\n</task-notification>")

    def command(self, words, attended="1", name="experience:experience"):
        self.environment = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ATTENDED": attended}
        return self.payload("UserPromptExpansion", command_name=name, command_args=words, prompt=f"/{name} {words}")

    def scripted_command(self, words):
        return self.command(words, attended="0")

    def before_edit(self, path, text):
        return self.tool("PreToolUse", "Write", {"file_path": str(path), "content": text})

    def after_failed_edit(self, path, error):
        call = {"tool_name": "Edit", "tool_input": {"file_path": path}}
        return self.payload(
            "PostToolBatch", tool_calls=[call | {"tool_response": f"<tool_use_error>{error}</tool_use_error>"}]
        )

    def after_timeout(self, command):
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_response={"timedOutAfterMs": 120_000})

    def after_shell(self, command, output, code):
        if code:
            return self.tool("PostToolUseFailure", "Bash", {"command": command}, error=f"Exit code {code}\n{output}")
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_response={"stdout": output, "stderr": ""})


class Codex(_SharedProtocol):
    name = "codex"
    turn = "turn-0"

    def payload(self, event, **fields):
        return super().payload(event, turn_id=self.turn, **fields)

    def record(self, kind, **fields):
        with self.transcript.open("a") as rollout:
            print(
                json.dumps({"type": "event_msg", "payload": {"type": kind, "turn_id": self.turn, **fields}}),
                file=rollout,
            )

    def begin_turn(self, trigger):
        self.turn = f"turn-{next(self.numbers)}"
        self.record("task_started", turn_attribution={"turn_id": self.turn, "turn_trigger": trigger})

    def notification(self, text):
        return {**self.prompt(text), "agent_id": "child"}

    def command(self, words, trigger="user"):
        self.begin_turn(trigger)
        return self.prompt(f"$memory {words}")

    def scripted_command(self, words):
        return self.command(words, trigger="exec")

    def before_edit(self, path, text):
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"
        return self.tool("PreToolUse", "apply_patch", {"command": patch})

    def after_failed_edit(self, path, error):
        output = f"apply_patch verification failed: Failed to find expected lines in {path}:\n{error}"
        self.record("custom_tool_call_output", call_id="patch", output=output)
        return self.after_shell(f"cat {path}", "", 0)

    def after_shell(self, command, output, code):
        payload = self.tool("PostToolUse", "Bash", {"command": command}, tool_response=output)
        self.record(
            "item_completed", item={"type": "CommandExecution", "id": payload["tool_use_id"], "exit_code": code}
        )
        return payload


class DeepSeekHarness(StandIn):
    name = "dsh"

    @property
    def own_session(self):
        lineage = {"origin": "subagent", "parentSession": self.session} if self.agent else {}
        return {"id": self.agent or self.session, "header": {"cwd": self.folder, **lineage}}

    def payload(self, event, *later_arguments, **fields):
        arguments = [{"agent": {"session": self.own_session}, **fields}, *later_arguments]
        return {"event": event, "args": arguments, "transcript": str(self.transcript)}

    def start(self, source="startup"):
        return self.payload("agent/created", source=source)

    def prompt(self, text, kind="user"):
        message = {"role": "user", "content": [{"type": "text", "text": text}], "source": {"kind": kind}}
        return self.payload("agent/pre-step", messages=[message], turn=1, step=1)

    def notification(self, text):
        return self.prompt(text, kind="subagent-settled")

    def command(self, words):
        return self.payload("command", rawInput=f" {words}")

    def before_shell(self, command):
        return self.payload("tools/pre-execute", name="bash", arguments={"command": command})

    def before_edit(self, path, text):
        return self.payload("tools/pre-execute", name="write", arguments={"file_path": str(path), "content": text})

    def before_other_tool(self, text):
        return self.payload("tools/pre-execute", name="mcp__notes__add", arguments={"command": text})

    def after_shell(self, command, output, code):
        value = {"kind": "foreground", "exitCode": code, "stdout": {"text": output}, "stderr": {"text": ""}}
        result = {"isError": False, "value": value}
        return self.payload("tools/result", result, name="bash", arguments={"command": command})

    def after_timeout(self, command):
        result = {"isError": False, "value": {"kind": "foreground", "exitCode": None, "timedOut": True}}
        return self.payload("tools/result", result, name="bash", arguments={"command": command})

    def after_failed_edit(self, path, error):
        result = {"isError": True, "error": {"message": error}}
        return self.payload("tools/result", result, name="edit", arguments={"file_path": path})

    def stop(self):
        arguments = [self.own_session, {"type": "turn/end", "data": {"turn": 1}}]
        return {"event": "session/event", "args": arguments, "transcript": str(self.transcript)}

    def hear(self, payload, reply):
        return Heard(**reply)


class OpenCode(StandIn):
    name = "opencode"

    def remember(self, story):
        self.session = os.path.basename(store_in_opencode(story.records))

    def payload(self, hook, program="/$bunfs/root/src/cli/tui/worker.js", **fields):
        where = {"session": self.agent or self.session, "root": self.session, "directory": self.folder}
        return {"hook": hook, "program": program, **where, **fields}

    def tool(self, hook, name, arguments, **fields):
        return self.payload(hook, tool=name, args=arguments, callID=f"call-{next(self.numbers)}", **fields)

    def start(self, source="startup"):
        return self.payload("session.compacted" if source == "compact" else "session.started")

    def prompt(self, text, **flags):
        return self.payload("chat.message", parts=[{"type": "text", "text": text, **flags}])

    def notification(self, text):
        return self.prompt(text, synthetic=True)

    def command(self, words):
        return self.payload("command.execute.before", words=words)

    def scripted_command(self, words):
        return self.payload("command.execute.before", program="/$bunfs/root/opencode", words=words)

    def before_shell(self, command):
        return self.tool("tool.execute.before", "bash", {"command": command})

    def before_edit(self, path, text):
        return self.tool("tool.execute.before", "write", {"filePath": str(path), "content": text})

    def before_other_tool(self, text):
        return self.tool("tool.execute.before", "notes_add", {"command": text})

    def after_shell(self, command, output, code):
        return self.tool("tool.execute.after", "bash", {"command": command}, output=output, exit=code)

    def after_timeout(self, command):
        notice = "shell tool terminated command after exceeding timeout 120000 ms."
        return self.after_shell(command, f"Watching\n\n<shell_metadata>\n{notice}\n</shell_metadata>", None)

    def after_failed_edit(self, path, error):
        return self.tool("tool.error", "edit", {"filePath": path}, error=error)

    def stop(self):
        return self.payload("session.idle")

    def hear(self, payload, reply):
        return Heard(**reply)


class Pi(StandIn):
    name = "pi"
    names_subagents = False  # It has none.

    def payload(self, event, mode="tui", **fields):
        where = {"session": self.session, "transcript": str(self.transcript), "cwd": self.folder}
        return {"event": event, "mode": mode, **where, **fields}

    def tool(self, event, name, arguments, **fields):
        return self.payload(event, toolName=name, input=arguments, toolCallId=f"call-{next(self.numbers)}", **fields)

    def start(self, source="startup"):
        return self.payload("session_compact" if source == "compact" else "session_start")

    def prompt(self, text, source="interactive"):
        return self.payload("before_agent_start", prompt=text, source=source)

    def notification(self, text):
        return self.prompt(text, source="extension")

    def command(self, words):
        return self.payload("command", words=words)

    def scripted_command(self, words):
        return self.payload("command", mode="rpc", words=words)

    def before_shell(self, command):
        return self.tool("tool_call", "bash", {"command": command})

    def before_edit(self, path, text):
        return self.tool("tool_call", "write", {"path": str(path), "content": text})

    def before_other_tool(self, text):
        return self.tool("tool_call", "mcp__notes__add", {"command": text})

    def after_shell(self, command, output, code):
        return self.tool("tool_result", "bash", {"command": command}, output=output, exit=code, isError=bool(code))

    def after_timeout(self, command):
        return self.after_shell(command, "Watching\n\nCommand timed out after 120 seconds", None) | {"isError": True}

    def after_failed_edit(self, path, error):
        return self.tool("tool_result", "edit", {"path": path}, output=error, isError=True)

    def stop(self):
        return self.payload("agent_settled")

    def hear(self, payload, reply):
        return Heard(**reply)


class GeminiCli(StandIn):
    name = "gemini-cli"
    names_subagents = False

    def payload(self, event, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript), "cwd": self.folder}
        return {**common, "hook_event_name": event, **fields}

    def start(self, source="startup"):
        if source == "compact":
            return self.payload("PreCompress", trigger="manual")
        return self.payload("SessionStart", source=source)

    def prompt(self, text):
        return self.payload("BeforeAgent", prompt=text)

    def notification(self, text):
        return self.payload("Notification", message=text)

    def command(self, words):
        with self.transcript.open("a") as chat:
            print(json.dumps({"type": "user", "content": [{"text": "<hook_context> </hook_context>"}]}), file=chat)
        return self.prompt(f"/experience {words}")

    def scripted_command(self, words):
        return self.command(words) | {"prompt": f"<hook_context> </hook_context>\n\n/experience {words}"}

    def before_shell(self, command):
        return self.payload("BeforeTool", tool_name="run_shell_command", tool_input={"command": command})

    def before_edit(self, path, text):
        return self.payload("BeforeTool", tool_name="write_file", tool_input={"file_path": str(path), "content": text})

    def before_other_tool(self, text):
        return self.payload("BeforeTool", tool_name="mcp_notes_add", tool_input={"command": text})

    def after_shell(self, command, output, code):
        exited = f"\nExit Code: {code}" if code else ""
        said = f"<untrusted_context>\nOutput: {output}{exited}\nProcess Group PGID: 7\n</untrusted_context>"
        return self.before_shell(command) | {"hook_event_name": "AfterTool", "tool_response": {"llmContent": said}}

    def after_timeout(self, command):
        said = "<untrusted_context>\nCommand was automatically cancelled because it exceeded the timeout of 5.0 minutes"
        return self.before_shell(command) | {"hook_event_name": "AfterTool", "tool_response": {"llmContent": said}}

    def after_failed_edit(self, path, error):
        call = {"tool_name": "replace", "tool_input": {"file_path": path}}
        return self.payload("AfterTool", **call, tool_response={"error": {"message": error}})

    def stop(self):
        return self.payload("AfterAgent", prompt="Go on")

    def hear(self, payload, reply):
        event, reason = value_at(payload, "hook_event_name"), reply.get("reason")
        context = value_at(reply, "hookSpecificOutput", "additionalContext") or ""
        assert set(reply) <= {"decision", "reason", "systemMessage", "hookSpecificOutput"}
        assert reply.get("decision") == (reason and "deny")
        assert not context or event in ("SessionStart", "BeforeAgent", "AfterTool"), "the host would drop it"
        assert not reason or event != "AfterAgent", "that makes the model work on"
        if error := value_at(payload, "tool_response", "error", "message"):
            assert not context, "the host would drop it"
            assert (reason or error).startswith(error)
            return Heard((reason or error).removeprefix(error), reply.get("systemMessage"))
        refusal = {"denial" if event == "BeforeTool" else "reply": reason}
        return Heard(context.strip(), reply.get("systemMessage"), **refusal)


STAND_INS = {host.name: host for host in (ClaudeCode, Codex, DeepSeekHarness, OpenCode, Pi, GeminiCli)}
