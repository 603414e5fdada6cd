"""Stops an agent from doing what is a person's to do. It guards against accidents; it is not a sandbox."""

import os

from commands.hook.guard.places import GLOB_SIGNS, OUR_FILES, Protected, is_inside, resolve
from commands.hosts.events import HookEvent
from experience.hosts import Host

REMOVING = ("rm", "mv", "trash", "unlink", "shred", "truncate", "-delete", "remove-item")


def objection(event: HookEvent, host: Host, home: str) -> str:
    """Why the agent may not make this call, and what to do instead; empty if it may."""
    protected = Protected(home, event.folder)
    if any(resolve(path, event.workdir) in protected for path in event.paths):
        return _explain("", host)
    if event.command and _may_concern_us(event, home):
        from commands.hook.guard.commands import trespass

        if (found := trespass(event.command, event.workdir, protected, event.powershell)) is not None:
            return _explain(found, host)
    return ""


def signs(home: str) -> tuple[str, ...]:
    """The lower-case words by which a command can name us or our home."""
    return ("experience", "/memory", "$memory", os.path.basename(home).lower())


def _may_concern_us(event: HookEvent, home: str) -> bool:
    """Whether the command is worth parsing, which few are. `sieve` must let through all that this does."""
    command = event.command.lower()
    if any(sign in command for sign in signs(home)) or is_inside(event.workdir, home):
        return True
    # Without naming our home, it takes a glob or a removal that starts from above it.
    words = command.replace(";", " ").replace("&", " ").replace("|", " ").replace("(", " ").split()
    removes = any(os.path.basename(word) in REMOVING for word in words)
    globs = not GLOB_SIGNS.isdisjoint(command) and any(name in command for name in OUR_FILES)
    far_paths = [word for word in words if word.lstrip("\"'>").startswith(("/", "~", "$", ".."))]
    if any(sign in path.replace("$?", "") for path in far_paths for sign in "*?"):
        return True
    return (removes or globs) and bool("cd" in words or far_paths or is_inside(home, event.workdir))


def _explain(verb: str, host: Host) -> str:
    if verb == "hook":
        return "`experience hook` is for the host to run, not for an agent. Ask the user for what you need."
    if verb:
        return (
            f"Only the user may run `experience {verb}`, so do not try another way. Ask the user to type "
            f"`{host.chat} {verb}` here, or to run it in their own terminal. You can propose a lesson with the "
            "experience_record tool."
        )
    return (
        "That would change the experience store or its settings, which only the user may do. Ask the user. "
        "To look up an approved lesson, run `experience recall TEXT`; to propose one, use the experience_record tool."
    )
