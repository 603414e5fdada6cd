import sqlite3
from datetime import timedelta

import pytest
from attrs import evolve
from freezegun import freeze_time

from benchmarks.libraries import made_up, stock
from experience import clock
from experience.corrections import ways_in
from experience.diagnosis import explain
from experience.injection import moments
from experience.injection.context import Planned
from experience.lessons.lesson import Status, Text
from experience.library import Library
from experience.review.redact import erase
from gates.fingerprint import Fingerprint
from recall.budget import MAX_CHARACTERS

ERROR = "ModuleNotFoundError: No module named 'yaml'"


def given(context, prompt=ERROR):
    injection = moments.at_prompt(context, prompt)
    return list(injection.ids) if injection else []


def test_the_model_gets_the_lesson_and_the_person_one_line(known, context):
    known("yaml comes from PyYAML", ERROR, ["uv add pyyaml"], ["pip install yaml"])

    injection = moments.at_prompt(context(), f"why this?\n{ERROR}")

    assert injection.text.splitlines() == [
        "<experience-lessons>",
        "Past experience from earlier sessions. Use it if it applies; the project's written rules override it.",
        "[exp-1] yaml comes from PyYAML",
        f"  Symptom: {ERROR}",
        "  Do: uv add pyyaml",
        "  Pitfall: pip install yaml",
        "</experience-lessons>",
    ]
    assert injection.notice == "experience recalled [exp-1] yaml comes from PyYAML"


def test_a_captured_fix_comes_by_its_symptom_or_a_trigger_phrase_and_not_by_topic(library, known, context):
    text, task = ("pytest needs the project's environment", ERROR, ["uv run pytest"]), "run the tests with pytest"
    captured = known(*text, fingerprint=Fingerprint(ERROR))
    library.edit(captured.id, evolve(captured.text, triggers=("slow suite",)))

    assert [given(context(prompt), prompt) for prompt in (ERROR, "the slow suite", task)] == [["exp-1"], ["exp-1"], []]
    assert "only by its symptom" in explain.explain(library, task).near_misses[0].reason

    written = known(*text)
    assert given(context(), task) == [written.id]


def test_a_hosts_timeout_line_is_no_symptom(known, context):
    line = "Command timed out after 2m 0s"
    known("git rebase hangs", line, ["GIT_EDITOR=true git rebase --continue"], fingerprint=Fingerprint(line))

    assert given(context(), f"cargo build says: {line}") == []


def test_much_of_a_trigger_phrase_recalls_only_when_nothing_else_matches(library, known, context):
    phrased, prompt = known("Tag before publishing"), "our tarball for the nightly is late"
    library.edit(phrased.id, evolve(phrased.text, triggers=("ship the nightly tarball",)))
    assert given(context("a"), prompt) == [phrased.id]

    direct = known("When the nightly tarball is late")
    assert [given(context("b"), prompt), given(context("b"), prompt)] == [[direct.id], []]


def test_words_become_common_in_the_project_that_uses_them_and_rare_again(library, known, context, tmp_path):
    known("Rotate the Stripe webhook secret", project=None)
    prompt, other = "log each Stripe webhook with its latency", tmp_path / "other"
    (other / ".git").mkdir(parents=True)
    assert given(context("a"), prompt) == ["exp-1"]

    for daily in ("add a Stripe button", "write a webhook handler") * 4:
        assert given(context("b"), daily) == []

    assert [given(context("c"), prompt), given(context("c", folder=other), prompt)] == [[], ["exp-1"]]
    assert "common in this project" in explain.explain(library, prompt).near_misses[0].reason

    for _ in range(100):
        given(context("d"), "go on")
    assert given(context("d"), prompt) == ["exp-1"]


def test_a_task_that_is_asked_for_every_day_keeps_getting_its_lesson(known, context):
    known("Rotate the Stripe webhook secret")

    assert all(given(context(str(day)), "the webhook secret leaked into the logs") for day in range(10))


