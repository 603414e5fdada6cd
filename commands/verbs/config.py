"""`config` and `config set`."""

import json

import click

from commands.cli.arguments import FREE_TEXT, examples
from commands.cli.reply import Reply, Span, Table, bold, dim
from commands.cli.request import Channel, Request
from experience import settings
from experience.errors import ExperienceError


@click.group(invoke_without_command=True, epilog=examples("config", "config set dailyLimit 20"))
@click.pass_context
def config(context: click.Context) -> Reply | None:
    """Show the settings. They are kept in config.json, beside the store."""
    if context.invoked_subcommand:
        return None
    request: Request = context.obj
    current = settings.load(request.home)
    if current.problem:
        raise ExperienceError(f"{current.warning} The file was left as it is.")
    rows = [_row(request, settings.TABLE[key], value) for key, value in current.as_dict().items()]
    return Reply(current.as_dict(), [Table((), rows)])


def _names(start: str) -> list[str]:
    return [setting.name for setting in settings.TABLE.values() if setting.name.startswith(start)]


@config.command("set", context_settings=FREE_TEXT, epilog=examples("config set recall false"))
@click.argument("key", shell_complete=lambda _, __, start: _names(start))
@click.argument("value")
@click.pass_obj
def set_(request: Request, key: str, value: str) -> Reply:
    """Change one setting."""
    library, setting = request.library, settings.find(key)
    old, new = _shown(getattr(library.settings, setting.attribute)), _shown(setting.coerce(value))
    request.confirm(f"Change {setting.name} from {old} to {new}?", [dim(f"{setting.name}: {setting.meaning}")])
    library.configure(key, value)
    return Reply(library.settings.as_dict(), [f"{setting.name} is now {new}; it was {old}."])


def _row(request: Request, setting: settings.Setting, value: object) -> list[Span]:
    shown: Span = _shown(value) if value == setting.default else bold(_shown(value))
    return [setting.name, shown, *([dim(setting.meaning)] if request.channel is Channel.TERMINAL else [])]


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
