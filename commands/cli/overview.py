"""The help that names the verbs: the everyday ones first, or all of them."""

import click

from commands.cli.reply import Line, bold, dim
from commands.cli.request import Channel, Request
from commands.cli.table import EVERYDAY, SECTIONS, VERBS, Verb

PURPOSE = "Lets a coding agent keep what it learned the hard way, once you have approved it."
_NAME_WIDTH = max(map(len, VERBS)) + 2


def everyday(request: Request) -> list[Line]:
    """Ten verbs with a line each, and the names of the others."""
    others = [
        f"  {f'{title}:':21}{', '.join(verb.name for verb in verbs if verb.name not in EVERYDAY)}"
        for title, verbs in SECTIONS.items()
    ]
    folded = [click.wrap_text(line, 100, subsequent_indent=" " * 23) for line in others]
    return [
        *_opening(request),
        *_section(request, "Every day", [VERBS[name] for name in EVERYDAY]),
        "",
        (bold("The rest"), dim(f" (a line on each: {request.command('help --all')})")),
        *(dim(line) for lines in folded for line in lines.split("\n")),
        *_closing(request),
    ]


def complete(request: Request) -> list[Line]:
    """Every verb with a line each, by subject."""
    sections = [line for title, verbs in SECTIONS.items() for line in _section(request, title, list(verbs))]
    return [*_opening(request), *sections, *_closing(request)]


def _opening(request: Request) -> list[Line]:
    return [
        f"Usage: {request.command('[VERB] [ARGS]...')}",
        "",
        PURPOSE,
        "With no verb, it shows where things stand and the next step.",
    ]


def _section(request: Request, title: str, verbs: list[Verb]) -> list[Line]:
    def line(verb: Verb) -> Line:
        elsewhere = " (In a terminal.)" if request.channel is Channel.CHAT and not verb.chat else ""
        return f"  {verb.name:{_NAME_WIDTH}}{verb.summary}", dim(elsewhere)

    return ["", bold(title), *map(line, verbs)]


def _closing(request: Request) -> list[Line]:
    return [
        "",
        "Every verb takes --json, and --help for its options and examples. --version gives the release.",
        f"If something seems wrong: {request.command('doctor')}",
    ]
