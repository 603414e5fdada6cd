"""The one way from words to a verb, for the terminal, the chat command and the review page."""

import importlib
import sqlite3
import traceback
from collections.abc import Sequence
from functools import cache

import click

import experience
from commands.cli import overview
from commands.cli.reply import Reply, View
from commands.cli.request import Channel, NotInChatError, Request
from commands.cli.table import VERBS, for_people, verb_in
from experience import home
from experience.errors import ExperienceError, suggestion
from experience.store import database

WIDTH = 100
_HELP = ("help", "-h", "--help")


class _Answered(Exception):
    """`--help` and `--version` answer before any verb runs."""

    def __init__(self, view: View) -> None:
        self.view = view


class Verbs(click.Group):
    """Imports only the verb that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command(cmd_name) if cmd_name in VERBS else None


def run(words: Sequence[str], request: Request) -> Reply:
    """Run a verb. Whatever goes wrong leaves as an `ExperienceError`, whose message is for the person."""
    try:
        return _dispatch(list(words), request)
    except click.ClickException as error:
        raise ExperienceError(_misuse(error, request)) from error
    except sqlite3.Error as error:
        raise database.explain(error, request.home) from error
    except (ExperienceError, BrokenPipeError):
        raise
    except OSError as error:
        raise ExperienceError(f"{error.filename or 'The system'}: {error.strerror or error}.") from error
    except MemoryError:
        raise ExperienceError("There is not enough memory for this.") from None
    except Exception as error:
        home.log(request.home, traceback.format_exc())
        raise ExperienceError(
            f"This is a bug in experience ({type(error).__name__}). The details are in {home.LOG} in {request.home}."
        ) from error
    finally:
        request.close()


@cache
def command(name: str) -> click.Command:
    module = importlib.import_module(VERBS[name].module)
    found = next(one for one in vars(module).values() if isinstance(one, click.Command) and one.name == name)
    found.short_help = VERBS[name].summary
    return _with_common_options(found)


@cache
def root() -> click.Command:
    version = click.Option(["--version"], is_flag=True, expose_value=False, callback=_version, help="Show the version.")
    return _with_common_options(Verbs("experience", params=[version], subcommand_metavar="VERB [ARGS]..."))


def _dispatch(words: list[str], request: Request) -> Reply:
    if all(word == "--json" for word in words):
        words = ["status", *words]
    if words[0].lower() in _HELP:
        subject = [word for word in words[1:] if word not in _HELP and not word.startswith("-")]
        if subject in ([], ["all"]):
            return Reply(None, (overview.complete if subject or "--all" in words else overview.everyday)(request))
        words = [*subject, "--help"]
    if not words[0].startswith("-"):
        words[0] = _known(words[0].lower(), request)
    verb, arguments = verb_in(words)
    if verb and verb.is_short_for_help(arguments):
        words[-1] = "--help"
    if for_people(words):
        request.actor.must_be_person()
    if request.channel is not Channel.TERMINAL and words[0] in VERBS and not VERBS[words[0]].chat:
        raise NotInChatError
    name = request.command("").strip()
    try:
        with root().make_context(name, words, obj=request, terminal_width=WIDTH, max_content_width=WIDTH) as context:
            reply = root().invoke(context)
    except _Answered as answer:
        request.json = False
        return Reply(None, answer.view)
    return reply if isinstance(reply, Reply) else Reply(None, [])


def _known(name: str, request: Request) -> str:
    if name not in VERBS:
        hint = suggestion(name[:40], list(VERBS))
        raise ExperienceError(f"There is no verb {name[:40]}.{hint} See them all with: {request.command('help --all')}")
    return name


def _misuse(error: click.ClickException, request: Request) -> str:
    context = error.ctx if isinstance(error, click.UsageError) else None
    return error.format_message() + (f"\nFor examples: {context.command_path} --help" if context else "")


def _with_common_options(verb: click.Command) -> click.Command:
    verb.add_help_option = False
    takes_text = verb.context_settings.get("ignore_unknown_options")
    spellings = ["--help"] if takes_text else ["--help", "-h"]  # There it would take the `h` out of `ls -lh`.
    verb.params += [
        click.Option(["--json"], is_flag=True, expose_value=False, callback=_json, help="Print one JSON value."),
        click.Option(spellings, is_flag=True, expose_value=False, is_eager=True, callback=_help, help="Show this."),
    ]
    for below in verb.commands.values() if isinstance(verb, click.Group) else ():
        _with_common_options(below)
    return verb


def _json(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and context.obj:
        context.obj.json = True


def _help(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        raise _Answered([context.get_help()] if context.parent else overview.everyday(context.obj))


def _version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        raise _Answered([f"experience {experience.__version__}"])
