import json

import pytest

from experience import Library
from tests.acts import typed

LINE = "- 2026\u201103\u201118 15:30:00 用户纠正：端口错了 | 代理回应：80 | 纠正后：8080 [上下文: {skill: deploy}]\r\n"
LOG = ("corrections", "log", "--input", "no, use pnpm here", "--response", "npm install", "--corrected", "pnpm install")


def test_a_stated_rule_is_shown_confirmed_and_verified_at_once(run, data):
    code, reply, question = run("correct", "run tests with just", "--action", "cargo test", typing="y\n")

    assert (code, reply) == (0, "exp-1 is verified in app: run tests with just\n")
    assert "It corrects: cargo test" in question
    assert [(one["status"], one["priority"]) for one in data("corrections", "recent")] == [("verified", 10)]
    assert "exp-1" in run("check", "cargo test -p core").out


@pytest.mark.parametrize("typing", [None, "n\n", ""])
def test_without_a_yes_no_rule_is_stored(run, data, typing):
    assert run("correct", "use pnpm", typing=typing).code == 2
    assert data("corrections", "recent") == []


def test_an_agent_may_log_a_candidate_but_not_state_a_rule(run, data, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")

    assert "Only a person" in run("correct", "use pnpm", typing="y\n").err
    assert "Only a person" in typed("correct use pnpm", person=False)
    assert data(*LOG) == {"id": "exp-1", "status": "candidate"}


def test_in_chat_the_rule_is_the_rest_of_the_line_and_saying_it_twice_stores_it_once(data):
    replies = {typed("correct don't run git push --force") for _ in range(2)}

    assert replies == {
        "exp-1 is verified in app: don't run git push --force\n  Stops `git push --force` or `git push -f`, every time"
    }
    assert len(data("corrections", "recent")) == 1


def test_a_rule_holds_in_its_project_unless_it_is_for_everywhere(tmp_path):
    typed("correct use pnpm")
    typed("correct --everywhere answer in English")

    with Library(folder=tmp_path) as elsewhere:
        assert [lesson.title for lesson in elsewhere.lessons()] == ["answer in English"]


def test_a_candidate_is_listed_found_and_counted_but_not_checked(run, data):
    run(*LOG, "--context", '{"skill": "setup"}')

    assert "candidate  no, use pnpm here -> pnpm install" in run("corrections", "recent", "--limit", "1").out
    assert [one["context"] for one in data("corrections", "search", '-pnpm "AND*')] == [{"skill": "setup"}]
    assert data("corrections", "stats")["by_status"] == {"candidate": 1}
    assert data("check", "npm install") == []


def test_statistics_show_feedback_and_what_was_repeated_after_approval(run):
    run(*LOG)
    typed("approve exp-1")
    typed("feedback exp-1 helped")
    run(*LOG)

    report = run("corrections", "stats").out

    assert "0.667 (helped 1, harmed 0)" in report
    assert "repeated 1 time" in report


def test_a_context_that_is_not_json_is_refused(run, data):
    code, _, message = run(*LOG, "--context", "{skill")

    assert (code, data("corrections", "recent")) == (2, [])
    assert "--context, line 1: not valid JSON" in message


def test_an_import_names_unreadable_lines_and_takes_nothing_twice(run, tmp_path):
    file = tmp_path / "old.md"
    file.write_bytes(f"\ufeff# 纠正\r\n\r\n{LINE}a stray note\r\n".encode())

    first, again = (run("corrections", "import", str(file)) for _ in range(2))

    assert first[:2] == (0, "1 new candidate, 0 already known, 1 line unreadable.\n")
    assert "line 4: it is not a correction" in first.err
    assert again.out.startswith("0 new candidates, 1 already known")


@pytest.mark.parametrize(("name", "cause"), [("missing.md", "No such file"), (".git/HEAD", "No line of")])
def test_importing_the_wrong_file_says_so(run, name, cause):
    code, _, message = run("corrections", "import", name)

    assert code == 2
    assert cause in message


def test_health_fails_where_the_file_cannot_be_written(run, home):
    assert run("corrections", "health").code == 0
    (home.parent / "self-improving" / "corrections.md").mkdir()

    code, report, _ = run("corrections", "health", "--json")

    assert (code, json.loads(report)["error_code"]) == (1, "E002")


@pytest.mark.parametrize("words", [(), ("recent",), ("stats",)])
def test_an_empty_home_says_how_to_begin(run, words):
    assert run("corrections", *words)[:2] == (
        0,
        'There are no corrections yet. State one with: experience correct "use pnpm, not npm"\n',
    )
