"""An installed JavaScript plugin in Node.js, on its way to the hook and back. pi's stands for all three."""

import json
import shutil
import subprocess
import sys

import pytest

from commands.hosts.install.plan import Setup
from experience.hosts import HOSTS
from tests.support import WINDOWS, need

A_TOOL_CALL = """
const [plugin, command] = process.argv.slice(1)
const handlers = {}
const { default: load } = await import(plugin)
load({ on: (name, handler) => (handlers[name] = handler) })
const sessionManager = { getSessionId: () => 'a', getSessionFile: () => '' }
const call = { toolName: 'bash', toolCallId: '1', input: { command } }
console.log(JSON.stringify((await handlers.tool_call(call, { cwd: process.cwd(), sessionManager })) ?? {}))
process.exit()
"""
UNHURRIED = "const soon = setTimeout; globalThis.setTimeout = (work, time) => soon(work, time * 20)"
LATE = "import json, time; time.sleep(20); print(json.dumps(dict(denial='late')))"


@pytest.fixture
def setup(run, tmp_path, monkeypatch):
    need(shutil.which("node"), "Node.js is not installed")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "Jane O'Doe 张三 (R&D)"))
    run("install", "pi")
    return Setup(host=HOSTS["pi"])


def verdict(setup, command, prelude=""):
    plugin = shutil.copyfile(setup.folder / "extensions/experience.js", setup.folder / "as-a-module.mjs")
    node = ["node", "--input-type=module", "--eval", prelude + A_TOOL_CALL, plugin.as_uri(), command]
    done = subprocess.run(node, input=b"", capture_output=True, timeout=300, check=True)
    assert done.stderr == b"", "it would be drawn over the host's screen"
    return json.loads(done.stdout)


def test_a_denial_comes_back_from_a_folder_of_any_name(setup):
    assert "Only the user" in verdict(setup, "experience approve 1 # 批准", UNHURRIED)["reason"]


@pytest.mark.parametrize(
    ("posix", "cmd"),
    [
        ("echo '{\"denial\": '; exit 2", '@echo {"denial": \r\n@exit /b 2'),
        (f'exec "{sys.executable}" -c "{LATE}"', f'@"{sys.executable}" -c "{LATE}"'),
    ],
    ids=["broken", "hanging"],
)
def test_the_call_runs_whatever_is_wrong_with_the_launcher(setup, posix, cmd):
    setup.launcher.write_bytes((cmd if WINDOWS else f"#!/bin/sh\n{posix}\n").encode())

    assert verdict(setup, "experience approve 1") == {}


def test_the_call_runs_when_our_folder_is_gone(setup):
    shutil.rmtree(setup.ours)

    assert verdict(setup, "experience approve 1") == {}
