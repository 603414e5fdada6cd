import json

from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.shop import play


def test_the_plugin_is_valid_and_gone_from_the_host_once_uninstalled(installed, machine):
    claude_code = installed(ClaudeCode)
    marketplace = machine.home / ".claude/experience"
    for folder in (marketplace, marketplace / "plugin"):
        verdict = machine.run("claude", "plugin", "validate", folder)
        assert "Validation passed" in verdict
        assert "warning" not in verdict
    assert play(claude_code, "Say hello").first_sight("session-to-knowledge") == 0

    machine.run("experience", "uninstall", "claude-code")

    assert play(claude_code, "Say goodbye").first_sight("session-to-knowledge") is None
    assert json.loads(machine.run("claude", "plugin", "list", "--json")) == []