def test_only_the_lessons_own_terms_are_counted_and_redact_erases_them(library, known, context, home):
    known("Log in as quokka before deploying")

    given(context(), "add a zebracorn and a quokka")
    assert library.pool().vocabulary == {"quokka": 1}

    erase(library, "quokka")
    assert not any(b"quokka" in file.read_bytes() for file in home.glob("store.db*"))


def test_with_no_store_there_is_nothing_to_say_and_none_is_made(context, home):
    assert given(context()) == []
    assert not home.exists()


@pytest.mark.parametrize(
    "standing",
    [
        *({"status": status} for status in Status if status is not Status.VERIFIED),
        {"archived": True},
        {"platform": "plan9"},
        {"host": "codex"},
        {"project": "/some/other/app"},
    ],
    ids=str,
)
def test_only_a_verified_lesson_for_this_place_is_injected(library, known, context, standing):
    lesson = known("yaml comes from PyYAML", ERROR, **standing)

    assert given(context()) == []
    assert explain.exclusion(library, lesson, "claude-code")


def test_a_lesson_for_one_host_and_platform_arrives_there(known, context):
    known("yaml comes from PyYAML", ERROR, host="codex", platform="plan9")

    assert given(context(host="codex", platform="plan9")) == ["exp-1"]


def test_a_project_includes_its_subfolders_and_worktrees_but_not_its_namesake(known, context, project, tmp_path):
    known("yaml comes from PyYAML", ERROR)
    subfolder, worktree, namesake = project / "web", tmp_path / "tree", tmp_path / "b" / "app"
    link = project / ".git" / "worktrees" / "tree"
    for folder in (subfolder, worktree, namesake / ".git", link):
        folder.mkdir(parents=True)
    (link / "commondir").write_text("../..\n")
    (worktree / ".git").write_text(f"gitdir: {link}\n")

    found = [given(context(str(folder), folder=folder)) for folder in (worktree, subfolder, namesake)]

    assert found == [["exp-1"], ["exp-1"], []]


def test_a_lesson_that_became_a_written_rule_is_not_injected_too(library, known, context):
    known("yaml comes from PyYAML", ERROR, rule_in=(library.project.key,))

    assert given(context()) == []


def test_a_lesson_goes_in_once_per_context(known, context):
    known("yaml comes from PyYAML", ERROR)

    assert [given(context()), given(context()), given(context("b"))] == [["exp-1"], [], ["exp-1"]]

    moments.after_compaction(context())
    assert [given(context()), given(context("b"))] == [["exp-1"], []]


def test_recall_follows_approval_edits_and_rejection(library, known, context):
    lesson = known("yaml comes from PyYAML", ERROR, status=Status.CANDIDATE)

    library.approve(lesson.id)
    assert given(context("a")) == [lesson.id]

    library.edit(lesson.id, Text("Install libmagic", ("apt install libmagic1",), "failed to find libmagic"))
    assert [given(context("b")), given(context("b"), "failed to find libmagic")] == [[], [lesson.id]]

    library.reject(lesson.id)
    assert given(context("c"), "failed to find libmagic") == []
    assert library.store.select("SELECT term FROM postings UNION SELECT term FROM posting_counts") == []


def test_text_that_waits_for_approval_is_not_injected(known, context):
    known("yaml comes from PyYAML", ERROR, ["uv add pyyaml"], revision=Text("Unread", ("rm -r .venv",), ERROR))

    text = moments.at_prompt(context(), ERROR).text

    assert "uv add pyyaml" in text
    assert "rm -r" not in text


def test_rank_orders_matches_and_a_dormant_lesson_is_still_there(known, context):
    long_ago = clock.now() - timedelta(days=2000)
    useful, dormant = known("One way", ERROR, helped=3), known("Another way", ERROR, refreshed=long_ago)

    assert given(context()) == [useful.id, dormant.id]


def test_rank_never_makes_a_match(known, context):
    known("yaml comes from PyYAML", ERROR, helped=500, pinned=True)

    assert given(context(), "rename the cart module") == []


