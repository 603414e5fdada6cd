"""The record of turns, from which recipes are found."""

import json
from collections.abc import Collection, Iterable
from functools import lru_cache

from experience.lessons.lesson import Lesson
from experience.projects import Project
from experience.store.lessons import IN_PROJECT, Store, scope_of
from gates.fingerprint import RECIPE
from gates.recipes.turns import TurnRecord, Work

_LATEST = 2000
"""How many of a project's turns are looked at."""
_COLUMNS = "key, session, call, time, calls, host, is_green, words, files, commands, checks"


def record(store: Store, project: Project, turns: Iterable[TurnRecord]) -> None:
    """Store the turns, while writing. One that is read again keeps its session, so a fork's copy is no second one."""
    store.db.executemany(
        f"INSERT INTO turns (project, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key)"
        " DO UPDATE SET (calls, is_green, files, commands, checks) = (excluded.calls, excluded.is_green,"
        " excluded.files, excluded.commands, excluded.checks) WHERE excluded.calls >= calls",
        [
            (project.key, one.key, one.session, one.call, one.time, one.calls, one.host, one.work.is_green, *lists)
            for one in turns
            for lists in [map("\n".join, (one.words, one.work.files, *_command_lines(one)))]
        ],
    )


def of_project(store: Store, project: Project, sharing: Collection[str] = ()) -> list[TurnRecord]:
    """The latest turns or, if words are given, the latest that were asked with any of them."""
    has_a_word = " OR ".join(["instr(words, ?)"] * len(sharing)) or "TRUE"
    condition = f"project IN (SELECT value FROM json_each(?)) AND ({has_a_word}) ORDER BY time DESC LIMIT {_LATEST}"
    return _where(store, condition, json.dumps(project.keys), *sharing)


def begun_at(store: Store, time: float) -> list[TurnRecord]:
    """The turns whose prompt came within a second of this time."""
    return _where(store, "abs(time - ?) < 1", time)


def recipes(store: Store, project: Project) -> list[Lesson]:
    """The lessons that are recipes and apply in the project, whatever their status."""
    filed = f"SELECT lesson FROM lesson_problems WHERE problem GLOB '{RECIPE}*'"
    return [one for one in store.where(f"number IN ({filed}) AND {IN_PROJECT}", *scope_of(project)) if one.is_recipe]


def _command_lines(turn: TurnRecord) -> list[list[str]]:
    """The lines of its commands and those of its checks: each a name, a tab and the digests of its words."""
    lists = (turn.work.commands, turn.work.checks)
    return [[f"{name}\t{' '.join(sorted(turn.arguments[name]))}" for name in names] for names in lists]


def _where(store: Store, condition: str, *parameters: object) -> list[TurnRecord]:
    return [_turn(*row) for row in store.db.execute(f"SELECT {_COLUMNS} FROM turns WHERE {condition}", parameters)]


@lru_cache(maxsize=1000)  # Each new turn is held against the same earlier ones.
def _turn(
    key: str, session: str, call: str, time: float, calls: int, host: str, is_green: int, *lists: str
) -> TurnRecord:
    words, files, *lines = (tuple(text.splitlines()) for text in lists)
    commands, checks = (dict(line.partition("\t")[::2] for line in some) for some in lines)
    arguments = {name: frozenset(digests.split()) for name, digests in (checks | commands).items()}
    work = Work(files, tuple(commands), tuple(checks), bool(is_green))
    return TurnRecord(key, session, call, time, words, work, arguments, calls, host)
