"""A person at a terminal: tmux on a private socket."""

import re
import shutil
import tempfile
import time
from contextlib import contextmanager

from tests.real_hosts.machine import wait_for
from tests.real_hosts.model import DONE


class Terminal:
    def __init__(self, machine, socket):
        self.machine = machine
        self.socket = socket

    def tmux(self, *arguments):
        return self.machine.run("tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-").rstrip()

    def wait_until(self, condition):
        """The screen, once it meets the condition."""
        return wait_for(lambda: condition(screen := self.screen()) and screen, self.screen)

    def wait_for(self, text):
        return self.wait_until(lambda screen: text in screen)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def press(self, key):
        self.tmux("send-keys", key)

    def submit(self, line):
        """An Enter that comes together with the text is taken for part of a paste, so wait for the echo."""
        echo = re.compile(rf"^[❯›]\s(.*){re.escape(line)}", re.MULTILINE)
        earlier = len(echo.findall(self.screen()))
        self.type(line)
        screen = self.wait_until(lambda screen: len(echo.findall(screen)) > earlier)
        if echo.findall(screen)[-1]:  # A busy host had not yet cleared the previous line from its input box.
            self.press("C-u")
            self.wait_until(lambda screen: len(echo.findall(screen)) == earlier)
            self.submit(line)
        else:
            self.press("Enter")

    def ask(self, line, heading):
        """Submits a line and returns what the screen shows under the next `heading`."""
        earlier = self.screen().count(heading)
        self.submit(line)
        self.wait_until(lambda screen: screen.count(heading) > earlier)
        return self.settled().rpartition(heading)[2]

    def settled(self):
        """The screen, once it has stopped changing."""
        return self.wait_until(lambda screen: time.sleep(0.3) or screen == self.screen())

    def enter(self, line):
        """Submits a line, wherever the host echoes it."""
        earlier = self.screen().count(line)
        self.type(line)
        self.wait_until(lambda screen: screen.count(line) > earlier)
        time.sleep(0.5)  # An Enter soon after the text is taken for part of a paste.
        self.press("Enter")


@contextmanager
def terminal(machine, *command):
    folder = tempfile.mkdtemp()  # A socket's path has room for about 100 bytes, which pytest's folders can pass.
    opened = Terminal(machine, f"{folder}/tmux")
    opened.tmux("new-session", "-d", "-x", "160", "-y", "120", *command, ";", "set", "remain-on-exit", "on")
    try:
        yield opened
    finally:
        opened.tmux("kill-server")
        shutil.rmtree(folder)


class TerminalHost:
    """What a person does in a host's terminal UI, which its driver opens with `window()`."""

    @contextmanager
    def session(self):
        with self.window() as window:
            yield self.model.converse(lambda prompt: window.ask(prompt, DONE))

    @contextmanager
    def chat(self):
        with self.window() as window:
            yield lambda words: window.ask(f"{self.chat_command} {words}", self.reply_heading)


class RedrawingHost:
    """The same for a terminal UI that marks neither its input line nor our answers, and may redraw what it showed."""

    @contextmanager
    def session(self):
        with self.window() as window:

            def send(prompt):
                earlier = window.screen().count(DONE)
                window.enter(prompt)
                window.wait_until(lambda screen: screen.count(DONE) > earlier)

            yield self.model.converse(send)

    @contextmanager
    def chat(self):
        """Only for commands whose answer names a lesson. The function returns the whole screen."""

        def answers(screen):
            return [line.strip() for line in screen.splitlines() if "exp-" in line and self.chat_command not in line]

        def ask(words):
            earlier = answers(window.screen())
            window.enter(f"{self.chat_command} {words}")
            window.wait_until(lambda screen: answers(screen) not in (earlier, []))
            return window.settled()

        with self.window() as window:
            yield ask
