import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from freezegun import freeze_time

from experience import CorrectionError, CorrectionLogger, CorrectionLoggerAdapter, MemoryAdapter
from tests import wine
from tests.support import REPOSITORY

WRITER = """
import sys
from experience import CorrectionLogger
logger = CorrectionLogger()
for number in range(int(sys.argv[2])):
    logger.log_correction(f"wrong port {number}", "it is 80", "it is 8080", {"writer": sys.argv[1]})
"""


def ids(records):
    return [record["id"] for record in records]


def test_a_logged_correction_is_a_candidate_and_a_line_in_the_file(logger, file):
    correction_id = logger.log_correction("端口错了", "是 80", "应该是 8080", {"skill": "deploy"})

    (record,) = logger.get_recent_corrections()
    assert (record["id"], record["status"], record["context"]) == (correction_id, "candidate", {"skill": "deploy"})
    assert file.read_text("utf-8").endswith(
        ' 端口错了 | 代理回应: 是 80 | 纠正后: 应该是 8080 [上下文: {"skill": "deploy"}]\n'
    )


def test_eight_processes_lose_nothing_and_double_nothing(logger, library, file):
    each, lines = (15, 50) if wine.RUNNING else (300, 1000)  # There, each takes some ten times as long.
    library.configure("correctionsMaxLines", lines)
    options = {"env": os.environ | {"PYTHONPATH": str(REPOSITORY)}}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(one), str(each)], **options) for one in range(8)]

    assert [writer.wait() for writer in writers] == [0] * 8
    assert logger.get_stats()["total_corrections"] == 8 * each
    lengths = sorted(len(path.read_bytes().splitlines()) for path in file.parent.rglob("*.md"))
    assert lengths == [8 * each - 2 * lines, lines, lines]


def test_threads_may_share_a_logger_and_say_the_very_same(logger, file):
    with ThreadPoolExecutor(4) as pool:
        logged = set(pool.map(lambda _: logger.log_correction("no", "a", "b"), range(12)))

    assert len(logged) == logger.get_stats()["total_corrections"] == len(file.read_bytes().splitlines()) == 12


def test_recent_corrections_are_newest_first_and_can_be_filtered_and_sorted(logger, library):
    with freeze_time("2026-03-01"):
        old = logger.log_correction("wrong version", "v1", "v2", {"skill": "release"})
    with freeze_time("2026-04-01"):
        middle, rejected, new = (logger.log_correction("no", "a", answer) for answer in "bcd")
    library.approve(old)
    library.reject(rejected)

    assert ids(logger.get_recent_corrections()) == [new, middle, old]
    assert ids(logger.get_recent_corrections(1, sort_by="priority")) == [old]
    assert ids(logger.get_recent_corrections(since="2026-03-15", descending=False)) == [middle, new]
    assert ids(logger.get_recent_corrections(status="rejected")) == [rejected]
    assert ids(logger.get_recent_corrections(context={"skill": "release"}, error_type="version")) == [old]


@pytest.mark.parametrize("query", ["版本", "版本号", '"版本号', "-版本 AND", "v0.5.0*"])
def test_search_finds_chinese_and_takes_syntax_as_text(logger, query):
    wanted = logger.log_correction("你刚才说的版本号错了", "是 v0.1.0", "应该是 v0.5.0")
    logger.log_correction("no, use pnpm", "npm install", "pnpm install")

    assert ids(logger.search_corrections(query)) == [wanted]


def test_only_an_approved_correction_is_shown_before_the_action_it_corrected(logger, library):
    correction_id = logger.log_correction("no, use pnpm here", "npm install", "use pnpm")
    assert logger.check_corrections_for_action("npm install left-pad") == []

    library.approve(correction_id)

    (record,) = logger.check_corrections_for_action("npm install left-pad")
    assert (record["id"], record["priority"]) == (correction_id, 10)
    assert logger.check_corrections_for_action("git status") == []


