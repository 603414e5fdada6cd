"""`selftest`: whether this installation can run the loop."""

import click

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Reply, bold
from commands.verbs import _selftest_loop as loop


@click.command(epilog=examples("selftest"))
def selftest() -> Reply:
    """Capture, confirm, approve, recall, age and supersede a lesson in a temporary home. Your store is not touched."""
    checks = loop.run()
    passed = sum(check.ok for check in checks)
    failed = len(checks) - passed
    view = [*views.checks(checks), bold(f"{passed} passed, {failed} failed")]
    return Reply({"passed": passed, "failed": failed, "checks": checks}, view, int(bool(failed)))
