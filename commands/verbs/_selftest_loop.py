"""The whole loop, run for real in a temporary home: through a host's hook events on one side, the API on the other."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from commands.hook.handlers import answer
from commands.hosts.events import HookEvent, HookKind
from experience import capture, clock
from experience.actor import Actor
from experience.hosts import HOSTS
from experience.lessons.lesson import Status
from experience.library import Library
from experience.store.health import Check

_ERROR = "ModuleNotFoundError: No module named 'yaml'"
_FIX = "uv run pytest"
_LESSON = "exp-1"


def run() -> list[Check]:
    with TemporaryDirectory(prefix="experience-selftest-") as scratch:
        (Path(scratch) / "app" / ".git").mkdir(parents=True)
        with Library(Path(scratch) / "home", Path(scratch) / "app", Actor("selftest", is_person=True)) as library:
            library.configure("correctionsFile", str(Path(scratch) / "corrections.md"))
            library.configure("captureBudgetMs", 60_000)
            return [_check(stage, library) for stage in _STAGES]


def _check(stage: Callable[[Library], bool], library: Library) -> Check:
    try:
        return Check(stage(library), str(stage.__doc__))
    except Exception as error:
        return Check(False, f"{stage.__doc__} ({type(error).__name__}: {error})")


def _capture(library: Library) -> bool:
    """capture: a fixed failure becomes a candidate"""
    _session(library, "first")
    return [(lesson.status, lesson.symptom) for lesson in library.lessons()] == [(Status.CANDIDATE, _ERROR)]


def _evidence(library: Library) -> bool:
    """evidence: a second session confirms it, and a repeated stop does not"""
    _session(library, "second")
    _session(library, "second")
    return [lesson.sessions for lesson in library.lessons()] == [2]


def _gate(library: Library) -> bool:
    """gate: a candidate is not injected"""
    return library.get(_LESSON).status is Status.CANDIDATE and not _prompt(library, "third", _ERROR)


def _approve(library: Library) -> bool:
    """approve: a person's approval verifies it"""
    return library.approve(_LESSON).status is Status.VERIFIED


def _recall(library: Library) -> bool:
    """recall: the next session is given it, and an unrelated prompt is not"""
    return _FIX in _prompt(library, "fourth", _ERROR) and not _prompt(library, "fifth", "Rename the billing page")


def _decay(library: Library) -> bool:
    """decay: it is dormant after 400 days, and still not archived"""
    today, later = library.decay(), library.decay(age=400)
    return not today.lessons[0].dormant and later.lessons[0].dormant and not later.suggested


def _supersede(library: Library) -> bool:
    """supersede: it is no longer injected, nor learned again"""
    library.supersede(_LESSON, "a self-test")
    _session(library, "sixth")
    return capture.latest(library).episodes[-1].failed_gates == ["G8"] and not _prompt(library, "seventh", _ERROR)


_STAGES = (_capture, _evidence, _gate, _approve, _recall, _decay, _supersede)


def _prompt(library: Library, session: str, text: str) -> str:
    event = HookEvent(HookKind.PROMPT, session=session, folder=library.project.root, text=text)
    return answer(event, HOSTS["claude-code"], library.home).context


def _session(library: Library, session: str) -> None:
    """An agent meets the error and gets past it, and its turn stops."""
    folder, path = library.project.root, Path(library.home).parent / f"{session}.jsonl"
    if not path.exists():
        common = {"sessionId": session, "cwd": folder, "timestamp": clock.stamp(clock.now())}
        messages = [*_call(f"{session}-1", "pytest", _ERROR, 1), *_call(f"{session}-2", _FIX, "3 passed in 0.02s", 0)]
        records = [common | {"type": message["role"], "message": message} for message in messages]
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    answer(
        HookEvent(HookKind.STOP, session=session, folder=folder, transcript=str(path)),
        HOSTS["claude-code"],
        library.home,
    )


def _call(call: str, command: str, output: str, code: int) -> Iterator[dict[str, object]]:
    request = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
    printed = f"Exit code {code}\n{output}" if code else output
    result = {"type": "tool_result", "tool_use_id": call, "content": printed, "is_error": bool(code)}
    yield {"role": "assistant", "content": [request]}
    yield {"role": "user", "content": [result]}
