"""A scripted model on loopback. Tests script the model and watch its requests; the hosts are real."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import attrs

from tests.real_hosts.machine import wait_for
from tests.real_hosts.wire import PROTOCOLS, ChatCompletions, Say

DONE = "That is all done."
OUTAGE = object()  # A step at which the provider refuses the request, so that the turn ends in an error.


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


@attrs.define
class Script:
    """The model's replies to one prompt. `requests[n]` is all the text it had been sent when it chose step n."""

    steps: tuple
    requests: dict = attrs.Factory(dict)

    @property
    def finished(self):
        return len(self.steps) in self.requests

    def first_sight(self, text):
        """How many steps had been taken when `text` first reached the model, or None if it never did."""
        return min((step for step, request in self.requests.items() if text in request), default=None)


class ScriptedModel(ThreadingHTTPServer):
    """Finds its place from the request alone, so retries and side requests never use up a step."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scripts = {}
        self.requests = []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def expect(self, prompt, *steps):
        self.scripts[prompt] = Script(steps)
        return self.scripts[prompt]

    def converse(self, send):
        """A function that has `send` put a prompt to a running host, and waits for the script to be played."""

        def say(prompt, *steps):
            script = self.expect(prompt, *steps)
            send(prompt)
            wait_for(lambda: script.finished, lambda: f"The model got to the steps {list(script.requests)}.")
            return script

        return say

    def saw(self, text):
        return any(text in request for request in self.requests)

    def reply(self, protocol, body):
        text = "\n".join(_texts(body))
        self.requests.append(text)
        script, taken = None, 0
        for said in protocol.conversation(body):
            if said is None:
                taken += 1
            elif said.strip() in self.scripts:
                script, taken = self.scripts[said.strip()], 0
        if script is None or body.get("tools", [] if protocol is ChatCompletions else None) == []:  # As for a title.
            return Say("Noted.")
        script.requests.setdefault(taken, text)
        return script.steps[taken] if taken < len(script.steps) else Say(DONE)


def _server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        protocol = PROTOCOLS.get(urlsplit(self.path).path)
        if protocol is None:
            return self.send_error(404)
        reply = self.server.reply(protocol, body)
        if reply is OUTAGE:
            return self.send_error(400)
        stream = "".join(map(_server_sent, protocol.events(reply, body))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        return self.wfile.write(stream)

    def log_message(self, *_):
        pass
