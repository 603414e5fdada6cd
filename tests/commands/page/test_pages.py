import re
from datetime import timedelta

import pytest

from commands.page import pages
from commands.page.actions import ACTIONS
from experience import clock
from experience.lessons.lesson import Correction, Evidence, Origin, Status, Stop, Text
from experience.review import inbox
from experience.store import failures
from tests.commands.page import example
from tests.support import REPOSITORY


def test_a_card_holds_all_that_is_needed_to_decide(read, library):
    card = inbox.card(library, library.get(example.candidate(library, "yaml")))

    page = read("/")

    assert "Failed pytest tests/ ModuleNotFoundError: No module named 'yaml'" in page
    assert "Passed uv run pytest tests/ 41 passed in 2.10s" in page
    assert "Seen 2 times in 1 session" in page
    assert card.evidence[0].session in page
    assert "✓ safety" in page
    assert not re.search(r"\bG[1-8]\b|Not promoted", page)
    assert " ".join(card.injected.split()) in page


@pytest.mark.parametrize("path", ["/", "/lessons/exp-1"])
def test_a_stop_is_shown_with_what_it_would_have_stopped(read, add, library, path):
    add(stop=Stop(("npm",)))
    with library.store.writing():
        failures.record_passes(library.store, "s", library.project.key, None, {"npm ci": failures.Passes(2, 1, 1)})

    assert "It would have stopped 2 calls, of which 2 passed." in read(path)


def test_recorded_calls_are_searched_only_for_the_stops_that_are_shown(read, run, add, monkeypatch):
    for number in range(8):
        add(f"Lesson {number}", stop=Stop((f"tool{number}",)))
    searched = set()
    monkeypatch.setattr(failures, "shapes_with", lambda store, table, words, *scope: searched.update(words) or [])
    monkeypatch.setattr("commands.page.pages.PAGE_SIZE", 2)

    read("/")
    run("review", "--limit", 2)

    assert searched == {"tool0", "tool1"}


def test_the_best_candidate_comes_first(listed, library):
    once, thrice, twice = (example.candidate(library, *fix) for fix in (("heap", 1), ("yaml", 3), ("compose", 2)))

    assert listed("/") == [thrice, twice, once]


def test_an_overheard_correction_is_shown_with_what_the_agent_had_done(read, add, library):
    lesson = add("Use pnpm", ["Use pnpm"], correction=Correction("no, use pnpm", "npm install", "Use pnpm"))
    library.store.attest(lesson, Evidence(session="a", time=clock.now()))

    assert "Agent npm install You no, use pnpm" in read("/")


def test_new_text_is_shown_beside_the_text_in_use(read, add):
    add("Old", ["old step"], status=Status.VERIFIED, origin=Origin.SHARED, revision=Text("New", ("new step",)))

    page = read("/")

    assert "would be given [exp-1] New Do: new step In use until then[exp-1] Old Do: old step" in page
    assert "shared" in page


def test_concerns_rivals_vetoes_and_lessons_that_keep_helping_are_shown(read, add):
    add("Use grep", symptom="rg: command not found")
    add("Install ripgrep", symptom="rg: command not found")
    add("Lint with make", status=Status.VERIFIED, concern="stale: it has harmed 2 times")
    add("Use python3", status=Status.VERIFIED, helped=3)
    add("Skip the hooks", vetoed=True)

    page = read("/")

    assert "Rival fix for this symptom: exp-2" in page
    assert "Stale: it has harmed 2 times" in page.partition("To look at again")[2]
    assert "Skip the hooks" in page.partition("Turned down elsewhere")[2]
    assert "experience promote exp-4" in page


def test_other_projects_are_counted_and_shown_on_request(read, listed, add):
    add(project="example.test/team/other")

    assert "Review 1 lesson in other projects" in read("/")
    assert listed("/") == listed("/library") == []
    assert listed("/", projects="all") == listed("/library", projects="all") == ["exp-1"]


def test_two_projects_with_one_name_are_told_apart(read, add):
    add(project="example.test/ours/shop"), add(project="example.test/theirs/shop")

    assert all(name in read("/", projects="all") for name in ("ours/shop", "theirs/shop"))


@pytest.mark.parametrize("path", ["/", "/library"])
def test_an_empty_home_says_how_to_start(read, path):
    assert "No lessons yet Run experience learn" in read(path)


