"""From sessions that did the same kind of task, to a recipe at the first step of the next."""

import json
import shutil
import time

import pytest
from attrs import evolve

from experience import Library, capture
from experience.injection import moments
from tests.acts import given
from tests.builders import HOSTS, answered, asked, edited, failed, ran, story

FILES = ("pyproject.toml", "CHANGELOG.md", "shop/version.py")
SOURCES = ("shop/options.py", "shop/types.py", "shop/startup.py")
COMMANDS = ("uv lock", "uv run pytest")
STEPS = (
    "Change these together: `pyproject.toml`, `CHANGELOG.md`, `shop/version.py`",
    "Run `uv lock`",
    "Check with `uv run pytest`",
)
RED = failed("uv run pytest", "FAILED tests/test_cart.py::test_total - assert 1 == 2")


def doing(ask, files=FILES, commands=COMMANDS, **details):
    steps = [ran(one) if isinstance(one, str) else one for one in commands]
    return story(asked(ask), *map(edited, files), *steps, answered("Done."), **details)


@pytest.fixture
def work(learn):
    """Learns from one more session, an hour after the last."""
    sessions = []

    def session(*what, **details):
        start = time.time() - 3600 * (50 - len(sessions))
        sessions.append(doing(*what, session=f"s{len(sessions)}", start=start, **details))
        learn(sessions[-1])
        return sessions[-1]

    return session


@pytest.fixture
def release(library, work, project):
    """The recipe of two releases, not yet approved."""
    for name in FILES:
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).touch()
    work("Release version 1.4.0")
    work("cut the 1.5.0 release please")
    return library.get(1)


def recipes(library):
    return [lesson.steps for lesson in library.lessons() if lesson.kind == "recipe"]


def other_work(work, *also):
    for name in ("importer", "mailer", "uploads"):
        work(f"speed up the {name}", [f"shop/{name}.py", *also], ["uv run pytest"])


@pytest.mark.parametrize("host", HOSTS)
def test_a_recipe_holds_only_what_two_sessions_had_in_common(library, work, host):
    work("Release version 1.4.0", [*FILES, "README.md"], ["git status", "uv lock --offline", COMMANDS[1]], host=host)
    assert recipes(library) == []

    work("cut the 1.5.0 release please", FILES, [*COMMANDS, "git add -A && git commit -m Release"], host=host)

    (recipe,) = library.lessons()
    assert (recipe.title, recipe.steps, recipe.triggers) == ('Recipe for "release"', STEPS, ("release",))
    assert (recipe.kind, recipe.sessions, recipe.is_offered) == ("recipe", 2, True)


def test_it_comes_once_approved_and_only_when_the_task_is_asked_for(library, release, project):
    assert not given("time to release 1.6.0")
    library.approve(release.id)

    assert all(step in given("When ready, release 1.6.0") for step in STEPS)
    assert not given("fix the rounding bug in the cart. It came with the last release")
    assert not given("the release build crashes on startup under Windows")
    assert not given("why is CHANGELOG.md not in pyproject.toml?")
    assert not moments.at_session_start(moments.Context(library.home, str(project), "claude-code", "new"))


@pytest.mark.parametrize(
    ("second_ask", "files", "commands"),
    [
        ("upgrade the mailer", FILES, COMMANDS),
        ("release it", FILES, ["uv lock", RED]),
        ("release it", [], ["git status", "git diff", "git add -A", "git commit -m x", "git push"]),
        ("release it", [], ["gh pr create --fill"]),
        ("release it", ["shop/cart.py", "tests/test_cart.py"], ["uv run pytest"]),
        ("release it", FILES, ["./scripts/publish.sh --no-verify"]),
        ("release it", ["/etc/shop/a.toml", "../other/b.toml"], ["uv lock"]),
    ],
    ids=["another task", "red", "routine", "well known", "a file and its test", "unsafe", "outside the project"],
)
def test_what_is_no_recipe(library, work, second_ask, files, commands):
    work("release it", files, commands)
    work(second_ask, files, commands)

    assert recipes(library) == []


@pytest.mark.parametrize("ask", ["fix it", "/ship release"])
def test_a_request_that_names_no_task_or_brings_its_own_instructions_has_no_recipe(library, work, ask):
    work(ask)
    work(ask)

    assert recipes(library) == []


