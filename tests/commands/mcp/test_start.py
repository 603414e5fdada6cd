"""What is left unloaded until it is needed. Measure with `python -m benchmarks server`."""

import subprocess
import sys

import pytest

SLOW = {"experience.capture", "experience.diagnosis", "gates.rules"}


@pytest.mark.parametrize("verb", ["mcp", "list"])
def test_starting_loads_neither_capture_nor_the_gates(library, verb):
    library.teach("Build first", ["make"])
    script = (
        f"import sys; from commands.cli.terminal import main; main([{verb!r}]); print(*sys.modules, file=sys.stderr)"
    )

    done = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True, check=True)

    assert "experience.library" in done.stderr.split()
    assert SLOW.isdisjoint(done.stderr.split())
