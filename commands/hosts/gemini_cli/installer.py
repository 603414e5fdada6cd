"""What `experience install gemini-cli` sets up: one extension folder. None of the user's files is touched."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from commands.hosts.events import value_at
from commands.hosts.gemini_cli.adapter import EDIT_TOOLS, SHELL_TOOL
from commands.hosts.install import json_settings
from commands.hosts.install.hook_definitions import PARTING, PATIENT, QUICK, Hook
from commands.hosts.install.plan import MARK, Plan, Setup
from commands.hosts.install.user_files import text_of
from experience import __version__
from experience.store.health import Check

NAME = "experience"
HOOKS = (
    Hook("SessionStart", QUICK),
    Hook("PreCompress", QUICK, "manual"),
    Hook("BeforeAgent", PATIENT),
    Hook("BeforeTool", QUICK, f"^({'|'.join((SHELL_TOOL, *EDIT_TOOLS))})$"),
    Hook("AfterTool", QUICK),
    Hook("AfterAgent", PATIENT),
    Hook("SessionEnd", PARTING),
)


def plan(setup: Setup) -> Plan:
    extension = setup.folder / "extensions" / NAME
    server = {"command": str(setup.launcher), "args": ["mcp"]}
    documents: dict[Path, dict[str, object]] = {
        extension / "gemini-extension.json": {"name": NAME, "version": __version__, "mcpServers": {NAME: server}},
        extension / "hooks" / "hooks.json": {"hooks": {hook.event: [_group(hook, setup)] for hook in HOOKS}},
    }
    texts = {path: json.dumps({"description": MARK} | one, indent=2) + "\n" for path, one in documents.items()}
    return Plan(
        files={**texts, **setup.skills(extension / "skills")},
        vital=tuple(texts),
        notes=(f"Restart Gemini CLI. `{setup.host.chat} review` there shows what waits for your approval.",),
    )


def check(setup: Setup) -> Iterator[Check]:
    path = setup.folder / "settings.json"
    try:
        settings = json_settings.parse(text_of(path))
        switches = json_settings.parse(text_of(setup.folder / "extensions" / "extension-enablement.json"))
    except ValueError:
        return  # The host allows comments there.
    if value_at(settings, "hooksConfig", "enabled") is False:
        yield Check(False, "all hooks are switched off", f'Remove "enabled": false under "hooksConfig" in {path}')
    if "!" in json.dumps(value_at(switches, NAME, "overrides")):
        yield Check(False, "our extension is disabled in some folders", f"gemini extensions enable {NAME}")


def unfailing(command: str, powershell: bool) -> str:
    """The command, made to succeed whatever happens: to this host a missing hook denies every prompt and call."""
    return f"try {{ {command} }} catch {{}}; exit 0" if powershell else f"{command} 2>/dev/null || true"


def _group(hook: Hook, setup: Setup) -> dict[str, object]:
    command = unfailing(f"{setup.quoted_launcher} hook {setup.host.name}", powershell=os.name == "nt")
    handler = {"type": "command", "name": NAME, "command": command, "timeout": hook.timeout * 1000}
    return {"matcher": hook.matcher, "hooks": [handler]} if hook.matcher else {"hooks": [handler]}
