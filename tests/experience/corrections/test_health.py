import sys

import pytest

from experience import CorrectionError, CorrectionLogger


def test_a_check_of_a_new_home_is_healthy_and_does_not_switch_mirroring_on(logger, file):
    assert logger.health_check()["healthy"]
    assert not file.exists()


def test_a_healthy_report_has_the_plugins_shape(logger, file):
    logger.log_correction("no", "a", "b")
    before = file.read_bytes()

    report = logger.health_check()

    assert {"healthy", "status", "message", "stats", "plugin", "version", "timestamp"} <= set(report)
    assert report["stats"] == {
        "total_corrections": 1,
        "last_correction_time": logger.get_recent_corrections()[0]["timestamp"],
        "file_size_bytes": len(before),
        "file_writable": True,
    }
    assert file.read_bytes() == before


def test_an_unreadable_line_is_named_once(logger, file):
    file.write_text("# Corrections\n\nnot a correction\n")

    report = logger.health_check()

    assert (report["healthy"], report["status"]) == (False, "degraded")
    assert report["unreadable"] == [f"{file}, line 3: it is not a correction"]


def test_a_file_that_cannot_be_written_is_bad_configuration_and_nothing_is_half_stored(logger, file):
    file.mkdir()

    with pytest.raises(CorrectionError, match=r"E002.*correctionsFile"):
        logger.log_correction("no", "a", "b")

    report = logger.health_check()
    assert (report["status"], report["error_code"]) == ("unhealthy", "E002")
    assert (report["stats"]["file_writable"], report["stats"]["total_corrections"]) == (False, 0)


@pytest.mark.parametrize(("name", "code"), [("config.json", "E002"), ("store.db", "E001")])
def test_a_broken_file_of_ours_is_reported_not_raised(home, name, code):
    home.mkdir()
    (home / name).write_text("{broken" * 100)

    report = CorrectionLogger().health_check()

    assert report["error_code"] == code
    assert name in report["message"]


def test_a_missing_dependency_is_named(logger, monkeypatch):
    monkeypatch.setitem(sys.modules, "filelock", None)

    report = logger.health_check()

    assert report["error_code"] == "E003"
    assert "filelock" in report["message"]
