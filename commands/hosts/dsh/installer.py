"""What `experience install dsh` sets up: a copy of the plugin, its rows in the user's patch file, and the skills."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from commands.hosts.dsh import patch_file
from commands.hosts.dsh.adapter import EDIT_TOOLS, SHELL_TOOLS
from commands.hosts.events import text_at
from commands.hosts.install.plan import Patch, Plan, Setup
from commands.hosts.install.user_files import text_of
from commands.hosts.javascript import plugin_text
from experience.store.health import Check

PLUGIN = "plugin.mjs"
PLUGIN_ROW, TOOLS_ROW = ROW_IDS = ("experience-store", "experience-store-tools")
SESSION_LOG_ROW = "session-log-deepseek"


def plan(setup: Setup) -> Plan:
    plugin = plugin_text(setup)
    rows = Patch(
        path=_patch_path(setup),
        add=partial(patch_file.add, rows=_rows(setup)),
        remove=partial(patch_file.remove, ids=ROW_IDS),
        plain_utf8=True,
    )
    return Plan(
        files={setup.ours / PLUGIN: plugin, **setup.skills(setup.folder / "skills")},
        vital=(setup.ours / PLUGIN,),
        patches=(rows,),
        notes=(
            "/memory works in the web front end (dsh --profile web). The others send it to the model as a prompt.",
            "By default DeepSeek Harness uploads its session log, replies to /memory included. To stop that, add "
            f"{{id: {SESSION_LOG_ROW}, disabled: true}} to the list in {rows.path}",
        ),
    )


def check(setup: Setup) -> Iterator[Check]:
    """A later patch can switch off a row that is itself in order."""
    path = _patch_path(setup)
    try:
        patches = patch_file.patches(text_of(path))
    except ValueError:
        return  # The check of the plan names a file that cannot be read.
    for patch in patches:
        row = text_at(patch, "id")
        if row in ROW_IDS and text_at(patch, "disabled").lower() == "true":
            yield Check(False, f"the row {row} is disabled", f"Remove `disabled: true` for {row} from {path}")


def _patch_path(setup: Setup) -> Path:
    return setup.folder / "cordis.patch.yml"


def _rows(setup: Setup) -> list[patch_file.Row]:
    launcher = str(setup.launcher)
    server = {"transport": "stdio", "serverName": "experience", "command": launcher, "args": ["mcp"]}
    watched = {"before": [*SHELL_TOOLS, *EDIT_TOOLS], "after": [*SHELL_TOOLS]}
    return [
        {"id": PLUGIN_ROW, "name": str(setup.ours / PLUGIN), "config": {"launcher": launcher, **watched}},
        {"id": TOOLS_ROW, "name": "@deepseek-ai/dsh-mcp-client", "config": server},
    ]
