"""Claude Code gets a plugin in a marketplace of its own, switched on by two entries in the user's settings."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path

from commands.hosts import marks
from commands.hosts.claude_code.adapter import EDIT_TOOLS, MEMORY_COMMAND, PLUGIN_COMMAND, SHELL_TOOLS
from commands.hosts.events import value_at
from commands.hosts.install import json_settings
from commands.hosts.install.hook_definitions import PARTING, PATIENT, QUICK, Hook
from commands.hosts.install.json_settings import Document, drop, editing, section
from commands.hosts.install.plan import MARK, Patch, Plan, Setup
from commands.hosts.install.user_files import is_ours, text_of
from experience import __version__
from experience.store.health import Check

MARKETPLACE = "experience-store"
PLUGIN = f"experience@{MARKETPLACE}"
DESCRIPTION = "Keeps what the agent learned the hard way, once you have approved it."
_CLEANUP, _CLEANUP_DAYS = "cleanupPeriodDays", 30

HOOKS = (
    Hook("SessionStart", QUICK),
    Hook("SubagentStart", QUICK),
    Hook("UserPromptSubmit", QUICK),
    Hook("UserPromptExpansion", PATIENT, PLUGIN_COMMAND),
    Hook("PreToolUse", QUICK, "|".join(SHELL_TOOLS + EDIT_TOOLS)),
    Hook("PostToolUse", QUICK, "|".join(SHELL_TOOLS)),
    Hook("PostToolUseFailure", QUICK),
    Hook("PostToolBatch", QUICK),
    Hook("Stop", PATIENT),
    Hook("SubagentStop", PATIENT),
    Hook("SessionEnd", PARTING),
)
MEMORY_HOOK = Hook("UserPromptExpansion", PATIENT, MEMORY_COMMAND)

# The model must never be able to enter the command. It sees the body only if the hook did not answer.
COMMAND_SKILL = """\
---
name: {name}
description: Review, approve and teach the lessons that the agent has learned
argument-hint: review | approve ID | reject ID | list | why | help
disable-model-invocation: true
---
The experience plugin should have answered this command itself, but its hook did not run. Do not act on the command.
Tell the user that nothing was changed, and that `experience doctor`, in their own terminal, will say what is wrong.

<!-- {mark} -->
"""

README = f"""\
# experience

{DESCRIPTION} Its hooks learn from each turn and recall approved
lessons, with no model call and no network. Type `/experience review` to see what waits for your approval.

`experience install claude-code` wrote this folder and will overwrite it. `experience doctor` checks it, and
`experience uninstall claude-code` removes it and leaves your lessons in place.
"""


def plan(setup: Setup) -> Plan:
    memory_skill = setup.folder / "skills" / MEMORY_COMMAND / "SKILL.md"
    as_memory = setup.as_memory or is_ours(memory_skill)  # Once asked for, it outlives a plain `install`.
    files = _plugin_files(setup, (*HOOKS, MEMORY_HOOK) if as_memory else HOOKS)
    notes = [f"Start a new session. `{setup.host.chat} review` there shows what waits for your approval."]
    if as_memory:
        files[memory_skill] = COMMAND_SKILL.format(name=MEMORY_COMMAND, mark=MARK)
        notes.append("`/memory` now does the same, in place of Claude Code's own `/memory`, until you uninstall.")
    vital = tuple(path for path in files if path.name in ("marketplace.json", "hooks.json"))
    return Plan(files=files, vital=vital, patches=(_settings(setup), *_records(setup)), notes=tuple(notes))


def check(setup: Setup) -> Iterator[Check]:
    path = setup.folder / "settings.json"
    settings = json_settings.parse(text_of(path))
    if settings.get("disableAllHooks"):
        yield Check(False, "all hooks are switched off", f'Remove "disableAllHooks" from {path}')
    if value_at(settings, "enabledPlugins", PLUGIN) is False:
        yield Check(False, "our plugin is switched off", f"experience install {setup.host.name}")
    yield from _cleanup(setup, settings.get(_CLEANUP, _CLEANUP_DAYS), path)


def _cleanup(setup: Setup, days: object, path: Path) -> Iterator[Check]:
    """A hint, if Claude Code will delete a transcript within a year: `learn` and `analyze` read nothing else."""
    written = [file.stat().st_mtime for file in setup.folder.glob("projects/*/*.jsonl") if file.is_file()]
    if not (written and isinstance(days, int | float)):
        return
    left = days - (time.time() - min(written)) / marks.DAY
    if left < 365:
        when = f"in {math.ceil(left)} days" if left > 1 else "within a day" if left > 0 else "at its next start"
        yield Check(
            True,
            f"it deletes transcripts after {days:g} days, and the oldest {when}. Lessons stay",
            f'To keep the history for `learn` and `analyze`, set "{_CLEANUP}": 3650 in {path}',
        )


def _plugin_files(setup: Setup, hooks: tuple[Hook, ...]) -> dict[Path, str]:
    plugin = setup.ours / "plugin"
    about = {"name": "experience", "description": DESCRIPTION}
    manifest = {**about, "version": __version__, "author": {"name": MARKETPLACE}, "license": "MIT"}
    groups: dict[str, list[Document]] = {}
    for hook in hooks:
        groups.setdefault(hook.event, []).append(hook.group(setup))
    documents = {
        setup.ours / ".claude-plugin" / "marketplace.json": {
            "name": MARKETPLACE,
            "description": DESCRIPTION,
            "owner": {"name": MARKETPLACE},
            "plugins": [{**about, "source": f"./{plugin.name}"}],
        },
        plugin / ".claude-plugin" / "plugin.json": manifest,
        plugin / "hooks" / "hooks.json": {"hooks": groups},
        plugin / ".mcp.json": {"mcpServers": {"experience": {"command": str(setup.launcher), "args": ["mcp"]}}},
    }
    return {
        **{path: json.dumps(document, indent=2, ensure_ascii=False) + "\n" for path, document in documents.items()},
        plugin / "README.md": README,
        plugin / "skills" / "experience" / "SKILL.md": COMMAND_SKILL.format(name="experience", mark=MARK),
        **setup.skills(plugin / "skills"),
    }


def _settings(setup: Setup) -> Patch:
    """The entries that `claude plugin install` would write. With them alone, the next session loads the plugin."""

    def add(settings: Document) -> None:
        marketplace = section(section(settings, "extraKnownMarketplaces"), MARKETPLACE)
        marketplace["source"] = {"source": "directory", "path": str(setup.ours)}
        section(settings, "enabledPlugins")[PLUGIN] = True

    def remove(settings: Document) -> None:
        drop(settings, "extraKnownMarketplaces", MARKETPLACE)
        drop(settings, "enabledPlugins", PLUGIN)

    return Patch(path=setup.folder / "settings.json", add=editing(add), remove=editing(remove))


def _records(setup: Setup) -> Iterator[Patch]:
    """Claude Code notes the plugin in these files by itself, and would go on listing it after an uninstall."""

    def forget_marketplace(marketplaces: Document) -> None:
        marketplaces.pop(MARKETPLACE, None)

    def forget_plugin(installed: Document) -> None:
        if "plugins" in installed:
            section(installed, "plugins").pop(PLUGIN, None)

    for name, forget in (("known_marketplaces.json", forget_marketplace), ("installed_plugins.json", forget_plugin)):
        yield Patch(path=setup.folder / "plugins" / name, add=lambda text: text, remove=editing(forget))
