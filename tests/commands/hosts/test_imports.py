"""The modules that the hooks may import. Measure before adding one: `python -m benchmarks`."""

import json
import subprocess
import sys

import pytest

from tests.builders import fixed
from tests.commands.hosts.stand_ins import SYMPTOM

BEYOND_JSON_AND_SQLITE = {"__future__", "_contextvars", "errno", "gc", "math", "mmap", "select", "unicodedata"}
BEYOND_JSON_AND_SQLITE |= {"Stemmer", "contextvars", "zlib"}
PACKAGES = {"commands", "experience", "experience.lessons", "experience.store", "gates", "gates.output"}
OURS = (
    *("experience_store_launch", "commands.hook", "commands.hosts", "recall", "decay"),
    *("experience.errors", "experience.home", "experience.projects", "experience.settings", "experience.textfile"),
    *(
        "experience.store.database",
        "experience.store.project_names",
        "experience.injection",
        "experience.lessons.wording",
        "experience.lessons.ids",
        "experience.hosts",
    ),
    *("gates.output.symptom", "gates.output.causes", "gates.patterns"),
)
MOMENTS = {
    "prompt": lambda host: host.prompt(f"The tests fail with {SYMPTOM}"),
    "before a tool": lambda host: host.before_shell("pytest -q"),
    "after a pass": lambda host: host.after_shell("pytest -q | tail", "3 passed", 0),
}
SLOW = {"cattrs", "click", "orjson", "rich", "subprocess"}


def traced(*arguments, stdin=""):
    """What Python prints when run with these arguments, and the modules that it imports."""
    command = [sys.executable, "-v", *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300, check=True)
    return done.stdout, {line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")}


@pytest.mark.parametrize("moment", MOMENTS)
def test_the_prompt_and_tool_hooks_import_next_to_nothing(host, lesson, moment):
    _, unavoidable = traced("-P", "-c", "import json, sqlite3")

    reply, imported = traced(*host.pythons_arguments, stdin=json.dumps(MOMENTS[moment](host)))

    assert bool(reply) == (moment == "prompt")
    assert "commands.hook.main" in imported
    extra = imported - unavoidable - BEYOND_JSON_AND_SQLITE - PACKAGES
    assert {name for name in extra if not name.startswith(OURS)} == set()


def test_a_failed_call_loads_the_rules_for_problems_and_nothing_of_capture(host, lesson):
    failure = host.after_shell("make", "make: *** No rule to make target 'all'.", 2)

    reply, imported = traced(*host.pythons_arguments, stdin=json.dumps(failure))

    assert (reply, "gates.problems.problem" in imported) == ("", True)
    assert imported.isdisjoint({*SLOW, "attrs", "experience.library", "experience.capture", "gates.rules"})


def test_a_stop_that_teaches_a_lesson_does_without_the_slow_imports(host):
    host.remember(fixed("pytest", SYMPTOM, instead="uv run pytest", host=host.name))

    reply, imported = traced(*host.pythons_arguments, stdin=json.dumps(host.stop()))

    assert "1 lesson waits" in reply
    assert imported.isdisjoint({*SLOW, "recall.match.scoring"})