@pytest.mark.parametrize("path", ["/", "/library", "/lessons/exp-1", "/lessons/exp-1/edit", "/lessons/exp-1/stop"])
def test_markup_is_text_and_invisible_characters_are_spelled_out(client, add, path):
    text = '</textarea>`<b x="1">`{{ 7 * 191 }}\u202e\x1b\U000e0041'
    add(text, [text], symptom=text, pitfalls=(text,), triggers=(text,), concern=text, project=text, host=text)

    page = client.get(path, query_string={"projects": "all"}).text

    assert "&lt;b x=&#34;1&#34;&gt;" in page
    assert r"\u202e\x1b\U000e0041" in page
    assert not any(raw in page for raw in ("<b x", "1337", "\u202e", "\x1b", "\U000e0041"))


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({}, [2, 1, 3, 6, 4]),
        ({"q": "身份"}, [1]),
        ({"q": "lint", "status": "verified"}, [2]),
        ({"q": '" OR \0 <b>'}, []),
        ({"status": "candidate", "sort": "newest"}, [6, 4, 1]),
        ({"show": "pinned"}, [3]),
        ({"show": "dormant"}, [4]),
        ({"show": "suggested"}, [4]),
        ({"show": "archived"}, [5]),
        ({"show": "shared"}, [1]),
        ({"show": "corrections"}, [6]),
        ({"sort": "lowest", "status": "verified"}, [3, 2]),
        ({"sort": "helped", "status": "verified"}, [2, 3]),
    ],
)
def test_the_library_is_searched_filtered_and_sorted(listed, add, library, query, numbers):
    add("修复用户身份验证后重跑pytest通过", origin=Origin.SHARED)
    add("Lint with make", status=Status.VERIFIED, helped=2)
    add("Start the database", status=Status.VERIFIED, pinned=True)
    add("Lint by hand", refreshed=clock.now() - timedelta(days=200))
    add("Lint never", archived=True)
    add("Use pnpm", correction=Correction("no, pnpm", "npm install", "Use pnpm"))
    library.configure("libraryLimit", 6)

    assert listed("/library", **query) == [f"exp-{number}" for number in numbers]


def test_the_library_shows_how_full_it_is(read, add, library):
    for number in range(4):
        add(f"Lesson {number}")
    library.configure("libraryLimit", 5)

    assert "Capacity crowded 4 of 5 lessons None dormant · 1 to archive" in read("/library")


def test_the_library_shows_whether_lessons_help(read, library):
    library.approve(example.candidate(library, "yaml"))
    example.recalled(library, "yaml", session="later")

    page = read("/library")

    assert "Injected 1 time" in page
    assert "1 helped 0 harmed" in page
    assert "1 with a lesson 2 without Over 1 and 1 failure; observed, not an experiment" in page


def test_a_long_list_comes_in_pages_and_loses_nothing(listed, add, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 2)
    ids = [add(f"Lesson {number}").id for number in range(5)]

    for path in ("/", "/library"):
        assert sorted(one for page in (1, 2, 3) for one in listed(path, page=page)) == ids
        assert listed(path, page=99) == listed(path, page=3)
        assert listed(path, page="x") == listed(path, page=-1) == listed(path)


def test_a_lessons_page_has_its_audit_trail_latest_first(read, add, library):
    library.supersede(library.approve(add().id).id, "we left uv")

    trail = read("/lessons/exp-1").partition("Audit trail")[2]

    assert re.fullmatch(r" superseded by person .* we left uv approved by person .* imported by a test .*", trail)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/lessons/exp-7", 404, "There is no lesson exp-7"),
        (f"/lessons/exp-{'9' * 40}/edit", 404, "There is no lesson"),
        ("/library?status=nice", 400, "status must be one of: candidate"),
    ],
)
def test_a_bad_address_names_its_cause(client, path, status, cause):
    answer = client.get(path)

    assert answer.status_code == status
    assert cause in answer.text


def test_a_damaged_store_or_broken_settings_are_named(client, home):
    home.mkdir()
    (home / "config.json").write_text("{")
    assert "config.json, line 1" in client.get("/").text

    (home / "store.db").write_text("not a database" * 100)
    for answer in (client.get("/"), client.get("/lessons/exp-1"), client.post("/reject", data={"id": "exp-1"})):
        assert answer.status_code == 503
        assert "doctor --repair" in answer.text


def test_the_manual_names_every_route_and_no_other(app):
    manual = (REPOSITORY / "docs" / "review-page.md").read_text(encoding="utf-8")
    reads = [*(rule.replace("exp-<int:number>", "ID") for rule in pages.ROUTES), "/static/FILE"]
    posts = (*ACTIONS, "preview", "preview/stop")

    documented = set(re.findall(r"`((?:GET|POST) /\S*)`", manual))

    assert documented == {*(f"GET {path}" for path in reads), *(f"POST /{name}" for name in posts)}
    assert len(list(app.url_map.iter_rules())) == len(reads) + 3
