"""When lessons reach the agent: with a prompt, with a failure, at session start, and before a call.

Hooks call these on every prompt and tool call. Each finds out as early as it can that it has nothing to say, and
imports the rest only then.
"""

from __future__ import annotations

from experience.injection.context import Context, Injection, Planned

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable

    from experience.injection.injector import Injector
    from experience.settings import Settings

PATIENCE = 0.25
"""Seconds to wait for a lock."""


def at_prompt(context: Context, prompt: str) -> Injection | None:
    return _with_injector(context, lambda injector: injector.prompt(prompt))


def at_failure(
    context: Context,
    command: str,
    output: str,
    failed: bool | None,
    call: str = "",
    *,
    tool: str = "",
    paths: tuple[str, ...] = (),
    workdir: str = "",
    timed_out: bool = False,
    powershell: bool = False,
) -> Injection | None:
    """The lessons for a call that went wrong, or None.

    Call this after a command, or after any other `tool` that failed. `failed` is None if the host does not say.
    """
    if failed is False and not timed_out and not any(mark in command.strip() for mark in "|;\n"):
        return None
    from experience.injection import failures

    if not (failed or timed_out or failures.sounds_wrong(output)):
        return None

    def ask(injector: Injector) -> Injection | None:
        from gates.trace import Call, Result, Tool

        result = Result.UNKNOWN if timed_out else Result.FAILED if failed else Result.OK
        ran = Call(
            call,
            Tool.OTHER if tool else Tool.SHELL,
            tool,
            command,
            folder=workdir or context.folder,
            paths=paths,
            result=result,
            exit_code=0 if failed is False else None,
            output=output,
            timed_out=timed_out,
            powershell=powershell,
        )
        return injector.failure(ran)

    return _with_injector(context, ask, only_if=lambda db: bool(db.execute("SELECT 1 FROM recallable").fetchone()))


def at_session_start(context: Context) -> Injection | None:
    return _with_injector(context, lambda injector: injector.briefing())


def before_action(context: Context, planned: Planned) -> Injection | None:
    def is_cued(db: sqlite3.Connection) -> bool:
        return bool(db.execute("SELECT 1 FROM stops WHERE instr(?, cue)", (planned.text,)).fetchone())

    return _with_injector(context, lambda injector: injector.before(planned), only_if=is_cued)


def after_compaction(context: Context) -> None:
    """Let each lesson go in once more, since the model has lost what it was told."""
    _with_injector(context, lambda injector: injector.forget())


def _with_injector(
    context: Context,
    ask: Callable[[Injector], Injection | None],
    only_if: Callable[[sqlite3.Connection], bool] = lambda db: True,
) -> Injection | None:
    if recording := context.recording:
        return _ask(recording.db, recording.settings, context, ask) if only_if(recording.db) else None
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

        return _ask(db, settings.load(context.home), context, ask)
    finally:
        db.close()


def _ask(
    db: sqlite3.Connection, settings: Settings, context: Context, ask: Callable[[Injector], Injection | None]
) -> Injection | None:
    from experience.injection.injector import Injector

    return ask(Injector(db, settings, context)) if settings.recall else None


def _rebuilt(db: sqlite3.Connection, home: str) -> sqlite3.Connection:
    from experience.store import rebuilding
    from experience.store.lessons import Store

    store = Store(db, home)
    rebuilding.catch_up(store, rebuilding.HOOK_SECONDS)
    return store.db
