"""Making the index and the fingerprints anew when the rules that made them have changed.

It goes a batch at a time and notes how far it has come, so a hook can do its share and leave the rest to the next.
"""

import math
import time
from collections.abc import Sequence

from attrs import evolve

from experience.errors import StoreError
from experience.lessons import lifecycle
from experience.lessons.lesson import Evidence, Lesson, Stop
from experience.store import database, recall_index
from experience.store.database import RULES, RULES_NOTE
from experience.store.lessons import Store
from gates import RULES_VERSION
from gates.trace import Call, Result, Tool

HOOK_SECONDS = 1.0
_BATCH = 50


def catch_up(store: Store, seconds: float = math.inf) -> None:
    """Rebuild the index and the fingerprints if the rules have changed. A locked or full store is left for later."""
    if database.follows_the_rules(store.db):
        return
    deadline = time.monotonic() + seconds
    try:
        while not _rebuild_a_batch(store) and time.monotonic() < deadline:
            pass
    except database.DamagedStoreError:
        raise
    except StoreError as error:
        if database.is_read_only(error.__cause__):
            _rebuild_in_memory(store, seconds)


def with_todays_fingerprint(lesson: Lesson, evidence: Sequence[Evidence]) -> Lesson:
    """The lesson with the fingerprint that today's rules give its failure.

    The failure is staged again from the stored symptom and command. The old digest stays, as an alias.
    """
    if not (_is_outdated(lesson) and lesson.fingerprint):
        return lesson
    from gates.draft.cleaning import Cleaner
    from gates.draft.stops import stops_for
    from gates.problems.problem import problem_of

    old = lesson.fingerprint
    quoted = " ".join(lesson.title.rpartition(": ")[0].split("`")[1::2])  # Format 1 kept the command only there.
    command = next((one.command for one in evidence if one.command), quoted or old.family)
    call = Call("", Tool.SHELL, command=command, output=lesson.symptom, result=Result.FAILED)
    problem = problem_of(call, lesson.host or "")
    aliases = tuple(dict.fromkeys((*old.aliases, old.digest)))
    digest = problem.digest if problem else old.digest
    rewrites = bool(old.targets) and all(
        target.kind in ("command", "flag", "wrapper", "words") for target in old.targets
    )
    if problem and rewrites and len(lesson.steps) == 1 and not lesson.stop:  # "Do this first" stops nothing.
        patterns = stops_for(problem, None, Cleaner(""), advised=lesson.steps[0])
        lesson = evolve(lesson, stop=Stop(patterns) if patterns else None)
    return evolve(
        lesson, fingerprint=evolve(old, version=RULES_VERSION, digest=digest, aliases=aliases, is_restaged=True)
    )


def _has_had_a_stop(store: Store, lesson: Lesson) -> bool:
    return any("stop" in entry.before for entry in store.history(lesson))


def _is_outdated(lesson: Lesson) -> bool:
    return lesson.kind == "fix" and lesson.fingerprint is not None and lesson.fingerprint.version != RULES_VERSION


def _rebuild_a_batch(store: Store) -> bool:
    """Rebuild the next few lessons, and return whether they were the last."""
    with store.writing():
        rules, _, reached = store.note(RULES_NOTE).partition(" up to ")
        if rules == RULES and not reached:
            return True
        after = int(reached) if rules == RULES else 0
        lessons = store.where(
            "number IN (SELECT number FROM lessons WHERE number > ? ORDER BY 1 LIMIT ?)", after, _BATCH
        )
        for lesson in lessons:
            rekeyed = with_todays_fingerprint(lesson, store.evidence(lesson)) if _is_outdated(lesson) else lesson
            if lesson.correction and not (lesson.stop or lesson.vetoed or _has_had_a_stop(store, lesson)):
                rekeyed = evolve(lesson, stop=lifecycle.stop_of_rule(lesson.text))
            recall_index.update(store.db, store.change(lesson, rekeyed, "upgrade", "rekeyed", "the rules changed"))
        is_done = len(lessons) < _BATCH
        store.set_note(RULES_NOTE, RULES if is_done else f"{RULES} up to {lessons[-1].number}")
        return is_done


def _rebuild_in_memory(store: Store, seconds: float) -> None:
    store.db = database.copy_in_memory(store.db)
    store.db.execute("PRAGMA query_only = OFF")
    catch_up(store, seconds)
    database.read_only(store.db)
