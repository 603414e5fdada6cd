"""`doctor`: the store and the hosts, and how to mend them."""

import sqlite3
import sys

import click

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply
from commands.cli.request import Request
from commands.hosts.install import health as hosts
from experience.store import backups, health, requirements


@click.command(epilog=examples("doctor", "doctor --repair"))
@click.option("--repair", is_flag=True, help="Set a damaged store aside and restore the newest good backup.")
@click.pass_obj
def doctor(request: Request, repair: bool) -> Reply:
    """Check the store, the settings, each host's installation and when its hooks last ran."""
    unusable = _unusable_sqlite()  # It would take a sound store for a damaged one.
    repaired, account = _repair(request.home) if repair and not unusable else (None, [])
    checks = [*(unusable or health.checks(request.home)), *hosts.checks(request.home)]
    ok = all(check.ok for check in checks)
    return Reply({"ok": ok, "checks": checks, "repaired": repaired}, [*account, *views.checks(checks)], int(not ok))


def _unusable_sqlite() -> list[health.Check]:
    if not (lack := requirements.lack()):
        return []
    what = f"SQLite {sqlite3.sqlite_version}, which {sys.executable} uses, {lack}"
    return [health.Check(False, what, "Install experience with another Python: uv tool install --managed-python .")]


def _repair(home: str) -> tuple[dict[str, str | None] | None, list[Line]]:
    if not health.damage(home):
        return None, ["The store is not damaged, so it was left as it is."]
    aside, backup = backups.restore(home)
    restored = (
        f"Restored {backup}. To capture what came after it: experience learn"
        if backup
        else "There was no sound backup, so the store starts empty. Refill it with `experience import` or `learn`."
    )
    kept = [f"Set the damaged store aside as {aside}"] if aside else []
    return {"set_aside": aside, "restored": backup}, [*kept, restored]
