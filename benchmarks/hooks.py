"""The prompt and tool hooks, each through the installed launcher, as a multiple of a bare interpreter's start."""

import json
import sys
import uuid
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.libraries import made_up, stock
from benchmarks.table import Row
from benchmarks.timing import BARE_START, EXPERIENCE, Job, Sandbox, sandbox
from experience.lessons.lesson import Correction, Text
from experience.library import Library

ROUNDS = 60
SMALL, LARGE = 200, 10_000
PEAK_MB = 40

_ERROR = "ModuleNotFoundError: No module named 'yaml'"
_LESSON = Text("The yaml module is installed as PyYAML", ("uv add pyyaml",), _ERROR)
_RULE = Text("Use pnpm here", ("Use pnpm here",), pitfalls=("npm install",))
_PROMPT = f"The tests fail since I updated the service, can you fix the build?\n{_ERROR}"
_PASSING = "".join(f"tests/test_{thing}.py ........\n" for thing in ("cart", "orders", "errors")) + "24 passed in 0.3s"
_UNKNOWN_FAILURE = "tests/test_cart.py:14: in test_total\nE   AssertionError: assert 41 == 42\n1 failed, 23 passed"
_RIVAL = "import sys, neveronce; print(neveronce.Memory('bench', sys.argv[1]).recall(sys.stdin.read(), limit=2))"


class _Installed(NamedTuple):
    launcher: Path
    home: Path


def measure(scale: float) -> list[Row]:
    large = max(SMALL + 1, round(LARGE * scale))
    with sandbox() as box:
        box.run(Job([EXPERIENCE, "install", "claude-code"]))
        (launcher,) = box.user.glob(".claude/**/bin/experience")
        small_home, large_home = (_Installed(launcher, _home(box, size)) for size in (SMALL, large))
        many = f"{large:,} lessons"
        big_prompt = f"prompt hook that injects, {many}"
        work = {
            f"prompt hook that injects, {SMALL} lessons": (_prompt(small_home), 2.8),
            big_prompt: (_prompt(large_home), 2.8),
            **{f"{name}, {many}": job for name, job in _tool_hooks(large_home).items()},
            **{f"neveronce recall, {size:,} entries": (job, None) for size, job in _rivals(box, SMALL, large).items()},
        }
        jobs = {"bare": BARE_START} | {name: job for name, (job, _) in work.items()}
        timings = box.interleave(jobs, max(5, round(ROUNDS * scale)))
    bare = timings["bare"].seconds
    rows = [Row("`python -c pass`", f"{bare * 1000:.1f} ms")]
    for name, (_, limit) in work.items():
        ratio = timings[name].seconds / bare
        rows.append(Row.at_most(name, ratio, limit) if limit else Row(name, f"{ratio:.2f}×"))
        if name == big_prompt:
            rows.append(Row.at_most("the same, peak memory", timings[name].peak_mb, PEAK_MB, " MB"))
    return rows if find_spec("neveronce") else [*rows, Row("neveronce recall", "not installed")]


def _home(box: Sandbox, size: int) -> Path:
    """With a correction in it, since without one the pre-tool hook has no work to do."""
    home = box.user / f"experience-{size}"
    with Library(home, box.project) as library:
        stock(library, [_RULE], Correction(_RULE.title, "npm install", _RULE.title))
        stock(library, [*made_up(size - 2), _LESSON])
    return home


def _prompt(home: _Installed) -> Job:
    return _hook(home, "UserPromptSubmit", "uv add pyyaml", prompt=_PROMPT)


def _tool_hooks(home: _Installed) -> dict[str, tuple[Job, float | None]]:
    def shell(event: str, command: str, expect: str = "", **fields: object) -> Job:
        return _hook(home, event, expect, tool_name="Bash", tool_input={"command": command}, **fields)

    progress = "".join(f"collecting tests/unit/test_{number}.py ... done\n" for number in range(55_000))
    flood = f"{progress * 2}E   {_ERROR}"
    return {
        "pre-tool hook with nothing to say": (shell("PreToolUse", "uv run pytest -q tests/"), 2.5),
        "post-tool hook with nothing to say": (shell("PostToolUse", "pytest", tool_response={"stdout": _PASSING}), 2.5),
        "the same behind a pipe": (shell("PostToolUse", "pytest | tail", tool_response={"stdout": _PASSING}), 2.5),
        "the same for an unknown failure": (shell("PostToolUseFailure", "pytest", error=_UNKNOWN_FAILURE), 2.5),
        "failure hook that injects": (shell("PostToolUseFailure", "pytest", "pyyaml", error=_ERROR), None),
        "the same from 5 MB of output": (shell("PostToolUseFailure", "pytest", "pyyaml", error=flood), None),
        "post-tool hook after 5 MB of output": (shell("PostToolUse", "pytest", tool_response={"stdout": flood}), None),
    }


def _hook(installed: _Installed, event: str, expect: str, **fields: object) -> Job:
    """Each run is a new session, because a session gets a lesson only once."""

    def payload() -> str:
        return json.dumps({"hook_event_name": event, "session_id": uuid.uuid4().hex, **fields})

    environment = {"EXPERIENCE_HOME": str(installed.home)}
    return Job([installed.launcher, "hook", "claude-code"], payload, expect, environment=environment)


def _rivals(box: Sandbox, *sizes: int) -> dict[int, Job]:
    """The same lessons and prompt, for the memory library on PyPI that is nearest to us."""
    if not find_spec("neveronce"):
        return {}
    from neveronce import Memory

    jobs = {}
    for size in sizes:
        folder = box.root / f"neveronce-{size}"
        with Memory("bench", folder) as memory:
            memory.db.conn.execute("PRAGMA synchronous = OFF")  # Only for filling it.
            for text in (*made_up(size - 1), _LESSON):
                memory.store(" ".join(text.parts))
        jobs[size] = Job([sys.executable, "-c", _RIVAL, folder], _PROMPT, "pyyaml")
    return jobs