def test_a_file_that_every_session_edits_is_left_out(library, work):
    other_work(work, "NOTES.md")
    work("release 1.4", [*FILES, "NOTES.md"])
    work("release 1.5", [*FILES, "NOTES.md"])

    assert recipes(library) == [STEPS]


def test_work_that_is_carried_on_is_no_recipe_but_a_task_that_comes_round_again_is(library, work):
    work("add a timeout setting", SOURCES, ["pytest"])
    work("add the timeout setting", SOURCES, ["pytest"])
    assert recipes(library) == []

    other_work(work)
    work("add a currency setting", SOURCES, ["pytest"])

    assert [lesson.triggers for lesson in library.lessons()] == [("add setting",)]


def test_numbered_files_are_one_and_a_script_keeps_its_folder(library, work):
    for name in ("0007_refunds", "0008_coupons"):
        work(f"write a migration for {name}", [f"db/{name}.sql"], [f"python tools/gen.py --all {name}"])

    assert recipes(library) == [("Change `db/*.sql`", "Run `python tools/gen.py --all ...`")]


@pytest.mark.parametrize(("looks", "expected"), [(0, []), (3, [("Run `./deploy.sh --staging`",)])])
def test_commands_alone_are_a_recipe_only_if_they_had_to_be_looked_for(library, work, looks, expected):
    for ask in ("deploy to staging", "please deploy staging again"):
        work(ask, [], [*["grep -r staging ."] * looks, "./deploy.sh --staging"])

    assert recipes(library) == expected


@pytest.mark.parametrize(
    ("first", "second", "common"),
    [
        ("alembic upgrade head", "alembic upgrade head", "alembic upgrade head"),
        ("npm version patch", "npm version minor", "npm version ..."),
        ("pnpm --filter api run gen", "pnpm --filter web run gen", "pnpm --filter ... run gen"),
        ("docker compose -f dev.yml up", "docker compose -f dev.yml up -d", "docker compose -f dev.yml up"),
        ("buf generate --path=a", "timeout 9 buf generate --template x --path=b", "buf generate --path=..."),
        ("buf generate /home/me/a", "buf generate /home/me/a", "buf generate ..."),
        ("buf push --token Zx81kQ3vLm92", "buf push --token Zx81kQ3vLm92", "buf push --token ..."),
    ],
)
def test_a_command_keeps_the_arguments_that_it_always_had(library, work, first, second, common):
    work("release 1.4", ["package.json"], [first])
    work("release 1.5", ["package.json"], [second])

    assert recipes(library) == [("Change `package.json`", f"Run `{common}`")]


@pytest.mark.parametrize(
    ("base", "expected"), [("main", []), ("develop", [("Run `gh pr create --base develop --title ...`",)])]
)
def test_opening_a_pull_request_is_a_recipe_if_the_project_has_its_own_way(library, work, base, expected):
    for title in ("Fix the cart", "Speed up uploads"):
        work("open a PR", [], ["git status", "git diff", "git push", f"gh pr create --base {base} --title '{title}'"])

    assert recipes(library) == expected


def test_other_words_for_a_known_recipe_are_offered_once(library, work):
    work("release version 1.4")
    work("release version 1.5")
    library.approve(1)

    work("release 1.6")
    assert (library.get(1).revision.triggers, given("release 1.7")) == (("release version", "release"), "")

    library.reject(1)
    work("release 1.7")
    assert (library.get(1).revision, library.store.count()) == (None, 1)


def test_one_session_or_its_fork_is_not_two(library, work, learn):
    first = work("release 1.4")
    learn(first.fork("copy"), first.then(*doing("release 1.5").steps), again=True)

    assert recipes(library) == []


def test_a_third_session_is_evidence_and_a_rejected_recipe_does_not_come_back(library, release, work):
    work("release 1.6")
    assert library.get(release.id).sessions == 3

    library.reject(release.id)
    for ask in ("ship a new version", "ship the version"):
        work(ask, FILES[:2])

    assert library.store.count() == 1


