"""The public surface as the code has it, a line each. `python -m tests.surface` prints all but the JSON shapes."""

import asyncio
import enum
import inspect
import re

import attrs
import click

import experience
from commands.cli import router
from commands.cli.table import VERBS
from commands.mcp import server

LIBRARY = (
    *("lessons", "get", "evidence", "history", "recall", "approve", "reject", "supersede", "teach", "edit", "pin"),
    *("unpin", "archive", "restore", "feedback", "undo", "decay", "configure", "close"),
)
"""The rest of `Library` serves the package itself."""


def python():
    for name in experience.__all__:
        thing = getattr(experience, name)
        if issubclass(type(thing), enum.EnumMeta):
            yield from (f"python {name}.{member.name} = {member.value}" for member in thing)
        elif inspect.isclass(thing) and attrs.has(thing):
            yield from (f"python {name}.{field.name}" for field in attrs.fields(thing))
        elif inspect.isclass(thing):
            yield from _methods(name, thing)
        else:
            yield f"python {name}{_parameters(thing)}"


def _methods(name, kind):
    own = inspect.isfunction(kind.__init__) and not getattr(kind, "_is_protocol", False)
    yield f"python {name}{_parameters(kind.__init__) if own else ''}"
    methods = [method for method, _ in inspect.getmembers(kind, inspect.isfunction) if not method.startswith("_")]
    for method in LIBRARY if name == "Library" else methods:
        yield f"python {name}.{method}{_parameters(getattr(kind, method))}"


def _parameters(function):
    signature = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    return re.sub("<function .*>", "...", str(signature.replace(parameters=bare, return_annotation=signature.empty)))


def verbs():
    def lines(name, command):
        yield f"verb {name}"
        options = [spelling for one in command.params if isinstance(one, click.Option) for spelling in one.opts]
        yield from (f"verb {name} {option}" for option in options if option not in ("--help", "-h", "--json"))
        for below in getattr(command, "commands", {}).values():
            yield from lines(f"{name} {below.name}", below)

    return [line for name in VERBS for line in lines(name, router.command(name))]


def tools():
    for tool in asyncio.run(server(analysis=True).list_tools()):
        required = tool.input_schema.get("required", ())
        arguments = [name + ("" if name in required else "?") for name in tool.input_schema["properties"]]
        yield f"tool {tool.name}({', '.join(arguments)})"


if __name__ == "__main__":
    print(*python(), *verbs(), *tools(), sep="\n")
