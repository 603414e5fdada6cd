"""A store after ten years of heavy use: its size, and the time that `review` and `stats` take in chat."""

import json
import random
import time
from contextlib import closing
from datetime import UTC, datetime

from attrs import evolve

from benchmarks.libraries import made_up
from benchmarks.table import Row
from benchmarks.timing import EXPERIENCE, Job, Sandbox, sandbox
from commands.hook.main import PATIENT_DEADLINE
from experience import clock
from experience.lessons.lesson import AuditEntry, Lesson, Origin, Status, Stop
from experience.store import backups, database, episodes, failures, pruning
from experience.store.episodes import JudgedEpisode
from experience.store.failures import FailedCall, Passes
from experience.store.lessons import Store
from gates.rules import GATES
from gates.verdict import Verdict

SESSIONS = 50_000
_SESSIONS_A_LESSON, _SESSIONS_A_REPEAT = 25, 5
_INJECTIONS_A_SESSION, _REFUSALS_A_SESSION = 5, 2
_LESSONS_A_STOP, _PROGRAMS, _SHAPES_A_PROGRAM = 4, 100, 20
_YEARS = 10 * 365 * 24 * 60 * 60


def measure(scale: float) -> list[Row]:
    sessions = max(100, round(SESSIONS * scale))
    with sandbox() as box:
        _fill(box, sessions)
        size = _megabytes(box)
        rows = _in_chat(box, f"{sessions:,} sessions, before any pruning")
        (file := box.root / "one.json").write_text(json.dumps([{"title": "Any change", "steps": ["in a terminal"]}]))
        pruned = box.run(Job([EXPERIENCE, "import", file], expect="1 added"))
        rows.append(Row("  pruning it all, and a backup", f"{pruned.cpu_seconds:.1f} s, {size} to {_megabytes(box)}"))
        with closing(database.connect(str(box.home))) as db:
            started = time.process_time()
            backups.take(db, str(box.home))
            rows.append(Row("  a backup alone", f"{time.process_time() - started:.1f} s"))
        return rows + _in_chat(box, f"{sessions:,} sessions")


def _in_chat(box: Sandbox, store: str) -> list[Row]:
    def typed(words: str, expect: str) -> Job:
        event = {"hook_event_name": "UserPromptExpansion", "session_id": "chat", "cwd": str(box.project)}
        command = {"command_name": "experience", "command_args": words}
        attended = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
        return Job([EXPERIENCE, "hook", "claude-code"], json.dumps(event | command), expect, environment=attended)

    jobs = {"review": typed("review", "to review"), "stats": typed("stats", "Injections")}
    return [
        Row.at_most(f"{verb} in chat, {store}: CPU time", 1000 * timing.cpu_seconds, 1000 * PATIENT_DEADLINE, " ms")
        for verb, timing in box.interleave(jobs, rounds=1, warm_up=False).items()
    ]


def _megabytes(box: Sandbox) -> str:
    return f"{(box.home / database.FILE).stat().st_size / 1e6:.0f} MB"


def _fill(box: Sandbox, sessions: int) -> None:
    """All in one project, and with half of the lessons still waiting, which is the most work for both verbs."""
    store, chance = Store(database.connect(str(box.home)), str(box.home)), random.Random(0)
    texts, lessons = made_up(sessions), list[Lesson]()
    with store.writing():
        for number in range(sessions):
            refused = _episode(box, f"{number:036}", time.time() - _YEARS * (1 - number / sessions))
            if number % _SESSIONS_A_LESSON == 0:
                lesson = store.blank(next(texts), Origin.AUTO, datetime.fromtimestamp(int(refused.time), UTC))
                stop = None if len(lessons) % _LESSONS_A_STOP else Stop((_shape(chance),))
                status = chance.choice((Status.CANDIDATE, Status.VERIFIED))
                lesson = evolve(lesson, project=refused.project, status=status, stop=stop)
                lessons.append(store.add(lesson, AuditEntry(time=clock.now(), actor="capture", action="captured")))
            if number % _SESSIONS_A_REPEAT == 0:
                lesson = store.current(chance.choice(lessons))
                episodes.record(store, refused._replace(outcome="merged", lesson=lesson.id))
                store.change(lesson, store.attest(lesson, refused.evidence), "capture", "repeated")
            for call in range(_REFUSALS_A_SESSION):
                episodes.record(store, refused._replace(key=f"{number:020}-{call:03}"))
            given = [
                (one.number, chance.randrange(80, 600)) for one in chance.choices(lessons, k=_INJECTIONS_A_SESSION)
            ]
            store.db.executemany(
                "INSERT INTO injections (lesson, characters, time, session, project, transcript, moment, host, agent,"
                " call, score, outcome) VALUES (?, ?, ?, ?, ?, ?, 'briefing', 'claude-code', '', '', 0, 'unused')",
                [(*one, refused.time, refused.session, refused.project, refused.path) for one in given],
            )
        _record_calls(box, store, sessions, chance)
    store.db.close()


def _record_calls(box: Sandbox, store: Store, sessions: int, chance: random.Random) -> None:
    """As many failed and passed calls as pruning lets stay. Each stop that waits is held against them."""
    kept = {one.table: min(one.rows, sessions) for one in pruning.BOUNDED}
    project, now = str(box.project), time.time()
    for number in range(kept["passes"]):
        failures.record_passes(store, f"{number:036}", project, "linux", {_shape(chance): Passes(1, now, now)})
    for number in range(kept["failures"]):
        name, shape, said = f"{number:036}", _shape(chance), "it cannot find its settings"
        place = (name, "claude-code", name, name, "", project, "linux", now)
        failures.record(store, FailedCall(*place, shape, "missing", said, said, shape, lasts=True, is_gone=False))


def _shape(chance: random.Random) -> str:
    return f"tool{chance.randrange(_PROGRAMS):03} --{chr(ord('a') + chance.randrange(_SHAPES_A_PROGRAM))}-flag"


def _episode(box: Sandbox, session: str, when: float) -> JudgedEpisode:
    return JudgedEpisode(
        key=session[-24:],
        path=f"{box.user}/.claude/projects/app/{session}.jsonl",
        host="claude-code",
        session=session,
        project=str(box.project),
        folder=str(box.project),
        platform="linux",
        time=when,
        fail_call=f"toolu_{session[-24:]}",
        pass_call=f"toolu_{session[-23:]}p",
        calls=3,
        title="`pytest` fails until `tests/test_cart.py` is changed",
        symptom="AssertionError: expected the total of the cart to include its tax",
        steps=(),
        pitfalls=(),
        fingerprint=None,
        host_only=False,
        verdicts=tuple(Verdict(gate, gate != "G7", "a reason of about the usual length") for gate in GATES),
        outcome="refused",
    )