@pytest.mark.parametrize(("commands", "helped"), [(COMMANDS, 1), (["uv lock", RED], 0)])
def test_it_helped_if_the_turn_used_it_and_went_green(library, release, stop, commands, helped):
    library.approve(release.id)
    assert given("release 1.6", session="third")

    stop(doing("release 1.6", FILES, commands, session="third"))

    recipe = library.get(release.id)
    assert (recipe.helped, recipe.harmed, recipe.sessions) == (helped, 0, 2)


def test_words_that_stop_foretelling_it_hold_a_candidate_and_raise_an_approved_one(library, release, work):
    for _ in range(2):
        work("release the lock", ["shop/locks.py"], [])
    assert library.get(release.id).held == "only 2 of the 4 turns that asked in its words followed it"

    library.approve(release.id)
    work("release the memory", ["shop/cache.py"], [])
    assert library.get(release.id).concern.startswith("stale: only 2 of the 5")


def test_it_is_stale_when_its_files_are_gone(library, release, project, run):
    library.approve(release.id)
    (project / "shop/version.py").unlink()

    assert "shop/version.py is gone" in str(run("review"))


def test_a_turn_that_a_stop_had_no_time_to_finish_is_taken_up_whole(library, work, stop, configure):
    work("release 1.4")
    configure(captureBudgetMs=1)
    long = doing("release 1.5", FILES, [*(f"cat notes-{number}" for number in range(120)), *COMMANDS], session="long")

    for _ in range(4):
        stop(long)

    assert recipes(library) == [STEPS]


def test_no_word_of_a_prompt_and_no_secret_is_in_the_record_of_turns(library, work):
    token = "ghp_" + "aB3dE6gH9" * 4
    work("publish the marmalade recipe", [f"{token}.txt", "shop/jam.py"], [f"./publish.sh -o pantry --token {token}"])

    stored = str(library.store.select("SELECT * FROM turns"))
    assert "shop/jam.py" in stored
    assert "marmalade" not in stored
    assert "pantry" not in stored
    assert token not in stored


@pytest.mark.parametrize("way", ["export", "share"])
def test_it_is_still_a_recipe_in_another_store(library, release, data, run, project, tmp_path, monkeypatch, way):
    library.approve(release.id)
    exported = tmp_path / "lessons.json"
    exported.write_text(json.dumps(data("export") if way == "export" else data("share", release.id)))

    monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / "teammate"))
    data(*(("import", exported) if way == "export" else ("review",)))
    data("approve", "exp-1")

    assert STEPS[0] in given("release 2.0", session="theirs")
    with Library() as theirs:
        capture.after_turn(theirs, str(doing("release 2.0", session="theirs").write()))
        assert (theirs.get(1).kind, theirs.get(1).helped) == ("recipe", 1)
    (project / "shop/version.py").unlink()
    assert "shop/version.py is gone" in str(run("review"))


def test_a_shared_recipe_lists_only_what_its_steps_name(library, release, data, project):
    library.edit(release.id, evolve(release.text, steps=("Change `pyproject.toml`", "Run `uv lock`")))
    library.approve(release.id)

    data("share", release.id)

    (file,) = project.glob(".experience/lessons/*.md")
    assert "files:\n- pyproject.toml\ncommands:\n- uv lock\n---" in file.read_text()


def test_learn_announces_a_recipe_and_does_not_call_it_a_mistake(run):
    paths = [doing("release it", FILES, ["uv lock", "pytest -q"], session=name).write() for name in "ab"]

    said = run("learn", *paths).out

    assert "and 1 recipe." in said
    assert "mistake" not in said
    assert "Check with `pytest -q`" in run("show", "exp-1").out


def test_replay_counts_the_turns_that_got_a_recipe_and_those_that_followed_it(data, run, tmp_path):
    done = [("release 1.4",), ("release 1.5",), ("release 1.6",), ("release the lock", ["shop/locks.py"], [])]
    for number, what in enumerate(done):
        told = doing(*what, session=f"s{number}", start=1_700_000_000 + 3600 * number)
        shutil.copy(told.write(), tmp_path / f"{number}.jsonl")
    paths = sorted(tmp_path.glob("*.jsonl"))

    played = data("replay", *paths)

    assert [lesson["kind"] for lesson in played["lessons"]] == ["recipe"]
    assert played["recipes"] == {"given": 2, "followed": 1}
    assert "2 turns would have got a recipe, and 1 went on" in str(run("replay", *paths))
