import json

import pytest

from commands.hosts.events import Answer
from commands.hosts.gemini_cli import adapter, installer
from commands.hosts.install.plan import Setup, quote_on_windows
from experience.hosts import HOSTS
from tests.commands.hosts.test_shells import in_shell
from tests.support import EXPERIENCE, lacking_in_wine


@lacking_in_wine("PowerShell and Bash")
@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_the_hook_gets_its_event_and_succeeds_even_if_it_is_gone(shell, tmp_path):
    def hook(program):
        command = installer.unfailing(f"{quote_on_windows(program)} hook gemini-cli", powershell=shell == "pwsh")
        return in_shell(shell, command, json.dumps({"hook_event_name": "BeforeAgent", "prompt": "/experience list"}))

    assert json.loads(hook(EXPERIENCE))["decision"] == "deny"
    assert hook(str(tmp_path / "gone")) == ""


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("settings.json", {"hooksConfig": {"enabled": False}}),
        ("extensions/extension-enablement.json", {"experience": {"overrides": ["!/home/ada/*"]}}),
    ],
)
def test_doctor_notices_what_switches_us_off(file, content):
    setup = Setup(host=HOSTS["gemini-cli"])
    assert list(installer.check(setup)) == []

    (setup.folder / "extensions").mkdir(parents=True)
    (setup.folder / file).write_text(json.dumps(content))

    assert [finding.ok for finding in installer.check(setup)] == [False]


def test_what_comes_before_a_tool_reaches_the_model_once_after_it(home):
    (home / "hooks").mkdir(parents=True)

    def reply(event, **answer):
        return adapter.write({"hook_event_name": event, "session_id": "a"}, Answer(**answer))

    assert reply("BeforeTool", context="Use pnpm") is None
    assert reply("AfterTool")["hookSpecificOutput"]["additionalContext"] == "Use pnpm"
    assert reply("AfterTool") is None