def test_feedback_moves_the_effectiveness_but_not_from_an_agents_shell(logger, monkeypatch):
    correction_id = logger.log_correction("no", "a", "b")
    assert [logger.helped(correction_id, helped) for helped in (True, True, False)] == [0.667, 0.75, 0.6]

    monkeypatch.setenv("CLAUDECODE", "1")
    with pytest.raises(CorrectionError, match="Only a person"):
        logger.helped(correction_id, True)

    assert logger.get_stats()["effectiveness"] == {"helped": 2, "harmed": 1, "score": 0.6}


@freeze_time("2026-03-18 12:00")
def test_statistics_tell_which_corrections_stopped_recurring(logger, library):
    tool, _ = (logger.log_correction("no", "npm install", "use pnpm") for _ in range(2))
    version = logger.log_correction("版本号错了", "v1", "v2")
    library.approve(tool)
    library.approve(version)
    logger.log_correction("no", "npm ci", "use pnpm, not npm")

    stats = logger.get_stats()

    assert (stats["by_day"], stats["priorities"]) == ({"2026-03-18": 4}, {"0": 2, "10": 2})
    assert stats["error_types"] == {"tool": 3, "version": 1}
    assert [(one["id"], one["repeats_before"], one["stopped"]) for one in stats["recurrence"]] == [
        (tool, 1, False),
        (version, 0, True),
    ]


def test_no_secret_reaches_any_byte(logger, home):
    token, password = "ghp_" + "aB3" * 12, "hunter" + "2x9"

    logger.log_correction(f"use {token}", f"PGPASSWORD={password} psql", f"{'x' * 180} {token}", {"password": password})

    written = b"".join(path.read_bytes() for path in home.parent.rglob("*") if path.is_file()).lower()
    assert b"<secret>" in written
    assert token[:12].lower().encode() not in written
    assert password.encode() not in written


def test_context_that_json_cannot_hold_is_kept_as_text(logger):
    logger.log_correction("no", "a", "b", {"file": Path("a.py"), 1: (float("nan"), "\ud800", 2.5)})

    assert logger.get_recent_corrections()[0]["context"] == {"file": "a.py", "1": ["nan", "?", 2.5]}


def endless():
    context = []
    context.append(context)
    return context


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((" ", "a", ""), "needs what the user said"),
        (("no", None, "b"), "agent_response must be text"),
        (("x" * 100_001, "a", "b"), "the limit is 100,000"),
        (("no", "a", "b", endless()), "nested more than 32"),
    ],
)
def test_bad_input_is_refused_with_its_cause(logger, file, arguments, cause):
    with pytest.raises(CorrectionError, match=cause):
        logger.log_correction(*arguments)

    assert not file.exists()


@pytest.mark.parametrize("limit", [-1, "3", None])
def test_a_limit_that_is_no_count_is_refused(logger, limit):
    with pytest.raises(CorrectionError, match="whole number"):
        logger.get_recent_corrections(limit)


def test_the_adapter_is_found_through_its_entry_point():
    adapter = entry_points(group="experience.memory_adapters")["correction-logger"].load()()

    assert isinstance(adapter, CorrectionLoggerAdapter)
    assert isinstance(adapter, MemoryAdapter)
    assert adapter.log_correction("no", "a", "b") == "exp-1"


def test_the_file_its_length_and_its_archive_are_settings(library, tmp_path):
    library.configure("correctionsFile", str(tmp_path / "c.md"))
    library.configure("correctionsArchiveDir", str(tmp_path / "old"))
    library.configure("correctionsMaxLines", 2)

    for answer in "abc":
        CorrectionLogger().log_correction("no", "x", answer)

    assert [len(path.read_bytes().splitlines()) for path in (tmp_path / "c.md", *tmp_path.glob("old/*"))] == [1, 2]


def test_the_plugins_own_configuration_is_understood(tmp_path):
    CorrectionLogger({"corrections_file": tmp_path / "c.md", "enable_health_check": True}).log_correction(
        "no", "a", "b"
    )

    assert (tmp_path / "c.md").exists()
    with pytest.raises(CorrectionError, match="E002"):
        CorrectionLogger({"max_lines_per_file": "many"})
