import codecs
import json

import pytest
from freezegun import freeze_time
from hypothesis import given as for_any
from hypothesis import strategies as st

from experience import ExperienceError, capture, settings
from tests.acts import NO_YAML, given, missing_module
from tests.builders import fixed


def write(home, content):
    home.mkdir(exist_ok=True)
    (home / "config.json").write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [("dailyLimit", "20", 20), ("daily_limit", "1e1", 10), ("RECALL", "Off", False), ("mergeThreshold", "1", 1.0)],
)
def test_a_value_takes_its_defaults_type(data, key, typed, value):
    stored = data("config", "set", key, typed)[settings.find(key).key]

    assert (stored, type(stored)) == (value, type(value))


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("dailyLimit", "-1", "from 0 to"),
        ("dailyLimit", "2.5", "whole number"),
        ("stepsJaccard", "nan", "from 0 to 1"),
        ("recall", "maybe", "true or false"),
        ("dailyLimt", "3", "Did you mean dailyLimit?"),
    ],
)
def test_a_bad_value_is_refused_before_the_question(run, home, key, typed, message):
    ran = run("config", "set", key, typed, typing="y\n")

    assert (ran.code, message in ran.err, "[y/N]" in ran.err) == (2, True, False)
    assert not (home / "config.json").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows_reads_the_same(home, encoding):
    write(home, '\r\n{\r\n  "DailyLimit": "3",\r\n\r\n  "correctionsFile": "张三.md"\r\n}\r\n'.encode(encoding))

    loaded = settings.load(str(home))

    assert (loaded.daily_limit, loaded.corrections_file, loaded.problem) == (3, "张三.md", "")


def test_a_broken_file_is_named_with_its_line_and_kept_while_hooks_carry_on(run, home, library):
    library.approve(missing_module().lesson)
    broken = '{\n  "dailyLimit": 3,\n  "recall" true\n}'
    write(home, broken)

    for ran in (run("config"), run("config", "set", "maxCalls", "5", typing="y\n")):
        assert (ran.code, "config.json, line 3" in ran.err) == (2, True)
    assert (home / "config.json").read_text() == broken
    assert given(NO_YAML)


def test_one_bad_value_leaves_the_others_in_force(home):
    write(home, '{"recall": false,\n"maxCalls": "many"}')

    loaded = settings.load(str(home))

    assert (loaded.recall, loaded.max_calls) == (False, 40)
    assert "line 2: maxCalls must be" in loaded.problem


def test_setting_one_key_keeps_the_rest(home):
    write(home, codecs.BOM_UTF8 + b'{"fromALaterRelease": [1], "dailylimit": 2}')

    settings.save(str(home), "dailyLimit", "5")

    assert json.loads((home / "config.json").read_text()) == {"fromALaterRelease": [1], "dailyLimit": 5}


@pytest.mark.parametrize(
    "content", ["[" * 100_000, " " * (2 << 20), "[]", b"\xff\xfe{", '{"a": ' + "9" * 9000 + "}"], ids=len
)
def test_no_file_is_too_odd_for_a_message(home, content):
    write(home, content)

    assert "config.json" in settings.load(str(home)).problem


@for_any(
    st.sampled_from(list(settings.TABLE.values())), st.none() | st.booleans() | st.floats() | st.integers() | st.text()
)
def test_any_value_is_refused_or_has_the_right_type(setting, value):
    try:
        assert type(setting.coerce(value)) is type(setting.default)
    except ExperienceError as error:
        message = str(error)
    else:
        message = setting.name
    assert setting.name in message


def test_a_key_that_stands_for_a_comment_is_passed_over(data, home):
    home.mkdir()
    (home / "config.json").write_text('{"_comment": "mine", "dailyLimit": 3}')

    assert data("config")["dailyLimit"] == 3


def switches(home):
    loaded = settings.load(str(home))
    return {key for key in settings.OFF_SWITCHES if not getattr(loaded, key)}


@pytest.mark.parametrize("key", settings.OFF_SWITCHES)
@pytest.mark.parametrize(
    "content",
    ['{"KEY": false,}', "{'KEY': False}", "KEY = off", '// mine\n{"KEY": 0}', '{"KEY": "nope"}', '{"KEY": fa'],
)
def test_a_switch_that_a_broken_file_turns_off_is_off(home, key, content):
    write(home, content.replace("KEY", key))

    assert switches(home) == {key}


@pytest.mark.parametrize("content", ["", '{"dailyLi', '{"recal": false}', '{"recall": true,}', "\0" * 20])
def test_a_switch_that_was_off_stays_off_until_the_file_is_mended(run, home, content):
    settings.save(str(home), "recall", "false")
    write(home, content)

    assert "recall" in switches(home)
    assert "recall" in run("list").err.partition("but keeping")[2]

    write(home, "{}")
    assert switches(home) == set()


def test_a_file_that_cannot_be_read_at_all_may_say_anything(home):
    write(home, '{"recall": false, "_": "café"}'.encode("cp1252"))

    assert switches(home) == set(settings.OFF_SWITCHES)


def test_a_clock_that_once_ran_ahead_does_not_use_up_the_daily_limit(library):
    library.configure("dailyLimit", 1)
    library.configure("captureBudgetMs", 60_000)

    def outcomes(day, module):
        with freeze_time(day):
            story = fixed("pytest", f"No module named '{module}'", by=f"uv add {module}", session=module)
            return [one.outcome for one in capture.after_turn(library, str(story.write()))]

    assert outcomes("2031-01-01", "lxml") == outcomes("2026-03-01", "toml") == ["created"]
    assert outcomes("2026-03-01", "numpy") == ["deferred"]
