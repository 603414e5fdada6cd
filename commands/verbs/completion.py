"""`completion`: the script that lets a shell complete verbs, options, ids and settings."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from commands.cli import router
from commands.cli.reply import Reply
from commands.cli.terminal import COMPLETION_VARIABLE

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command(epilog='\b\nExample, for ~/.bashrc:\n  eval "$(experience completion bash)"')
@click.argument("shell", type=click.Choice(list(SHELLS)))
def completion(shell: str) -> Reply:
    """Print the script that completes verbs, options, ids and settings in your shell."""
    script = SHELLS[shell](router.root(), {}, "experience", COMPLETION_VARIABLE).source()
    return Reply(script, [script])
