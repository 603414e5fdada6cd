"""What `experience install opencode` sets up: one plugin file, which adds the command, tools and skills in memory."""

from collections.abc import Iterable

from commands.hosts.install.plan import Plan, Setup
from commands.hosts.javascript import plugin_text
from commands.hosts.opencode.adapter import EDIT_TOOLS, SHELL_TOOL
from experience.store.health import Check


def plan(setup: Setup) -> Plan:
    plugin, skills = setup.folder / "plugins" / "experience.js", setup.ours / "skills"
    text = plugin_text(
        setup,
        command=setup.host.chat.removeprefix("/"),
        skills=str(skills),
        before=[SHELL_TOOL, *EDIT_TOOLS],
        after=[SHELL_TOOL],
        sessionVariable=setup.host.session_variable,
    )
    return Plan(
        files={plugin: text, **setup.skills(skills)},
        vital=(plugin,),
        notes=(f"Restart OpenCode. `{setup.host.chat} review` there shows what waits for your approval.",),
    )


def check(setup: Setup) -> Iterable[Check]:
    """OpenCode has no setting that switches one plugin off."""
    return ()
