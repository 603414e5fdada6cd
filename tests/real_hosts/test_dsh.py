import pytest

from tests.real_hosts.dsh import OWN_PATCHES, Dsh
from tests.real_hosts.machine import wait_for
from tests.real_hosts.shop import ADVICE, COMPLAINT, FIX, LEDGER, MISTAKE, SYMPTOM, play, statuses, trust


@pytest.fixture
def dsh(installed):
    return installed(Dsh)


def test_a_subagents_fix_counts_for_its_root_session(dsh, machine, model):
    subagent = model.expect("You try it too", dsh.shell(MISTAKE), dsh.shell(FIX))

    play(dsh, "Print the report", dsh.shell(MISTAKE), dsh.shell(FIX), *dsh.delegate("You try it too"))

    assert subagent.finished
    assert [lesson["sessions"] for lesson in machine.experience("list")] == [1]


def test_a_lesson_comes_again_after_compaction(dsh, machine, model):
    trust(machine, LEDGER)
    before = model.expect(COMPLAINT, dsh.shell("seq 2000"))
    after = model.expect(f"Once more: {SYMPTOM}")

    with dsh.web() as page:
        session = page.open_session(machine.project)
        page.prompt(session, COMPLAINT)
        wait_for(lambda: before.finished, lambda: before)
        # The host refuses to compact until the turn is quite over.
        wait_for(lambda: page.command(session, "/compact")["kind"] == "success", lambda: "Nothing was compacted.")
        page.prompt(session, f"Once more: {SYMPTOM}")
        wait_for(lambda: after.finished, lambda: after)

    assert [script.requests[0].count(ADVICE) for script in (before, after)] == [1, 1]


def test_the_tools_serve_the_sessions_project_and_not_the_folder_the_host_started_in(dsh, machine, model):
    machine.serve_tools()
    elsewhere = machine.root / "blog"
    machine.run("git", "init", "--quiet", elsewhere)
    script = model.expect("Remember the fix", *dsh.our_tool("experience_record", **LEDGER))

    with dsh.web() as page:
        session = page.open_session(elsewhere)
        page.prompt(session, "Remember the fix")
        wait_for(lambda: script.finished, lambda: script)
        assert LEDGER["title"] in page.command(session, "/memory list")["text"]

    assert statuses(machine) == []


def test_a_turn_completes_when_the_hook_hangs(dsh, machine):
    launcher = dsh.patch_file.parent / "experience/bin/experience"
    launcher.write_text('#!/bin/sh\ncase "$1 $(head -c 40)" in hook*pre-step*) exec sleep 600;; esac\n')

    assert play(dsh, "Say hello").finished


def test_the_host_offers_our_skill_and_starts_as_before_once_we_are_uninstalled(dsh, machine):
    machine.serve_tools()
    hello = play(dsh, "Say hello")
    assert (hello.first_sight("session-to-knowledge"), hello.first_sight("experience_record")) == (0, 0)

    machine.run("experience", "uninstall", "dsh")

    assert dsh.patch_file.read_text() == OWN_PATCHES
    goodbye = play(dsh, "Say goodbye")
    assert goodbye.first_sight("session-to-knowledge") is None
    assert goodbye.first_sight("experience_record") is None
