from datetime import timedelta

import pytest
from freezegun import freeze_time

from experience import ExperienceError, Library, Status, Text, intake
from experience.lessons.lesson import Evidence
from experience.review import inbox, proposals
from tests.acts import NO_YAML, given, missing_module, repository


def test_only_approval_lets_a_lesson_reach_the_agent(library):
    missing_module()
    missing_module(session="b")
    assert given(NO_YAML) == ""

    library.approve("exp-1")

    assert "uv run pytest" in given(NO_YAML)
    assert [(one.action, one.actor) for one in library.history(1)][-1] == ("approved", "person (Python)")


@pytest.mark.parametrize("retire", [Library.reject, Library.supersede])
def test_a_retired_fix_is_neither_recalled_nor_learned_again_until_it_is_approved(library, retire):
    library.approve(missing_module().lesson)
    retire(library, 1, "YAML was dropped")

    assert missing_module(session="b").failed_gates == ["G8"]
    assert given(NO_YAML) == ""
    assert len(library.evidence(1)) == 1

    library.approve(1)
    assert missing_module(session="c").outcome == "merged"
    assert given(NO_YAML)


def test_new_evidence_leaves_an_edited_lesson_as_it_was_edited(library):
    library.edit(missing_module().lesson, Text("Use uv", ("uv run pytest -x",), NO_YAML))

    missing_module(session="b")

    assert (library.get(1).title, library.get(1).steps, library.get(1).sessions) == ("Use uv", ("uv run pytest -x",), 2)


def test_approval_binds_the_text_that_was_shown(library):
    shown = inbox.card(library, library.get(missing_module().lesson)).digest
    library.edit(1, Text("Something else", ("rm -r build",)))

    with pytest.raises(ExperienceError, match="changed since it was shown"):
        library.approve(1, shown=shown)
    assert library.get(1).status is Status.CANDIDATE


def test_auto_verified_needs_its_switch_and_another_to_be_recalled(library):
    missing_module()
    missing_module(session="b")
    assert library.get(1).status is Status.CANDIDATE

    library.configure("autoPromote", True)
    assert (library.get(1).status, given(NO_YAML)) == (Status.AUTO_VERIFIED, "")

    library.configure("allowAutoVerified", True)
    assert "exp-1" in given(NO_YAML)


def test_min_distinct_sessions_is_how_many_must_agree(library):
    library.configure("autoPromote", True)
    library.configure("minDistinctSessions", 3)

    statuses = [library.get(missing_module(session=name).lesson).status for name in "abc"]

    assert statuses == ["candidate", "candidate", "auto-verified"]


@pytest.mark.parametrize(("needed", "status"), [(0.7, "candidate"), (0.2, "auto-verified")])
def test_steps_jaccard_is_how_alike_their_steps_must_be(library, needed, status):
    library.configure("autoPromote", True)
    library.configure("stepsJaccard", needed)
    episode = missing_module()
    lesson = library.get(episode.lesson)
    other_words = Evidence(session="b", time=lesson.created, steps=("uv run pytest one two six",))

    proposal = intake.Proposal(lesson.text, lesson.origin, library.project, lesson.platform, None, lesson.fingerprint)

    assert intake.admit(library, proposal, other_words).lesson.status == status


@pytest.mark.parametrize(("threshold", "outcome"), [(0.75, "merged"), (0.99, "created")])
def test_merge_threshold_decides_for_lessons_with_no_fingerprint(library, threshold, outcome):
    library.configure("mergeThreshold", threshold)
    proposals.propose(library, Text("Start the database before integration tests", ("docker compose up -d db",)))

    again = proposals.propose(
        library, Text("Start the local database before integration tests", ("docker compose up -d db",))
    )

    assert again.outcome == outcome


@pytest.mark.parametrize(("must_match", "outcome"), [(True, "created"), (False, "merged")])
def test_scope_must_match_keeps_projects_apart(library, tmp_path, must_match, outcome):
    library.configure("scopeMustMatch", must_match)
    missing_module()

    assert missing_module(session="b", folder=repository(tmp_path / "other")).outcome == outcome


