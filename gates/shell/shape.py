"""A command's shape: all that says which command it is, and nothing of what it was pointed at."""

import re

from gates.shell.programs import changes_the_path
from gates.shell.roles import Role
from gates.shell.runs import Run, called_for, runs_of
from gates.trace import Call

OPERANDS = "_"
_FLAG = re.compile(r"--[A-Za-z][A-Za-z-]{0,40}(?==|$)|-[A-Za-z]{1,20}(?==|$)")
_NAME = re.compile(r"[\w./+:@ -]{1,80}")


def shape_of(run: Run, is_activated: bool = False) -> str:
    """`CI= uv run pytest --lf -q _` for `CI=1 uv run pytest tests/a.py -q --lf`. It is itself a command line."""
    name = called_for(run) if run.words else ""
    if not _NAME.fullmatch(name):
        return ""
    if run.texts[run.program_at].count("/") > 1:
        name = f"_/{name}"  # Where it lives is private, but that it was not looked for on the PATH matters.
    has_operands = len(run.invocation.operands) > len(name.split()) - len(run.family.split()) and bool(run.operands)
    variables = sorted({*run.variables, *["PATH"] * is_activated})
    flags = {found[0] for text in run.texts[run.program_at :] if (found := _FLAG.match(text))}
    flags |= {
        f"{word.text.partition('=')[0]}=*"
        for word in run.words
        if _FLAG.match(word.text) and "*" in word.raw == word.text
    }
    wrappers = [f"{wrapper} _" if wrapper.endswith("timeout") else wrapper for wrapper in run.invocation.wrappers]
    return " ".join(
        [*(f"{variable}=" for variable in variables), *wrappers, name, *sorted(flags), *[OPERANDS] * has_operands]
    )


def passed_shapes(call: Call) -> list[str]:
    """Of a call that passed, the commands that surely ran and whose failing would have shown."""
    shapes, is_activated = [], False
    for run in runs_of(call):
        if run.role is not Role.PLUMBING and _is_seen(run) and (shape := shape_of(run, is_activated)):
            shapes.append(shape)
        is_activated |= changes_the_path(run.invocation)
    return shapes


def _is_seen(run: Run) -> bool:
    command = run.invocation.command
    is_muffled = any(redirect.target.text in ("/dev/null", "$null") for redirect in command.redirects)
    return not (is_muffled or command.keyword or "||" in (command.before, command.after))
