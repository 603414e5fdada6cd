import os

import pytest

from experience import capture
from experience.corrections import ways_in
from experience.diagnosis import explain
from experience.injection import moments
from tests.acts import stopped
from tests.builders import HOSTS, answered, asked, ran, refused, story


def corrected(words="no, use pnpm here", command="npm install", **details):
    return story(asked("set it up"), ran(command), answered("Installed."), asked(words), answered("OK."), **details)


def learn(library, *stories):
    capture.learn(library, [each.write() for each in stories])
    return library.lessons()


def session(library, name="next"):
    return moments.Context(library.home, os.getcwd(), "claude-code", name)


@pytest.mark.parametrize("host", HOSTS)
def test_a_correction_in_a_prompt_or_a_refusal_is_a_candidate_with_its_action(library, host):
    refusal = story(asked("build"), refused("pip install x", "no, use uv"), answered("OK."), host=host, session="b")

    lessons = learn(library, corrected(host=host), refusal)

    assert sorted((lesson.title, lesson.pitfalls, lesson.status) for lesson in lessons) == [
        ("use pnpm here", ("npm install",), "candidate"),
        ("use uv", ("pip install x",), "candidate"),
    ]


def test_it_is_heard_live_though_the_action_was_in_the_turn_before(library):
    first_turn = story(asked("set it up"), ran("npm install"), answered("Installed."))
    capture.after_turn(library, first_turn.write())

    capture.after_turn(library, first_turn.then(asked("no, use pnpm here"), answered("OK.")).write())
    capture.catch_up(library)

    assert [lesson.pitfalls for lesson in library.lessons()] == [("npm install",)]


def test_another_session_adds_evidence_and_a_fork_does_not(library):
    first = corrected()

    (lesson,) = learn(library, first, first.fork("copy"), corrected("don't use npm, use pnpm", session="b"))

    assert lesson.sessions == 2


def test_a_rejected_correction_is_not_heard_again(library):
    library.reject(learn(library, corrected())[0].id)

    assert [lesson.status for lesson in learn(library, corrected(session="b"))] == ["rejected"]


@pytest.mark.parametrize("words", ["no, use pnpm here", "不对，这里要用 pnpm"])
def test_once_approved_it_leads_the_briefing_and_stops_the_action_every_time(library, words):
    (lesson,) = learn(library, corrected(words))
    assert moments.at_session_start(session(library, "early")) is None

    library.approve(lesson.id)

    assert moments.at_session_start(session(library)).ids[0] == lesson.id
    assert not stopped("pnpm install", session="next")
    assert f"[{lesson.id}]" in stopped("cd web && npm install left-pad", session="next")
    assert f"[{lesson.id}]" in stopped("npm ci", session="next")


def test_an_approved_correction_never_decays(library):
    ways_in.state(library, "use pnpm")

    assert [(one.freshness, one.dormant) for one in library.decay(age=10_000).lessons] == [(1, False)]


def test_stating_a_rule_approves_the_candidate_that_says_the_same(library):
    (candidate,) = learn(library, corrected())

    stated = ways_in.state(library, "use pnpm, not npm")

    assert (stated.id, stated.title, stated.pitfalls) == (candidate.id, "use pnpm, not npm", ("npm install",))
    assert stated.status == "verified"


def test_an_answer_that_cannot_stand_alone_is_briefed_with_its_occasion(library, logger):
    library.approve(logger.log_correction("端口错了", "是 80", "应该是 8080"))

    assert "端口错了 -> 应该是 8080" in moments.at_session_start(session(library)).text


def test_a_secret_in_an_overheard_correction_reaches_no_byte(library, home, file):
    token = "ghp_" + "aB3" * 12
    file.touch()

    (lesson,) = learn(library, corrected(f"never commit {token} to git", f"echo {token} | git commit -F -"))
    library.close()

    assert "<secret>" in lesson.title
    assert not [path for path in (file, *home.rglob("*")) if path.is_file() and token.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("rule", "corrected", "action", "bears"),
    [
        ("use pnpm here", "npm install", "cd web && npm install left-pad", True),
        ("use pnpm here", "npm install", "pnpm install", False),
        ("use pnpm here", "npm install", "pnpm build && npm test", True),
        ("不要用 pip，用 uv", "", "pip install attrs", True),
        ("不要用 pip，用 uv", "", "uv pip install attrs", False),
        ("never force push", "", "git push origin main --force", True),
        ("never force push", "", "git push -f", True),
        ("never force push", "", "rm -f a.tmp && git push", False),
        ("never edit files under generated/", "", "edit generated/api.ts", True),
        ("never edit files under generated/", "", "edit src/api.ts", False),
        ("don't edit anything in vendor/", "", "edit vendor/a.go", True),
        ("不要直接改 dist 目录", "", "edit dist/main.js", True),
        ("don't put tests in the same folder", "", "echo same", False),
        ("don't pass --no-cache", "", "docker build --no-cache .", True),
        ("keep the generated protobuf stubs untouched", "", "edit gen/protobuf/stubs.py", True),
        ("keep the generated protobuf stubs untouched", "", "ls -la", False),
    ],
)
def test_a_correction_knows_the_action_it_is_about(library, rule, corrected, action, bears):
    ways_in.state(library, rule, corrected)

    assert bool(explain.check(library, action)) == bears
