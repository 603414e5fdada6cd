"""Writers that are whole commands and not forks, so that this runs on Windows too."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from experience.store import health
from tests.acts import NO_YAML
from tests.builders import fixed
from tests.support import EXPERIENCE

SESSIONS = 6


def test_commands_that_start_at_once_make_one_store_and_count_each_session_once(home, data):
    def learn(transcript):
        return subprocess.run([EXPERIENCE, "learn", transcript], input=b"", capture_output=True, check=False)

    transcripts = [fixed("pytest", NO_YAML, instead="uv run pytest", session=f"s{n}").write() for n in range(SESSIONS)]
    with ThreadPoolExecutor(SESSIONS + 2) as terminals:
        done = list(terminals.map(learn, [*transcripts, *transcripts[:2]]))

    assert [one.stderr for one in done if one.returncode] == []
    assert not health.damage(str(home))
    assert [lesson["sessions"] for lesson in data("export")["lessons"]] == [SESSIONS]
