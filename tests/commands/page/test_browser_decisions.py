"""In a real browser: stops, held lessons, recipes, merges, an agent's proposals and open problems."""

import pytest
from attrs import evolve
from playwright.sync_api import expect

from experience import capture
from experience.actor import Actor
from experience.lessons.lesson import Status, Stop, Text
from experience.library import Library
from experience.reflection.proposing import propose_all
from experience.reflection.sources import ProjectTranscripts
from gates.fingerprint import RECIPE, Fingerprint
from gates.trace import Call
from tests.acts import stopped
from tests.builders import failed, ran, story
from tests.commands.page import example
from tests.commands.page.test_browser import decide, statuses

CHANGED = "has changed since it was shown"
HOSTILE = "<img src=x onerror=alert(1)></pre></template></svg><script>alert(2)</script>"


@pytest.fixture
def propose():
    """An agent proposes something, and cites a session in which `npm install` failed."""
    path = str(story(failed("npm install", "npm error Unsupported URL Type"), ran("pnpm install", "ok")).write())

    def propose(kind, **fields):
        with Library(actor=Actor("agent (MCP)", is_person=False)) as agents:
            cites = [one.ref for one in ProjectTranscripts(agents).entries(path) if isinstance(one.entry, Call)]
            (receipt,) = propose_all(agents, [{"kind": kind, "cites": cites, **fields}], path)
        assert receipt.outcome == "waits", receipt.note

    return propose


def opened(tab, key):
    tab.keyboard.press(key)
    expect(tab.get_by_role("dialog")).to_be_visible()
    expect(tab.locator("body[aria-busy]")).to_have_count(0)
    return tab.get_by_role("dialog")


def test_a_stop_is_added_with_its_record_in_sight_then_changed_removed_and_brought_back(tab, library):
    library.approve(example.candidate(library, "yaml"))
    tab.goto("lessons/exp-1")

    dialog = opened(tab, "t")
    dialog.get_by_label("Pattern").fill("pytest; ls")
    expect(dialog.get_by_role("alert")).not_to_be_empty()
    dialog.get_by_label("Pattern").fill("pytest")
    expect(dialog.get_by_role("status")).to_contain_text("It would have stopped 3 calls, of which 1 passed.")
    decide(tab, "Control+Enter", "exp-1 stops `pytest`, once in a context")
    assert stopped("pytest -q")

    opened(tab, "t").get_by_label("Every time").check()
    decide(tab, "Control+Enter", "every time")
    opened(tab, "t").get_by_role("button", name="Remove the stop").click()
    expect(tab.locator("#toast")).to_contain_text("stops nothing now")
    assert not stopped("pytest -q")
    decide(tab, "u", "Undid")
    assert library.get(1).stop == Stop(("pytest",), once=False, armed=True, by_person=True)


def test_a_stop_is_not_saved_over_a_newer_one_and_what_was_typed_stays(tab, add, library):
    add()
    tab.goto("")
    dialog = opened(tab, "t")
    dialog.get_by_label("Pattern").fill("npm")
    library.set_stop(1, ["yarn"], once=True)

    tab.keyboard.press("Control+Enter")

    expect(dialog.get_by_role("alert")).to_contain_text(CHANGED)
    expect(dialog.get_by_label("Pattern")).to_have_value("npm")
    assert library.get(1).stop.patterns == ("yarn",)


def test_a_lesson_from_before_stops_is_asked_about_its_stop_and_stays_in_use_either_way(tab, add, library):
    for program in ("npm", "yarn"):
        add(f"No {program}", status=Status.VERIFIED, stop=Stop((program,)))
    tab.goto("")

    expect(tab.locator("#exp-1")).to_contain_text("Would stop npm")
    tab.locator("#exp-2").get_by_role("button", name="Go without the stop").click()
    expect(tab.get_by_role("article")).to_have_count(1)
    expect(tab.locator("body[aria-busy]")).to_have_count(0)
    tab.get_by_role("button", name="Approve the stop").click()
    expect(tab.get_by_role("article")).to_have_count(0)

    assert stopped("npm ci")
    assert not stopped("yarn")
    assert statuses(library) == ["verified"] * 2


def test_held_lessons_have_a_tab_and_a_recipe_shows_the_words_that_recall_it(tab, add, library):
    add("Recipe for a release", triggers=("cut release",), fingerprint=Fingerprint("", digest=f"{RECIPE}1"))
    add("Try again", held="it worked only once")
    tab.goto("")

    expect(tab.get_by_role("article")).to_contain_text("Recalled by cut release", use_inner_text=True)
    expect(tab.locator(".tag")).to_have_text("recipe")
    tab.get_by_role("link", name="Held 1").click()
    expect(tab.get_by_role("article")).to_contain_text("Held: it worked only once")
    tab.wait_for_load_state()
    decide(tab, "a", "Approved exp-2")

    assert statuses(library) == ["candidate", "verified"]


def test_an_agents_proposals_are_marked_with_their_difference_and_whether_they_were_tested(tab, add, library, propose):
    add("Install the packages", ["npm install"], status=Status.VERIFIED)
    propose("wording", lesson="exp-1", title="Install the packages", steps=["Run `pnpm install`"])
    propose("lesson", title="The cache must be cleared first", steps=["Run `make clear-cache`"])
    tab.goto("")

    expect(tab.locator("#exp-2 .tag")).to_have_text(["proposed by an agent", "untested"])
    expect(tab.locator("#exp-1 .note.agent")).to_contain_text("Ran and passed: pnpm install")
    expect(tab.locator("#exp-1 .note.agent small")).to_contain_text("It cites 2 calls")
    expect(tab.locator("#exp-1 .untested")).to_have_count(0)
    expect(tab.locator("#exp-1 :is(del, ins)")).to_have_text(["npm install", "Run `pnpm install`"])
    tab.get_by_role("button", name="Approve the new text").click()
    expect(tab.locator("#toast")).to_contain_text("Approved exp-1")
    assert library.get(1).steps == ("Run `pnpm install`",)


