"""What tests need from outside the repository."""

import os
import sys
from pathlib import Path

import pytest

from tests import wine

REPOSITORY = Path(__file__).parent.parent
SHARED = REPOSITORY.parent / "shared"
WINDOWS = os.name == "nt"
EXPERIENCE = str(Path(sys.executable).with_name("experience.exe" if WINDOWS else "experience"))
EVERYTHING_MUST_RUN = os.environ.get("EXPERIENCE_TEST_ALL") == "1"

_WITH_A_SLOW_CLOCK = """
import sys, time
clock = time.monotonic
time.monotonic = time.perf_counter = lambda: clock() / 20
from experience_store_launch import main
sys.exit(main())
"""
UNHURRIED = ("-P", "-c", _WITH_A_SLOW_CLOCK)
"""Python's arguments to run our command so that a busy machine does not use up a hook's few seconds."""


def need(present, reason):
    """Skip the test without something it needs, except in a CI run that has ../shared: there all must run."""
    if not present:
        (pytest.fail if EVERYTHING_MUST_RUN else pytest.skip)(reason)


def posix_only(what):
    """Marks a test of something that Windows does not have."""
    return pytest.mark.skipif(WINDOWS, reason=f"POSIX only: {what}")


def lacking_in_wine(what):
    """Marks a test that would run on Windows itself."""
    return pytest.mark.skipif(wine.RUNNING, reason=f"Wine lacks {what}")
