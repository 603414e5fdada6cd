"""What `experience install pi` sets up: one extension file, which registers the command, tools and skills."""

from collections.abc import Iterable

from commands.hosts.install.plan import Plan, Setup
from commands.hosts.javascript import plugin_text
from commands.hosts.pi.adapter import EDIT_TOOLS, SHELL_TOOLS
from experience.store.health import Check


def plan(setup: Setup) -> Plan:
    plugin, skills = setup.folder / "extensions" / "experience.js", setup.ours / "skills"
    text = plugin_text(
        setup,
        command=setup.host.chat.removeprefix("/"),
        skills=str(skills),
        before=[*SHELL_TOOLS, *EDIT_TOOLS],
        after=SHELL_TOOLS,
    )
    return Plan(
        files={plugin: text, **setup.skills(skills)},
        vital=(plugin,),
        notes=(f"Restart pi. `{setup.host.chat} review` there shows what waits for your approval.",),
    )


def check(setup: Setup) -> Iterable[Check]:
    """The plan says all that there is to check."""
    return ()
