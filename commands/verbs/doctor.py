"""`doctor`: the store and the hosts, and how to mend them."""

import sqlite3
import sys
from contextlib import suppress

import click

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Reply, bold, count
from commands.cli.request import Request
from commands.hosts.install import health as hosts
from commands.verbs._repair import repair_store
from experience.errors import StoreError
from experience.review import projects
from experience.store import database, health, requirements


@click.command(epilog=examples("doctor", "doctor --repair"))
@click.option("--repair", is_flag=True, help="Set a damaged store aside and restore the newest good backup.")
@click.pass_obj
def doctor(request: Request, repair: bool) -> Reply:
    """Check the store, the settings, each host's installation and when its hooks last ran."""
    unusable = _unusable_sqlite()  # It would take a sound store for a damaged one.
    repaired, account = repair_store(request) if repair and not unusable else (None, [])
    checks = [*(unusable or [*health.checks(request.home), *_projects(request)]), *hosts.checks(request.home)]
    ok = all(check.ok for check in checks)
    view = [*account, *views.checks(checks), "", bold(_conclusion(checks))]
    return Reply({"ok": ok, "checks": checks, "repaired": repaired}, view, int(not ok))


def _conclusion(checks: list[health.Check]) -> str:
    if failed := sum(not check.ok for check in checks):
        return f"{count(failed, 'thing')} to mend."
    return "Nothing is broken." + (" A NOTE is a hint, or a step that is still to come." * any(c.mend for c in checks))


def _unusable_sqlite() -> list[health.Check]:
    if not (lack := requirements.lack()):
        return []
    what = f"SQLite {sqlite3.sqlite_version}, which {sys.executable} uses, {lack}"
    return [health.Check(False, what, "Install experience with another Python: uv tool install --managed-python .")]


def _projects(request: Request) -> list[health.Check]:
    with suppress(StoreError):  # The store's own check reports that.
        return projects.checks(request.library) if database.exists(request.home) else []
    return []