def test_approving_for_everywhere_covers_its_twins_and_can_be_undone(library, tmp_path):
    other = repository(tmp_path / "other")
    missing_module()
    missing_module(session="b", folder=other)

    lesson = library.approve(1, everywhere=True)
    assert (lesson.project, lesson.sessions, library.get(2).archived) == (None, 2, True)
    assert given(NO_YAML, folder=other)

    library.undo(1)
    assert (library.get(1).status, library.get(2).archived, given(NO_YAML)) == ("candidate", False, "")


def test_undo_walks_back_through_the_decisions(library):
    original = library.get(missing_module().lesson)
    library.edit(1, Text("Use uv", ("uv run pytest",)))
    library.approve(1)
    library.supersede(1)

    assert [library.undo(1).status for _ in range(2)] == ["verified", "candidate"]
    assert library.undo(1) == original
    with pytest.raises(ExperienceError, match="no decision"):
        library.undo(1)


def test_being_injected_does_not_refresh_a_lesson_but_being_repeated_does(library):
    with freeze_time("2026-01-01") as clock:
        library.approve(missing_module().lesson)
        clock.tick(timedelta(days=180))
        assert given(NO_YAML)
        assert library.decay().lessons[0].freshness == pytest.approx(0.5)

        missing_module(session="b")
        assert library.decay().lessons[0].freshness == pytest.approx(1)


def test_a_dormant_lesson_is_still_recalled_and_a_pinned_one_never_sleeps(library):
    with freeze_time("2026-01-01") as clock:
        library.approve(missing_module().lesson)
        library.teach("Release from main", ["git switch main"])
        clock.tick(timedelta(days=400))

        assert {one.id: one.dormant for one in library.decay().lessons} == {"exp-1": True, "exp-2": False}
        assert given(NO_YAML)


@pytest.mark.parametrize("protect", [Library.approve, Library.pin])
def test_verified_and_pinned_lessons_are_never_archived(library, protect):
    library.configure("libraryLimit", 1)
    protect(library, missing_module().lesson)

    assert library.decay(age=9999).suggested == ()
    with pytest.raises(ExperienceError, match=r"is (verified|pinned)"):
        library.archive(1)


def test_two_harms_raise_a_lesson_and_only_a_person_retires_it(library):
    library.approve(missing_module().lesson)
    for _ in range(2):
        intake.record_outcome(library, 1, helped=False)

    assert [card.reason for card in inbox.inbox(library).raised] == ["stale: it has harmed 2 times"]
    assert given(NO_YAML)

    library.approve(1)
    assert inbox.inbox(library).raised == []


CHANGES = {
    "approve": lambda library: library.approve(1),
    "reject": lambda library: library.reject(1),
    "supersede": lambda library: library.supersede(1),
    "teach": lambda library: library.teach("A", ["b"]),
    "edit": lambda library: library.edit(1, Text("A", ("b",))),
    "pin": lambda library: library.pin(1),
    "archive": lambda library: library.archive(1),
    "feedback": lambda library: library.feedback(1, True),
    "configure": lambda library: library.configure("allowAutoVerified", True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_api_changes_nothing_in_an_agents_shell(library, monkeypatch, change):
    missing_module()
    before = library.lessons()
    monkeypatch.setenv("CLAUDECODE", "1")

    with Library() as agents, pytest.raises(ExperienceError, match="Ask the user"):
        CHANGES[change](agents)
    assert library.lessons() == before


def test_what_decay_suggests_among_equal_ranks_is_what_it_archives_a_moment_later(library, run, data):
    library.configure("libraryLimit", 2)
    library.configure("minDistinctSessions", 1)
    with freeze_time() as calendar:
        library.configure("autoPromote", True)
        missing_module()
        library.configure("autoPromote", False)
        missing_module("lxml")
        suggested = data("decay")["suggested"]
        calendar.tick(5)

        assert data("decay", "--apply")["archived"] == suggested == ["exp-2"]
    assert "1 lesson in the archive" in run("list", "--status", "candidate").out
