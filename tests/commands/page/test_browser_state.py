"""In a real browser: a decision applies to what the person saw, and nothing that they typed is lost."""

from datetime import timedelta

import pytest
from attrs import evolve
from playwright.sync_api import expect

from commands.page.server import serving
from experience import clock, intake
from experience.lessons.lesson import Correction, Evidence, Origin, Stop, Text
from gates.fingerprint import Fingerprint
from tests.acts import typed
from tests.commands.page.test_browser import decide, statuses

CHANGED = "has changed since it was shown"


def open_editor(tab):
    tab.keyboard.press("e")
    expect(tab.get_by_label("Title")).to_be_focused()
    return tab.get_by_role("dialog")


def test_saving_over_a_newer_text_is_refused_keeps_what_was_typed_and_can_then_be_meant(tab, add, library):
    add()
    tab.goto("")
    editor = open_editor(tab)
    editor.get_by_label("Title").fill("Mine")
    library.edit(1, Text("Theirs", ("make newer",)))

    for _ in range(2):
        tab.keyboard.press("Control+Enter")
        expect(editor.locator(".newer")).to_be_visible()
        expect(tab.locator("body[aria-busy]")).to_have_count(0)

    expect(editor.get_by_role("alert")).to_contain_text(CHANGED)
    expect(editor.locator(".newer")).to_contain_text("make newer")
    expect(editor.get_by_label("Title")).to_have_value("Mine")
    assert (library.get(1).title, library.get(1).status) == ("Theirs", "candidate")
    editor.get_by_label("Replace this with what I typed").check()
    decide(tab, "Control+Enter", "Approved exp-1")
    assert library.get(1).title == "Mine"


@pytest.mark.parametrize(("path", "key"), [("", "a"), ("", "Shift+A"), ("", "r"), ("", "e"), ("library", "p")])
def test_no_key_acts_on_a_lesson_that_was_superseded_under_the_page(tab, add, library, path, key):
    add()
    tab.goto(path)
    superseded = library.supersede(1)

    decide(tab, key, CHANGED)

    assert library.get(1) == superseded


def test_undo_takes_back_no_decision_but_the_pages_own(tab, add, library):
    add("one"), add("two")
    tab.goto("")
    decide(tab, "a", "Approved exp-1")
    decide(tab, "a", "Approved exp-2")
    library.supersede(2)

    decide(tab, "u", CHANGED)
    decide(tab, "u", "Nothing to undo")

    assert statuses(library) == ["verified", "superseded"]


def test_an_undo_that_failed_is_the_one_that_is_tried_again(tab, add, library):
    add("one"), add("two")
    tab.goto("")
    decide(tab, "a", "Approved exp-1")
    decide(tab, "a", "Approved exp-2")
    tab.context.set_offline(True)
    decide(tab, "u", "Start it again")
    tab.context.set_offline(False)

    decide(tab, "u", "Undid exp-2")

    assert statuses(library) == ["verified", "candidate"]


def test_decisions_on_one_lesson_are_undone_in_turn(tab, add, library):
    lesson = add()
    tab.goto("library")
    for key, said in (("p", "Pinned"), ("p", "Unpinned"), ("u", "being unpinned"), ("u", "being pinned")):
        decide(tab, key, said)

    assert library.get(1) == lesson


def test_a_key_only_brings_back_a_card_of_which_a_sliver_shows(tab, add, library):
    for number in range(8):
        add(f"Lesson {number}")
    tab.goto("")
    tab.evaluate("scrollBy(0, document.getElementById('exp-1').getBoundingClientRect().bottom - 6)")

    tab.keyboard.press("a")

    expect(tab.locator("#exp-1")).to_be_in_viewport(ratio=1)
    decide(tab, "r", "Rejected exp-1")
    assert "verified" not in statuses(library)


def test_typing_a_search_while_the_list_redraws_is_only_typing(tab, add, library):
    add("shell one"), add("shell two")
    tab.goto("library")
    held = []
    tab.route("**/pin", lambda route: held.append(route))
    with tab.expect_request("**/pin"):
        tab.keyboard.press("p")
    tab.keyboard.type("j/s")
    expect(tab).to_have_url("library?q=s")

    held[0].continue_()
    expect(tab.locator("#toast")).to_contain_text("Pinned")
    tab.keyboard.type("hell")

    expect(tab.get_by_role("searchbox")).to_have_value("shell")
    assert library.lessons(archived=True) == []


def test_approving_everywhere_names_the_twin_before_and_after_and_undo_restores_the_counts(tab, add, library):
    for place in (library.project.key, "/work/shop"):
        lesson = add(project=place, fingerprint=Fingerprint("boom"), sessions=1)
        library.store.attest(lesson, Evidence(session=place, time=clock.now(), project=place))
    before = [(library.get(number), library.evidence(number)) for number in (1, 2)]
    tab.goto("")
    expect(tab.locator("#exp-1")).to_contain_text("Approving it everywhere archives exp-2")

    decide(tab, "Shift+A", "Archived exp-2, the same lesson in shop")
    assert library.get(1).sessions == 2
    decide(tab, "u", "Undid exp-1")

    assert [(library.get(number), library.evidence(number)) for number in (1, 2)] == before


