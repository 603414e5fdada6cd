"""Finds the part of a command line that runs a person's verb or writes to our home."""

import os
import re

from commands.guard.places import Protected, resolve
from commands.hosts import HOSTS
from commands.table import VERBS, for_people
from gates.shell import Invocation, invocations
from gates.shell.tables import INTERPRETERS

OUR_PROGRAMS = frozenset(("experience", "experience-store", "experience_store_launch"))
CHAT_COMMANDS = frozenset(("/experience:experience", *(host.chat for host in HOSTS.values())))
HOST_PROGRAMS = frozenset(name for host in HOSTS.values() for name in (host.name, host.program))
SHELLS = frozenset(("sh", "bash", "zsh", "dash"))
RUN_AN_OPERAND = frozenset(("script", "su", "tmux"))
"""These give a command a terminal, which is what an agent lacks to confirm a verb."""

ONLY_READ = frozenset(
    (
        *("[", "[[", "test", "cd", "pushd", "echo", "printf", "export", "basename", "dirname", "realpath", "readlink"),
        *("ls", "dir", "tree", "du", "df", "stat", "file", "wc", "lsof", "md5sum", "sha256sum", "shasum"),
        *("cat", "head", "tail", "less", "more", "grep", "rg", "jq", "cut", "awk", "diff", "cmp", "strings", "xxd"),
    )
)
"""Any other program that is given a path in our home is taken to write there, unless `_written` knows better."""
COPY = frozenset(("cp", "rsync", "scp"))
WRITE_ONLY_WITH = {"sed": ("-i", "--in-place"), "find": ("-delete", "-exec", "-ok", "-fprint")}

_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_CHANGES_DATA = re.compile(r"(?i)\b(insert|update|delete|replace|drop|alter|create)\s|\.(import|restore|read)\b")
_MAX_NESTING = 4


def trespass(line: str, folder: str, protected: Protected, depth: int = 0) -> str | None:
    """The person's verb that the line runs, "" if it writes to the home, or None if it does neither."""
    shell = _Shell(folder, protected.home)
    piped = ""
    for call in invocations(line):
        fed = _input_of(call) or (piped if call.command.before == "|" else "")
        if verb := _persons_verb(call, fed, shell):
            return verb
        if any(shell.path(text) in protected for text in _written(call, fed)):
            return ""
        for script in _scripts(call, fed) if depth < _MAX_NESTING else ():
            if (found := trespass(script, shell.folder, protected, depth + 1)) is not None:
                return found
        shell.follow(call)
        piped = " ".join(call.operands) if call.program in ("echo", "printf") else fed
    return None


class _Shell:
    """The folder and the variables, as the commands so far have left them."""

    def __init__(self, folder: str, home: str) -> None:
        self.folder = folder
        self.variables = {**os.environ, "EXPERIENCE_HOME": home}

    def expand(self, text: str) -> str:
        return _VARIABLE.sub(lambda use: self.variables.get(use[1] or use[2], use[0])[:4096], text)

    def path(self, text: str) -> str:
        return resolve(self.expand(text), self.folder)

    def follow(self, call: Invocation) -> None:
        if call.program in ("cd", "pushd"):
            self.folder = os.path.normpath(self.path(call.operands[0] if call.operands else "~"))[:4096]
        elif call.program in ("", "export"):
            exported = {name: value for name, _, value in (each.partition("=") for each in call.operands) if value}
            self.variables.update({name: self.expand(value) for name, value in (call.variables | exported).items()})


def _input_of(call: Invocation) -> str:
    here_strings = (redirect.target.text for redirect in call.command.redirects if redirect.operator == "<<<")
    return call.command.heredoc or next(here_strings, "")


def _scripts(call: Invocation, fed: str) -> tuple[str, ...]:
    """The command lines that a call is given to run, besides those of `sh -c`, which the parser finds."""
    if call.program in RUN_AN_OPERAND:
        return call.operands
    return (fed,) if call.family in SHELLS else ()


def _persons_verb(call: Invocation, fed: str, shell: _Shell) -> str:
    arguments = [word.text for word in call.arguments]
    # The program may be named by a variable, or by `$(which experience)`.
    if re.split(r"[\s/\\=]", shell.expand(call.program).rstrip(")`"))[-1] in OUR_PROGRAMS:
        return _reserved(arguments)
    if call.family in INTERPRETERS and arguments and os.path.basename(arguments[0]) in OUR_PROGRAMS:
        return _reserved(arguments[1:])
    if call.program in HOST_PROGRAMS:
        for prompt in (*arguments, fed):
            name, *words = prompt.removeprefix("--message=").split() or [""]
            if name in CHAT_COMMANDS and (verb := _reserved(words)):
                return verb
    return ""


def _reserved(words: list[str]) -> str:
    """The verb that these words run, with the argument that makes it a person's, if it is one."""
    position = next((at for at, word in enumerate(words) if not word.startswith("-")), len(words))
    name, *arguments = words[position:] or [""]
    if name == "hook":
        return name
    if not for_people([name.lower(), *arguments]):
        return ""
    verb = VERBS[name.lower()]
    deciding = [] if verb.person is True else [word for word in arguments if verb.needs_person([word])]
    return " ".join((verb.name, *deciding[:1]))


def _written(call: Invocation, fed: str) -> list[str]:
    """The words that may name a file that the command changes."""
    targets = [redirect.target.text for redirect in call.command.redirects if redirect.writes]
    program = call.family.partition(" ")[0]
    if program in ONLY_READ or program in OUR_PROGRAMS:
        return targets
    if program in COPY:
        return [*targets, *call.operands[-1:]]
    if program in WRITE_ONLY_WITH and not any(flag.startswith(WRITE_ONLY_WITH[program]) for flag in call.flags):
        return targets
    if program == "sqlite3" and not any(_CHANGES_DATA.search(sql) for sql in (*call.operands[1:], fed)):
        reads_unseen_script = any(redirect.operator == "<" for redirect in call.command.redirects)
        return [*targets, *call.operands[:1]] if reads_unseen_script else targets
    if program in INTERPRETERS and program not in SHELLS:
        targets += _QUOTED.findall("\n".join((*(word.text for word in call.arguments), fed)))
    return [*targets, *(operand.removeprefix("of=") for operand in call.operands)]
