"""Codex gets hooks in `hooks.json`, our MCP server in `config.toml`, and the skills."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator

from commands.hosts.codex import config_file
from commands.hosts.codex.adapter import EDIT_TOOL, SHELL_TOOL
from commands.hosts.events import text_at, value_at
from commands.hosts.install import json_settings
from commands.hosts.install.hook_definitions import PARTING, PATIENT, QUICK, Hook
from commands.hosts.install.json_settings import Document, editing, section
from commands.hosts.install.plan import Patch, Plan, Setup
from commands.hosts.install.user_files import text_of
from experience.store.health import Check

# Codex's trust is bound to each definition: change one, even its timeout, and it is skipped until trusted again.
HOOKS = (
    Hook("SessionStart", QUICK),
    Hook("SubagentStart", QUICK),
    Hook("UserPromptSubmit", PATIENT),
    Hook("PreToolUse", QUICK, f"{SHELL_TOOL}|{EDIT_TOOL}"),
    Hook("PostToolUse", QUICK, SHELL_TOOL),
    Hook("Stop", PATIENT),
    Hook("SubagentStop", PATIENT),
    Hook("Interrupt", PARTING),
    Hook("SessionEnd", PARTING),
)
SERVER = "experience"
# Known by the end of its path, so that settings copied from another machine are mended and not doubled.
_LAUNCHER = r"[/\\]experience[/\\]bin[/\\]experience(\.cmd)?"
_OUR_COMMAND = re.compile(f"{_LAUNCHER}['\"]? hook codex$")
_HOW_TO_TRUST = "Start `codex` in a terminal and trust the hooks when it asks, or under /hooks"


def plan(setup: Setup) -> Plan:
    hooks = Patch(
        path=setup.folder / "hooks.json",
        add=editing(lambda document: _add_hooks(document, setup)),
        remove=editing(_remove_hooks),
        plain_utf8=True,
    )
    server = Patch(
        path=setup.folder / "config.toml",
        add=lambda text: _add_server(text, setup),
        remove=lambda text: _remove_server_and_trust(text, setup),
    )
    notes = (
        "Codex will ask once, when you next start it, whether to trust these hooks. Until you do, it skips them.",
        f"After that, `{setup.host.chat} review` there shows what waits for your approval.",
    )
    return Plan(files=setup.skills(setup.folder / "skills"), patches=(hooks, server), notes=notes)


def check(setup: Setup) -> Iterator[Check]:
    path = setup.folder / "config.toml"
    config = tomllib.loads(text_of(path))
    # Codex still reads the switch's old name, unless the new one is set too.
    switch = "codex_hooks" if value_at(config, "features", "hooks") is None else "hooks"
    if value_at(config, "features", switch) is False:
        yield Check(False, "all hooks are switched off", f"Remove `{switch} = false` under [features] in {path}")
    states: dict[str, list[str]] = {}
    for event, state in _trust(setup, config):
        states.setdefault(state, []).append(event)
    if set(states) == {"trusted"}:
        yield Check(True, "the hooks are trusted")
    for state in sorted(set(states) - {"trusted"}):
        is_yet_to_ask = state == "untrusted"  # As after every first `install`.
        yield Check(is_yet_to_ask, f"hooks are {state}, so Codex skips them: {', '.join(states[state])}", _HOW_TO_TRUST)


def _trust(setup: Setup, config: Document) -> Iterator[tuple[str, str]]:
    """Each of our hooks' event, and whether it is trusted, untrusted, modified or disabled."""
    path = setup.folder / "hooks.json"
    document = json_settings.parse(text_of(path))
    for hook in HOOKS:
        event = _in_snake_case(hook.event)
        for position, index, group in _ours(document, hook.event):
            keys = (f"{file}:{event}:{position}:{index}" for file in (path, setup.folder.resolve() / path.name))
            state = next(filter(None, (value_at(config, "hooks", "state", key) for key in keys)), None)
            if value_at(state, "enabled") is False:
                yield hook.event, "disabled"
            elif not (trusted := text_at(state, "trusted_hash")):
                yield hook.event, "untrusted"
            else:
                yield hook.event, "trusted" if trusted == digest(event, group, index) else "modified"


def _in_snake_case(event: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()


def digest(event: str, group: Document, index: int) -> str:
    """A definition's hash as Codex computes it. We only compare it: trust is the person's to give."""
    definition = {**group, "event_name": event, "hooks": [{"async": False, **group["hooks"][index]}]}
    canonical = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"


def _ours(document: Document, event: str) -> list[tuple[int, int, Document]]:
    """Our handlers for an event: the position of the group, the handler's index in it, and the group."""
    groups = value_at(document, "hooks", event)
    return [
        (position, index, group)
        for position, group in enumerate(groups if isinstance(groups, list) else [])
        if isinstance(value_at(group, "hooks"), list)
        for index, handler in enumerate(group["hooks"])
        if _OUR_COMMAND.search(text_at(handler, "command"))
    ]


def _add_hooks(document: Document, setup: Setup) -> None:
    # Trust is bound to a hook's position too, so ours go last and then stay where they are.
    for hook in HOOKS:
        groups = section(document, "hooks").setdefault(hook.event, [])
        if not isinstance(groups, list):
            raise ValueError(f'"hooks.{hook.event}" is not a list')
        wanted = hook.group(setup)
        found = _ours(document, hook.event)
        if not found:
            groups.append(wanted)
        for position, index, group in found:
            if len(group["hooks"]) == 1:
                groups[position] = wanted
            else:
                group["hooks"][index] = wanted["hooks"][0]


def _remove_hooks(document: Document) -> None:
    for hook in HOOKS:
        for position, index, group in reversed(_ours(document, hook.event)):
            groups = document["hooks"][hook.event]
            del group["hooks"][index]
            if not group["hooks"]:
                del groups[position]
            if not groups:
                del document["hooks"][hook.event]


def _add_server(text: str, setup: Setup) -> str:
    present = value_at(tomllib.loads(text), "mcp_servers", SERVER)
    if present is not None and (not _is_our_server(present) or text_at(present, "command") == str(setup.launcher)):
        return text  # A server that the user set up under this name stays as it is.
    # Without the last key Codex asks before each proposal, which a person has to approve in any case.
    server = {"command": str(setup.launcher), "args": ["mcp"], "default_tools_approval_mode": "approve"}
    return config_file.with_entry(text, "mcp_servers", SERVER, server)


def _remove_server_and_trust(text: str, setup: Setup) -> str:
    """Codex notes its trust in each of our hooks here, and would keep the notes for ever."""
    config = tomllib.loads(text)
    ours = {digest(_in_snake_case(hook.event), hook.group(setup), 0) for hook in HOOKS}
    states = value_at(config, "hooks", "state")
    if isinstance(states, dict):
        noted = [key for key, state in states.items() if text_at(state, "trusted_hash") in ours]
        text = config_file.without_entries(text, ("hooks", "state"), noted)
    if _is_our_server(value_at(config, "mcp_servers", SERVER)):
        text = config_file.without_entries(text, ("mcp_servers",), [SERVER])
    return text


def _is_our_server(server: object) -> bool:
    return bool(re.search(f"{_LAUNCHER}$", text_at(server, "command")))
