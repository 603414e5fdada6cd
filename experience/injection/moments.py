"""When lessons reach the agent: with a prompt, with a failure, at session start, and before a corrected action.

Hooks call these on every prompt and tool call. Each finds out as early as it can that it has nothing to say, and
imports the rest only then.
"""

from __future__ import annotations

import json

from experience.injection.context import Context, Injection
from recall import IndexKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable

    from experience.injection.injector import Injector
    from recall.query.query import Query

PATIENCE = 0.25
"""Seconds to wait for a lock."""


def at_prompt(context: Context, prompt: str) -> Injection | None:
    return _with_injector(context, lambda injector: injector.prompt(prompt))


def at_failure(context: Context, command: str, output: str, failed: bool | None, call: str = "") -> Injection | None:
    """Call this after any shell command. `failed` is what the host says, or None if it does not."""
    if failed is False and not any(mark in command.strip() for mark in "|;\n"):
        return None
    from experience.injection import failures

    if not (ends := failures.at_the_ends(output, failed)):
        return None

    def look_in(lines: str) -> Injection | None:
        from recall.query.query import Query

        trouble = Query(lines)
        return _with_injector(
            context,
            lambda injector: injector.failure(command, trouble, failed, call),
            only_if=lambda db: _is_filed(db, IndexKind.FAILURE, trouble),
        )

    return look_in(ends) or (look_in(middle) if (middle := failures.buried(output)) else None)


def at_session_start(context: Context) -> Injection | None:
    return _with_injector(context, lambda injector: injector.briefing())


def before_action(context: Context, action: str, call: str = "") -> Injection | None:
    """`action` is a command line, or the paths and the new text of an edit."""
    from recall.query.query import of_action

    planned = of_action(action)
    return _with_injector(
        context,
        lambda injector: injector.action(planned, call),
        only_if=lambda db: _is_filed(db, IndexKind.ACTION, planned),
    )


def after_compaction(context: Context) -> None:
    """The model has lost what we told it, so each lesson may go in once more."""
    _with_injector(context, lambda injector: injector.forget())


def _with_injector(
    context: Context,
    ask: Callable[[Injector], Injection | None],
    only_if: Callable[[sqlite3.Connection], bool] = lambda db: True,
) -> Injection | None:
    from experience.store import database

    if not database.exists(context.home):
        return None
    db = database.connect(context.home, write=False, patience=PATIENCE)
    try:
        if not database.follows_the_rules(db):
            db = _rebuilt(db, context.home)
        if not only_if(db):
            return None
        from experience import settings
        from experience.injection.injector import Injector

        chosen = settings.load(context.home)
        return ask(Injector(db, chosen, context)) if chosen.recall else None
    finally:
        db.close()


def _rebuilt(db: sqlite3.Connection, home: str) -> sqlite3.Connection:
    from experience.store import rebuilding
    from experience.store.lessons import Store

    store = Store(db, home)
    rebuilding.catch_up(store, rebuilding.HOOK_SECONDS)
    return store.db


def _is_filed(db: sqlite3.Connection, kind: str, query: Query) -> bool:
    """Whether any lesson is filed under a term of the query. An empty shelf spares even reading the query."""
    first = db.execute("SELECT min(term) FROM posting_counts WHERE term > ?", (kind,)).fetchone()[0]
    if not (first and first.startswith(kind)):
        return False
    lookup = "SELECT 1 FROM json_each(?) CROSS JOIN posting_counts ON term = ? || value"
    return bool(db.execute(lookup, (json.dumps(list(query.terms)), kind)).fetchone())
