import pytest
from playwright.sync_api import expect

from experience.lessons.lesson import Status, Text
from tests.commands.hosts.stand_ins import ClaudeCode
from tests.commands.page import example

expect.set_options(timeout=15_000)


def decide(tab, key, said):
    tab.keyboard.press(key)
    expect(tab.locator("#toast")).to_contain_text(said)


def statuses(library):
    return [lesson.status for lesson in library.lessons()]


def test_from_three_candidates_to_a_lesson_that_the_next_prompt_is_given(tab, library, project, tmp_path):
    compose, yaml, heap = (example.candidate(library, *fix) for fix in (("compose", 1), ("yaml", 3), ("heap", 2)))
    host = ClaudeCode(project, tmp_path)
    prompt = host.prompt("pytest says ModuleNotFoundError: No module named 'yaml'")
    assert host.send(prompt).context == ""

    tab.goto("")
    expect(tab.get_by_role("article")).to_have_count(3)
    shown = tab.get_by_role("article").first.locator(".injected pre").inner_text()
    decide(tab, "a", f"Approved {yaml}")
    decide(tab, "r", f"Rejected {heap}")

    assert [card.get_attribute("id") for card in tab.get_by_role("article").all()] == [compose]
    assert "uv run pytest" in shown
    assert f"\n{shown}\n" in host.send(prompt).context
    assert host.send(host.prompt("npm run build: JavaScript heap out of memory")).context == ""


def test_several_are_decided_at_once_and_each_decision_is_undone_in_turn(tab, add, library):
    for title in ("one", "two", "three"):
        add(title)
    add("turned down elsewhere", vetoed=True)
    tab.goto("")

    tab.keyboard.type("jx")
    tab.keyboard.press("s")
    tab.get_by_label("Why it no longer holds").fill("we left uv")
    decide(tab, "Enter", "Superseded exp-2")
    tab.keyboard.press("*")
    decide(tab, "Shift+A", "Approved exp-1, exp-3 for every project")
    assert statuses(library) == ["verified", "superseded", "verified", "candidate"]

    decide(tab, "u", "Undid exp-1")
    decide(tab, "u", "Undid exp-2")
    assert statuses(library) == ["candidate"] * 4
    expect(tab.locator("#exp-2")).to_be_focused()


def test_a_refused_edit_keeps_what_was_typed_and_a_good_one_is_approved(tab, add, library):
    add()
    tab.goto("")
    tab.get_by_role("button", name="Edit").click()
    editor = tab.get_by_role("dialog")

    editor.get_by_role("button", name="Add a step").click()
    tab.keyboard.type("cd web; 再试一次")
    editor.get_by_label("Title").fill(" ")
    editor.get_by_role("button", name="Save and approve", exact=True).click()
    expect(editor.get_by_role("alert")).to_have_text("A lesson needs a title.")
    editor.get_by_label("Title").fill("Reworded")
    expect(editor.locator("pre")).to_have_text("[exp-1] Reworded 1. uv run pytest 2. cd web; 再试一次")
    decide(tab, "Control+Enter", "Approved exp-1")

    assert library.lessons("verified")[0].text == Text("Reworded", ("uv run pytest", "cd web; 再试一次"))
    expect(tab.get_by_text("Nothing waits for review")).to_be_visible()


def test_text_that_changed_under_the_page_is_shown_and_not_approved(tab, add, library):
    add()
    tab.goto("")
    tab.keyboard.press("x")
    library.edit(1, Text("Swapped", ("something else",)))

    decide(tab, "a", "has changed since it was shown")

    assert statuses(library) == ["candidate"]
    expect(tab.get_by_role("article")).to_contain_text("something else")
    expect(tab.get_by_label("Select exp-1")).not_to_be_checked()


def test_a_held_key_or_a_lesson_out_of_sight_decides_nothing_more(tab, add, library):
    for number in range(12):
        add(f"Lesson {number}")
    tab.goto("")

    tab.keyboard.down("a")
    expect(tab.locator("#toast")).to_contain_text("Approved exp-1")
    tab.keyboard.down("a")
    tab.keyboard.up("a")
    tab.locator("#exp-12").scroll_into_view_if_needed()
    tab.keyboard.press("a")
    expect(tab.locator("#exp-2")).to_be_in_viewport()
    decide(tab, "r", "Rejected exp-2")

    assert statuses(library).count("verified") == 1


def test_the_library_is_searched_as_you_type_and_kept_by_keyboard(tab, add, library):
    add("Lint with make", ["make lint"], status=Status.VERIFIED)
    add("修复用户身份验证")
    tab.goto("library")

    tab.keyboard.type("/身份")
    expect(tab.get_by_role("article")).to_have_count(1)
    tab.keyboard.press("Enter")
    decide(tab, "h", "Archived exp-2")
    tab.get_by_label("Show").select_option("Archived")
    tab.get_by_role("article").get_by_role("button", name="Restore").click()
    expect(tab.locator("#toast")).to_contain_text("Restored exp-2")
    tab.goto("lessons/exp-2")
    decide(tab, "p", "Pinned exp-2")

    expect(tab.locator(".trail strong")).to_have_text(["pinned", "restored", "archived", "imported"])
    expect(tab.get_by_role("img", name="Rank from")).to_be_visible()
    decide(tab, "u", "Undid exp-2 being pinned")
    assert not library.get(2).pinned


@pytest.mark.parametrize("path", ["", "library", "lessons/exp-1"])
def test_any_text_stays_text_and_fits_a_phone_with_every_control_labelled(tab, add, path):
    title = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    add(title + "x" * 300, [title, "长" * 300], symptom="y" * 300)
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(path)

    expect(tab.get_by_role("heading", name=title)).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if path != "library":
        tab.keyboard.press("e")
        expect(tab.get_by_label("Title")).to_have_value(title + "x" * 300)
    lines = tab.locator("body").aria_snapshot().splitlines()
    roles = ("button", "checkbox", "combobox", "link", "searchbox", "textbox")
    controls = [line for line in lines if line.strip(" -'").startswith(roles)]
    assert controls
    assert [line for line in controls if '"' not in line] == []


def test_the_page_follows_the_systems_light_or_dark(tab):
    def brightness(scheme):
        tab.emulate_media(color_scheme=scheme)
        colours = tab.evaluate(
            "(({ backgroundColor, color }) => [backgroundColor, color])(getComputedStyle(document.body))"
        )
        return [int(colour.removeprefix("rgb(").split(",")[0]) for colour in colours]

    tab.goto("")

    assert brightness("light")[0] > 200 > 60 > brightness("light")[1]
    assert brightness("dark")[0] < 60 < 200 < brightness("dark")[1]


def test_when_the_server_has_gone_the_page_says_so(tab, add):
    add()
    tab.goto("")
    tab.context.set_offline(True)

    decide(tab, "a", "Start it again with: experience ui")