def test_a_lesson_for_another_platform_says_so_and_can_be_approved_for_all(tab, add, library):
    add(platform="sunos5")
    tab.goto("")
    expect(tab.get_by_role("article")).to_contain_text("This is for sunos5, so it is never recalled on this machine.")

    tab.get_by_role("button", name="Approve for every platform").click()

    expect(tab.locator("#toast")).to_contain_text("Approved exp-1")
    assert (library.get(1).status, library.get(1).platform) == ("verified", None)
    expect(tab.locator("body[aria-busy]")).to_have_count(0)
    decide(tab, "u", "exp-1")
    expect(tab.get_by_role("button", name="Approve for every platform")).to_be_visible()
    assert (library.get(1).status, library.get(1).platform) == ("candidate", "sunos5")


def test_a_stop_that_an_agent_suggests_is_agreed_to_in_its_dialog(tab, add, library, propose):
    add(status=Status.VERIFIED, stop=Stop(("yarn",), armed=True))
    propose("stop", lesson="exp-1", patterns=["npm install"], why="To agree: stop exp-1 git. It cites nothing")
    tab.goto("")

    tab.get_by_role("button", name="See this stop").click()
    expect(tab.get_by_label("Pattern")).to_have_value("npm install")
    expect(tab.locator("body[aria-busy]")).to_have_count(0)
    decide(tab, "Control+Enter", "exp-1 stops `npm install`")

    expect(tab.get_by_text("Nothing waits for review")).to_be_visible()


@pytest.mark.parametrize("offered_by", ["agent", "store"])
def test_a_merge_shows_both_lessons_and_is_bound_to_both(tab, add, library, propose, offered_by):
    same = {"fingerprint": Fingerprint("npm", digest="1")} if offered_by == "store" else {}
    add("Use pnpm", **same), add("Not npm", **same)
    if offered_by == "agent":
        propose("merge", lesson="exp-2", into="exp-1")
    tab.goto("")
    offer, dialog = tab.get_by_role("button", name="Merge exp-2 into exp-1"), tab.get_by_role("dialog")

    offer.click()
    expect(dialog.locator("pre")).to_contain_text(["Use pnpm", "Not npm"])
    library.edit(1, Text("Use bun", ("bun install",)))
    dialog.get_by_role("button", name="Merge").click()
    expect(dialog.get_by_role("alert")).to_contain_text(CHANGED)
    dialog.get_by_role("button", name="Cancel").click()
    expect(tab.locator("#exp-1")).to_contain_text("Use bun")
    assert not library.get(2).archived
    offer.click()
    dialog.get_by_role("button", name="Merge").click()

    expect(tab.locator("#toast")).to_contain_text("exp-1 stands for exp-2 too")
    assert library.get(2).archived


def test_an_open_problem_is_taught_a_fix_and_is_then_plotted_with_its_approval(tab, library):
    for name in "ab":
        example.session(library, name, example.NO_DATABASE)
    tab.goto("")
    tab.get_by_role("link", name="problems that have no lesson").click()
    tab.wait_for_url("**/problems?show=open")

    dialog = opened(tab, "e")
    tab.keyboard.type("Migrations need the database")
    dialog.get_by_label("Step").fill("make db; sleep 2")
    expect(dialog.locator("pre")).to_contain_text("Do: make db; sleep 2")
    tab.keyboard.press("Escape")
    decide(tab, "Control+Enter", "Taught exp-1")

    expect(tab.get_by_text("No problem is open")).to_be_visible()
    tab.keyboard.press("b")
    expect(tab.get_by_role("img", name="2 failures, 0 stops, approved on")).to_be_visible()


@pytest.mark.parametrize("path", ["", "problems", "problems?show=open", "problems?show=stopped", "lessons/exp-1"])
def test_hostile_calls_errors_and_notes_stay_text_and_fit_a_phone(tab, library, propose, path):
    long = f"{HOSTILE}\u202e{'x' * 300}"
    for name in "bc":
        fix = (failed(f"python '{long}'", "python: command not found", code=127), ran(f"python3 '{long}'", long))
        unsolved = failed("make migrate", f"Error: {long}: Connection refused")
        capture.learn(library, [str(story(*fix, unsolved, session=name).write())])
    lesson = library.edit(library.approve(1).id, evolve(library.get(1).text, title=long, triggers=(long,)))
    assert stopped("python a.py")
    propose("reject", lesson=lesson.id, why=long)
    tab.set_viewport_size({"width": 360, "height": 740})

    tab.goto(path)
    for summary in tab.locator("summary").all():
        summary.click()

    expect(tab.locator("main")).to_contain_text("<img src=x onerror=alert(1)>")
    assert "\u202e" not in tab.content()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if path.endswith("open"):
        tab.get_by_role("button", name="Teach a fix").click()
        assert "<img src=x" in tab.get_by_label("The error that recalls it").input_value()
    expect(tab.locator(":is(main, dialog) :is(img, script)")).to_have_count(0)