def test_checking_for_new_counts_what_was_captured_or_pulled_since_the_page_was_drawn(tab, add, project):
    add("drawn")
    tab.goto("")
    add("captured")
    (project / ".experience" / "lessons").mkdir(parents=True)
    (project / ".experience" / "lessons" / "a.md").write_text("---\nid: a\n---\n# Pulled\n## Steps\n1. make")

    decide(tab, "n", "Found 2 lessons to review.")
    decide(tab, "n", "Up to date.")


def test_rewording_says_that_the_rule_and_the_shared_file_still_stand(tab, library):
    typed("teach Lint || make lint"), typed("promote 1"), typed("share 1")
    tab.goto("lessons/exp-1")
    open_editor(tab).get_by_label("Step").fill("just lint")

    decide(tab, "Control+Enter", "Its written rule still stands as it was. To renew it: experience promote exp-1")

    expect(tab.locator("#toast")).to_contain_text("Its shared file stands as it was")
    expect(tab.locator(".trail del")).to_have_text(["make lint"])
    expect(tab.locator(".trail ins")).to_have_text(["just lint"])


def test_escape_closes_only_an_editor_in_which_nothing_was_typed(tab, add):
    add()
    tab.goto("")
    editor = open_editor(tab)
    tab.keyboard.press("Escape")
    expect(editor).to_be_hidden()
    open_editor(tab).get_by_label("Title").fill("Mine")

    for _ in range(3):
        tab.keyboard.press("Escape")

    expect(editor.get_by_label("Title")).to_have_value("Mine")
    editor.get_by_role("button", name="Cancel").click()
    expect(editor).to_be_hidden()


def test_saving_leaves_invisible_characters_as_they_were(tab, add, library):
    add("👩\u200d💻 Lint", ["می\u200cخواهم", r"printf '\u200c'"])
    tab.goto("")
    open_editor(tab)
    tab.keyboard.press("End")
    tab.keyboard.type(" first")

    decide(tab, "Control+Enter", "Approved exp-1")

    assert library.get(1).text == Text("👩\u200d💻 Lint first", ("می\u200cخواهم", r"printf '\u200c'"))


@pytest.mark.parametrize("keys", ["p", "/a"])
def test_after_a_restart_the_old_tab_says_so_and_keeps_what_it_shows(chromium, visitor, add, keys):
    add()
    with chromium.new_context() as context:
        tab = context.new_page()
        with serving(visitor) as address:
            tab.goto(f"{address}library")
        with serving(visitor, port=int(address.split(":")[2].partition("/")[0])):
            tab.keyboard.type(keys)

            expect(tab.locator("#toast")).to_contain_text("now has another address")
            expect(tab.get_by_role("article")).to_have_count(1)


def test_search_takes_part_of_a_word_an_id_or_a_project_and_each_word_narrows_it(tab, add):
    add("Scan with trufflehog", ["trufflehog git --dry-run"])
    add("Run the migrations", ["make run"], symptom="ModuleNotFoundError: yaml")
    add("Run the tests", project="/work/webshop")
    tab.goto("library?projects=all")
    searches = {"truffle": [1], "ModuleNotFound": [2], "exp-1": [1], "webshop": [3], "--dry-run": [1]}

    for text, numbers in (searches | {"run migrate": [2], "the 测试": [3], "truffle yaml": []}).items():
        tab.get_by_role("searchbox").fill(text)
        expect(tab.locator("article .id")).to_have_text([f"exp-{number}" for number in numbers])


def test_a_search_leads_to_what_it_finds_in_the_archive(tab, add):
    add("Scan with trufflehog", archived=True), add("Lint", archived=True)
    tab.goto("library?q=truffle")

    tab.get_by_role("link", name="1 lesson in the archive").click()

    expect(tab.locator("article .id")).to_have_text(["exp-1"])


def test_a_correction_that_was_said_a_year_ago_is_plotted_from_the_day_it_was_learned(tab, library):
    proposal = intake.Proposal(Text("Use pnpm", ("pnpm",)), Origin.AUTO, correction=Correction("no", "npm", "pnpm"))
    intake.admit(library, proposal, Evidence(session="s", time=clock.now() - timedelta(days=365)))

    tab.goto("lessons/exp-1")

    points = tab.locator("polyline.past").get_attribute("points").split()
    assert {point.partition(",")[0] for point in points} == {"66.7"}


def test_a_stop_is_shown_with_its_lesson_and_only_the_one_that_was_shown_is_armed(tab, add, library):
    lesson = add(stop=Stop(("npm",)))
    tab.goto("")
    expect(tab.locator(".effects .stop")).to_contain_text("npm, once in a context")
    library.store.change(lesson, evolve(lesson, stop=Stop(("git",))), "capture", "repeated")
    decide(tab, "a", CHANGED)

    expect(open_editor(tab)).to_contain_text("It stops git")
    tab.get_by_label("Title").fill("Mine")
    decide(tab, "Control+Enter", "Approved exp-1")

    assert library.get(1).stop == Stop(("git",), armed=True)
