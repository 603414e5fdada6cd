"""The agent history behind the README's and the guide's examples: `python tests/example_history.py HOME PROJECT`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.builders import answered, asked, failed, ran, story

NO_YAML = "tests/test_config.py:1: in <module>\n    import yaml\nE   ModuleNotFoundError: No module named 'yaml'"


def write(user_home, project):
    tests = (failed("pytest", NO_YAML, code=2), ran("uv run pytest", "12 passed in 0.31s"))
    seed = (failed("python seed.py", "bash: python: command not found", code=127), ran("python3 seed.py", "40 rows"))
    sessions = {
        "monday": ("claude-code", (asked("Run the tests"), *tests, asked("Now seed the database"), *seed)),
        "tuesday": ("codex", (asked("Is the build green?"), *tests)),
    }
    for session, (host, steps) in sessions.items():
        story(*steps, answered("Done."), host=host, session=session, folder=project).write(user_home)


if __name__ == "__main__":
    write(*sys.argv[1:])
