"""Which of a person's verbs one command runs."""

import os
import re

from commands.cli.table import VERBS, for_people
from commands.hook.guard.shell_state import ShellState
from experience.hosts import HOSTS
from gates.shell import Invocation
from gates.shell.tables import INTERPRETERS

OUR_PROGRAMS = frozenset(("experience", "experience-store", "experience_store_launch"))
CHAT_COMMANDS = frozenset(("/experience:experience", *(host.chat for host in HOSTS.values())))
HOST_PROGRAMS = frozenset(name for host in HOSTS.values() for name in (host.name, host.program))


def persons_verb(call: Invocation, fed: str, shell: ShellState) -> str:
    """The verb, with the argument that makes it a person's; empty if there is none. `fed` is the command's input."""
    arguments = [shell.expand(word.text) for word in call.arguments]
    if is_our_program(call.program):
        return _reserved(arguments)
    if call.family in INTERPRETERS and arguments and os.path.basename(arguments[0]) in OUR_PROGRAMS:
        return _reserved(arguments[1:])
    if call.program in HOST_PROGRAMS:
        return next(filter(None, (_in_chat(prompt.removeprefix("--message=")) for prompt in (*arguments, fed))), "")
    return _in_chat(" ".join(call.command.argv))  # As `tmux send-keys` would type it into a host.


def is_our_program(word: str) -> bool:
    """Whether the word names our command, perhaps with a folder or a version, or as `$(which experience)`."""
    name = re.split(r"[\s/\\]", word.rstrip(")`"))[-1]
    return name.partition("==")[0] in OUR_PROGRAMS


def _in_chat(prompt: str) -> str:
    name, *words = prompt.split() or [""]
    return _reserved(words) if name in CHAT_COMMANDS else ""


def _reserved(words: list[str]) -> str:
    position = next((at for at, word in enumerate(words) if not word.startswith("-")), len(words))
    name, *arguments = words[position:] or [""]
    if name == "hook":
        return "" if "--help" in arguments else name
    if not for_people([name.lower(), *arguments]):
        return ""
    verb = VERBS[name.lower()]
    deciding = [] if verb.person is True else [word for word in arguments if verb.needs_person([word])]
    return " ".join((verb.name, *deciding[:1]))