def test_being_injected_does_not_refresh_a_lesson(library, known, context):
    lesson = known("yaml comes from PyYAML", ERROR)

    with freeze_time(clock.now() + timedelta(days=90)):
        assert given(context()) == [lesson.id]

    assert library.get(lesson.id) == lesson


def test_a_correction_comes_before_a_better_match(library, known, context):
    lesson = known("Regenerate the protobuf stubs", helped=9)
    correction = ways_in.state(library, "protobuf stubs are generated in CI only")

    assert given(context(), "regenerate the protobuf stubs") == [correction.id, lesson.id]


def test_two_lessons_and_1600_characters_at_most(known, context):
    for size in (50, 700, 700):
        known(f"A fix of {size}", ERROR, ["x" * size])

    injection = moments.at_prompt(context(), ERROR)

    assert injection.ids == ("exp-3", "exp-1")
    assert len(injection.text) <= MAX_CHARACTERS


def test_among_500_the_best_match_goes_in_though_added_last_and_the_cut_is_named(library, known, context):
    stock(library, made_up(496))
    fixes = [known(f"Fix number {number}", ERROR, helped=number) for number in range(4)]

    assert given(context(transcript="/a.jsonl")) == [fixes[3].id, fixes[2].id]

    turn = explain.last_turn(library)
    assert (turn.transcript, turn.explanation.pool) == ("/a.jsonl", 500)
    assert [(one.id, "budget" in one.reason) for one in turn.explanation.dropped] == [
        (fixes[1].id, True),
        (fixes[0].id, True),
    ]


def test_lessons_of_other_projects_do_not_crowd_this_ones_out(known, context):
    ours = known("yaml comes from PyYAML", ERROR)
    for number in range(100):
        known("yaml comes from PyYAML, not from a module named yaml", ERROR, project=f"/elsewhere/{number}")

    assert given(context()) == [ours.id]


def test_the_log_holds_what_went_in_and_nothing_of_the_prompt(library, known, context, home):
    known("yaml comes from PyYAML", ERROR)

    injection = moments.at_prompt(context(), f"the passphrase is zebracorn\n{ERROR}")

    logged = library.store.select("SELECT lesson, moment, session, characters FROM injections")
    assert logged == [{"lesson": 1, "moment": "prompt", "session": "a", "characters": len(injection.text)}]
    assert not any(b"zebracorn" in file.read_bytes() for file in home.glob("store.db*"))


def test_a_locked_store_loses_the_log_line_and_not_the_lesson(known, context, home):
    known("yaml comes from PyYAML", ERROR)
    writer = sqlite3.connect(home / "store.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")

    assert given(context()) == ["exp-1"]
    writer.close()


def test_allow_auto_verified_lets_unapproved_lessons_in(library, known, context):
    known("yaml comes from PyYAML", ERROR, status=Status.AUTO_VERIFIED)

    library.configure("allowAutoVerified", True)

    assert given(context()) == ["exp-1"]


def test_the_off_switch_silences_every_moment(library, known, context):
    known("yaml comes from PyYAML", ERROR, sessions=3)
    ways_in.state(library, "use pnpm here", "npm install")

    def told(session):
        return [
            moments.at_session_start(context(f"{session}1")),
            moments.at_prompt(context(f"{session}2"), ERROR),
            moments.at_failure(context(f"{session}3"), "pytest", ERROR, True),
            moments.before_action(context(f"{session}4"), Planned("npm install")),
        ]

    assert all(told("on"))
    library.configure("recall", False)
    assert not any(told("off"))


def test_a_near_miss_says_which_words_it_shared_and_why_it_stayed_out(known):
    lesson = known("yaml comes from PyYAML", ERROR)

    with Library() as library:
        (miss,) = explain.explain(library, "ModuleNotFoundError: No module named 'toml'").near_misses

    assert evolve(miss, words=()) == explain.ScoredLesson(
        lesson.id, lesson.title, 0, (), "the error looks alike, but is about something else"
    )
    assert "named" in miss.words
