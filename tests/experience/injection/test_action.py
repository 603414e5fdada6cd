"""What happens before a command or an edit: a fix stops it once, and a correction every time."""

import pytest

from experience.corrections import ways_in
from experience.injection import moments
from experience.injection.context import Planned
from experience.lessons.lesson import Correction, Status, Stop
from tests.acts import learned, stopped
from tests.builders import fixed

NO_PYTHON = ("python seed.py", "bash: python: command not found", "python3 seed.py")
BARE_GLOB = (
    "grep -rn todo --include=*.go .",
    "(eval):1: no matches found: --include=*.go",
    "grep -rn todo --include='*.go' .",
)


def candidate(command, error, instead):
    return learned(fixed(command, error, instead=instead)).lesson


@pytest.mark.parametrize(
    ("mistake", "again", "fine"),
    [
        (NO_PYTHON, "rm -rf out && python build.py", ["python3 x.py", 'echo "python x.py"', "docker run app python"]),
        (BARE_GLOB, "grep -r cart --include=*.py src", ["grep -r cart --include='*.py' src", "ls *.py"]),
    ],
)
def test_an_approved_fix_stops_its_mistake_once_and_nothing_else(library, mistake, again, fine):
    lesson = candidate(*mistake)
    assert not stopped(again)

    library.approve(lesson)

    assert [command for command in fine if stopped(command)] == []
    assert [bool(stopped(again, session=session)) for session in "bbc"] == [True, False, True]


def test_the_reason_names_the_command_says_that_it_did_not_run_and_gives_the_fix(library):
    library.approve(candidate(*NO_PYTHON))

    assert stopped("cd tools && python build.py").splitlines() == [
        "`python build.py` did not run. `python` is not on the PATH: use `python3` [exp-1]",
        "If this is the right command after all, run it again: it will go through.",
    ]


def test_a_subagent_and_a_compacted_context_are_each_stopped_once_more(library, context):
    library.approve(candidate(*NO_PYTHON))

    tries = [bool(stopped("python x.py", session="b", agent=agent)) for agent in ("", "helper", "helper", "")]
    assert tries == [True, True, False, False]

    moments.after_compaction(context("b"))
    assert stopped("python x.py", session="b")


def test_a_lesson_to_do_something_first_stops_nothing_and_is_briefed(library, context):
    library.approve(learned(fixed("pytest", "ModuleNotFoundError: No module named 'shop.gen'", by="make gen")).lesson)

    assert not stopped("pytest")
    assert "make gen" in moments.at_session_start(context("b")).text


@pytest.mark.parametrize(
    ("rule", "forbidden", "obedient"),
    [
        ("never push to main", "git push origin main", "git push origin fix-cart"),
        ("use pnpm here, never npm", "npm install left-pad", "pnpm install"),
        ("Stop using git add -A.", "git add -A", "git add src/cart.py"),
        ("不要直接推送到 main", "git add . && git push origin main", "git pull origin main"),
    ],
)
def test_a_correction_stops_what_it_forbids_every_time_and_leaves_the_rest(library, context, rule, forbidden, obedient):
    ways_in.state(library, rule)

    assert moments.before_action(context(), Planned(obedient)) is None
    assert [f"The user's rule: {rule}" in stopped(forbidden, session="a") for _ in range(2)] == [True, True]


def test_a_rule_with_an_exception_stops_once_and_says_when_to_go_on(library):
    ways_in.state(library, "Never commit unless I ask you to")

    assert "only if the user has asked" in stopped("git commit -m x", session="a")
    assert not stopped("git commit -m x", session="a")


def test_an_edit_is_an_action_too(library, project):
    ways_in.state(library, "don't touch schema.prisma")

    assert stopped("", paths=[str(project / "db" / "schema.prisma")]).startswith("`db/schema.prisma` did not run.")
    assert not stopped("", paths=[str(project / "db" / "seed.ts")])


def test_with_stops_off_a_correction_is_only_mentioned_once_and_a_fix_not_at_all(library, context):
    library.approve(candidate(*NO_PYTHON))
    correction = ways_in.state(library, "use pnpm here", "npm install")
    library.configure("stops", False)

    first, again = (moments.before_action(context(), Planned("npm install left-pad")) for _ in range(2))

    assert (first.denies, first.ids, again) == (False, (correction.id,), None)
    assert moments.before_action(context(), Planned("python x.py")) is None


def test_neither_an_ordinary_lesson_nor_an_unapproved_correction_is_shown_before_an_action(known, context):
    known("npm install needs the proxy", pitfalls=["npm install"])
    exchange = Correction("use pnpm", "npm install", "use pnpm")
    known("use pnpm", correction=exchange, stop=Stop(("npm",), armed=True), status=Status.CANDIDATE)

    assert moments.before_action(context(), Planned("npm install")) is None
