"""Drives the real DeepSeek Harness."""

import json
import re
from contextlib import contextmanager
from functools import partial
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from uuid import uuid4

from tests.real_hosts.machine import PATIENCE, wait_for
from tests.real_hosts.wire import Call

OWN_PATCHES = """\
# Nothing but the conversation goes to the provider.
- {id: session-title-llm, disabled: true}
- {id: session-log-deepseek, disabled: true}
"""


class Dsh:
    name = "dsh"
    chat_command = "/memory"

    def __init__(self, machine, model):
        self.machine = machine
        self.model = model
        self.patch_file = machine.home / ".dsh/cordis.patch.yml"
        machine.environment |= {
            "DSH_HOME": str(self.patch_file.parent),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": "dummy-key",
            "DEEPSEEK_BASE_URL": model.url,
        }
        machine.write(self.patch_file, OWN_PATCHES)

    def install(self):
        self.machine.run("experience", "install", self.name)

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run a command"})

    def write(self, path, text):
        return Call("write", {"file_path": str(path), "content": text})

    def misedit(self, path):
        change = {"file_path": str(path), "old_string": "absent", "new_string": "new"}
        return [Call("read", {"file_path": str(path)}), Call("edit", change)]

    def delegate(self, task):
        return [Call("subagent", {"description": "Delegate", "prompt": task})]

    def our_tool(self, name, **arguments):
        return [Call(f"mcp__experience__{name}", arguments)]

    def unattended(self, prompt, status=0):
        return self.machine.run("dsh", "--profile", "headless", prompt, status=status)

    @contextmanager
    def web(self):
        log = self.machine.root / "web.log"
        command = ("dsh", "--profile", "web", "--no-open", "--host", "127.0.0.1", "--port", "0")
        with log.open("w") as output, self.machine.process(*command, stdout=output, stderr=output):
            login = wait_for(lambda: re.search(r"(http://127\.0\.0\.1:\d+)/\S+(?=\s)", log.read_text()), log.read_text)
            yield WebPage(origin=login[1], login=login[0])

    @contextmanager
    def session(self):
        with self.web() as page:
            yield self.model.converse(partial(page.prompt, page.open_session(self.machine.project)))

    @contextmanager
    def chat(self):
        with self.web() as page:
            session = page.open_session(self.machine.project)
            yield lambda words: page.command(session, f"{self.chat_command} {words}")["text"]


class WebPage:
    """Makes the calls that the web front end's page makes, logged in by the link that the host prints."""

    def __init__(self, origin, login):
        self.origin = origin
        self.browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.browser.open(login, timeout=PATIENCE).close()

    def call(self, method, **args):
        body = {"type": "client-request", "rpcId": str(uuid4()), "method": method, "payload": {"args": args}}
        request = Request(
            f"{self.origin}/api/{method}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with self.browser.open(request, timeout=PATIENCE) as response:
            result = json.load(response)["result"]
        assert "value" in result, result
        return result["value"]

    def open_session(self, folder):
        return self.call("session/create", request={"cwd": str(folder)})["sessionId"]

    def command(self, session, line):
        return self.call("commands/execute", agentId=session, line=line, submittedAttachments=[])["result"]

    def prompt(self, session, text):
        content = [{"type": "text", "text": text}]
        request = {"requestId": str(uuid4()), "sessionId": session, "mode": "queue", "content": content}
        self.call("session/prompt", request=request)
