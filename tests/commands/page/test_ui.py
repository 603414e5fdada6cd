"""The verb that starts the page."""

import os
import re
import signal
import socket
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from commands.cli import chat
from commands.page.server import serving
from tests.commands.hosts.stand_ins import COMMAND


@pytest.fixture
def terminal():
    ours, theirs = pytest.importorskip("pty", reason="POSIX only: pseudo-terminals").openpty()
    yield theirs
    os.close(ours)
    os.close(theirs)


def refusal(*options, stdin, **environment):
    command, environment = [COMMAND, "ui", "--no-open", *options], os.environ | environment
    done = subprocess.run(command, stdin=stdin, env=environment, capture_output=True, text=True, timeout=30)
    assert done.returncode == 2
    return done.stderr


def fetch(address):
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request("GET", f"{parts.path}?{parts.query}")
        return connection.getresponse().read().decode()


@pytest.mark.parametrize("in_a_project", [True, False])
def test_it_opens_the_browser_on_all_projects_and_stops_at_ctrl_c(terminal, add, tmp_path, in_a_project):
    add("From another project", project="example.test/team/other")
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.new" && mv "{opened}.new" "{opened}"\n')
    browser.chmod(0o755)
    process = subprocess.Popen(
        [COMMAND, "ui", *["--all-projects"] * in_a_project],
        cwd=None if in_a_project else tmp_path,
        stdin=terminal,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"BROWSER": str(browser)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits "ignore".
    )
    try:
        address = re.search(r"http://127\.0\.0\.1:\S+", process.stderr.readline())[0]
        assert "From another project" in fetch(address)
        deadline = time.monotonic() + 30
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        assert opened.read_text().strip() == address
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert process.stderr.read() == "Ctrl-C stops it.\n"
    finally:
        process.kill()
        process.communicate()


def test_it_does_not_start_without_a_terminal():
    assert "needs a person at a terminal" in refusal(stdin=subprocess.DEVNULL)


def test_it_does_not_start_for_an_agent_even_at_a_terminal(terminal):
    assert "Only a person" in refusal(stdin=terminal, CLAUDECODE="1")


def test_chat_answers_with_the_terminal_command(project):
    answer = chat.answer("ui", folder=str(project), host="claude-code", session="a", person=True)

    assert answer == "Run this in a terminal: experience ui"


def test_a_port_in_use_is_named(terminal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])

        assert f"Cannot listen on port {port}: Address already in use." in refusal("--port", port, stdin=terminal)


def test_it_listens_on_loopback_only_and_each_run_has_its_own_token(visitor, monkeypatch):
    bound, bind = [], socket.socket.bind
    monkeypatch.setattr(socket.socket, "bind", lambda self, address: bound.append(address[0]) or bind(self, address))

    with serving(visitor) as one, serving(visitor) as other:
        assert "No lessons yet" in fetch(one)
        assert "It is new on every run" in fetch(urlsplit(one)._replace(path=urlsplit(other).path).geturl())

    assert bound == ["127.0.0.1"] * 2
