import json
from pathlib import Path

import pytest
from freezegun import freeze_time
from hypothesis import given
from hypothesis import strategies as st

from experience.articles.protocol import chunks, preparation
from experience.articles.records import Located, RecordKind, SourceRecord
from tests.builders import asked, ran, story
from tests.experience.articles.scripted import EDIT, EVIDENCE, FAILURE, bug_fix


def long_session(calls, lines=130):
    return story(asked("Look"), *(ran(f"cat {n}.log", f"imported and checked row {n}\n" * lines) for n in range(calls)))


@pytest.mark.parametrize(("context", "largest"), [(None, 4096), (10_000, 12_000), (1_000_000, 32_768)])
def test_chunks_take_a_share_of_the_context_within_bounds(prepare, context, largest):
    run = prepare(long_session(12), *(["--context-tokens", context] if context else []))

    assert largest / 2 < max(chunk.stat().st_size for chunk in run.folder.glob("chunks/*")) <= largest
    assert run.prepared["chunk_bytes"] == largest


def test_the_help_says_from_where_a_larger_context_changes_nothing(run):
    said = " ".join(run("article", "prepare", "--help").out.split())

    assert "at most 32 KiB, so any N over 27,306 gives the same chunks" in said
    assert chunks.size_for(27_306) < chunks.size_for(27_307) == chunks.size_for(200_000)


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=300).map(lambda text: text * 9), min_size=1, max_size=3))
def test_a_record_of_any_text_is_cut_to_size_and_can_be_put_together(texts):
    lines = list(chunks.lines_of(SourceRecord(at="7", position=0, kind=RecordKind.COMMAND), texts, chunks.SMALLEST))

    assert max(map(len, lines)) <= chunks.SMALLEST
    assert chunks.text_at("7", lines) == "".join(texts)


def test_over_fifty_chunks_nothing_is_handed_out_until_the_user_agrees(prepare):
    run = prepare(long_session(60))

    assert run.prepared["status"]["next"] == "confirm"
    assert f"{run.prepared['status']['chunks']} chunks" in str(run("claim", code=2))
    assert run("confirm")["next"] == "claim"
    assert run("claim")["claim"]


def test_so_it_is_over_250000_tokens_in_fewer_chunks(prepare):
    status = prepare(long_session(8, lines=3400), "--context-tokens", 200_000).prepared["status"]

    assert status["chunks"] < 50
    assert (status["estimated_tokens"] > 250_000, status["next"]) == (True, "confirm")


def test_a_claim_expires_and_its_late_answer_is_refused(prepare):
    run = prepare(bug_fix())
    with freeze_time() as clock:
        first = run("claim")
        assert run("claim")["next"] == "wait"
        clock.tick(first["lease_seconds"] + 1)

        second = run("claim")

        assert (second["file"], second["attempt"]) == (first["file"], 2)
        assert "not held" in str(run.mark(first, {"cards": []}, code=2))


def test_a_chunk_gets_four_attempts_and_more_only_on_request(prepare):
    run = prepare(bug_fix())

    assert [run("requeue", run("claim")["claim"])["next"] for _ in range(4)] == ["claim", "claim", "claim", "stop"]
    assert run("claim")["claim"] is None
    assert "1 failed" in str(run.finalize(dict.fromkeys(EVIDENCE, "c1"), code=2))
    assert run("requeue", "--failed")["next"] == "claim"


def test_bisecting_loses_nothing_and_ends_when_a_chunk_cannot_get_smaller(prepare):
    run = prepare(story(ran("cat a.log", "word " * 80)))
    whole, claim = run.text, run("claim")

    run("bisect", claim["claim"])

    halves = [run("claim"), run("claim")]
    assert chunks.text_at("1", [Path(half["file"]).read_bytes() for half in halves]) == whole
    assert "too small to halve" in str(run("bisect", halves[0]["claim"], code=2))


CARD = {"role": "problem", "at": "2", "quote": "KeyError", "claim": "it crashes"}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"cards": [CARD] * 9}, "at most 8 cards"),
        ({"cards": [CARD, CARD | {"quote": "ValueError"}]}, "Card 2: its quotation is not in the source"),
        ({"cards": [CARD | {"at": "1"}]}, "not in the source at 1"),
        ({"cards": [CARD | {"quote": "[…]"}]}, "not in the source"),
        ({"cards": [CARD | {"at": "99"}]}, "names no record of this chunk"),
        ({"cards": [CARD | {"role": "verdict"}]}, "the role must be"),
        ({"cards": [{"quote": "KeyError"}]}, "needs a role"),
        ("done", "The answer must be"),
    ],
)
def test_a_bad_answer_is_refused_whole_and_a_corrected_one_can_be_sent(prepare, answer, reason):
    run = prepare(bug_fix())
    claim = run("claim")

    assert reason in str(run.mark(claim, answer, code=2))
    run.mark(claim, {"cards": [CARD | {"quote": "1 failed"}]})

    assert [card["quote"] for card in run("status")["cards"].values()] == ["1 failed"]


def test_every_bad_card_is_named_at_once_and_corrections_do_not_go_on_for_ever(prepare):
    run, answer = prepare(bug_fix()), [CARD | {"quote": "TypeError"}, CARD, CARD | {"at": "99"}]
    claim = run("claim")

    *held, last = [str(run.mark(claim, answer, code=2)) for _ in range(4)]

    assert all("Card 1: " in said and "Card 3: " in said and "under the same claim" in said for said in held)
    assert "No attempt is left" in last
    assert run("status")["next"] == "stop"


def test_an_answer_may_come_in_a_fence_and_a_card_without_a_claim(prepare, tmp_path):
    run, card = prepare(bug_fix()), {"role": "problem", "at": 2, "quote": EVIDENCE["problem"]}
    (tmp_path / "fenced").write_text(f"```json\n{json.dumps({'cards': [card]})}\n```\n")

    run("mark", run("claim")["claim"], tmp_path / "fenced")

    assert run("status")["cards"]["c1"]["quote"] == EVIDENCE["problem"]


def test_a_reducer_can_only_choose_among_its_own_cards(prepare):
    run = prepare(long_session(20))
    while (claim := run("claim"))["job"] == "read":
        at = json.loads(Path(claim["file"]).read_bytes().splitlines()[-1])["at"]
        run.mark(claim, [{"role": role, "at": at, "quote": "row", "claim": ""} for role in ("context", "cause")])
    offered = [json.loads(line)["id"] for line in Path(claim["file"]).read_bytes().splitlines()]

    assert Path(claim["file"]).stat().st_size <= chunks.WHEN_UNKNOWN
    assert "own file" in str(run.mark(claim, {"keep": ["c999"]}, code=2))
    assert "At most" in str(run.mark(claim, {"keep": offered}, code=2))


def test_a_prepare_that_was_killed_goes_on_where_it_was(prepare, article, project, monkeypatch):
    monkeypatch.setattr(preparation, "_BYTES_BETWEEN_SAVES", 8192)
    source, redacted, texts = long_session(12).write(), [], Located.texts

    def dying(item, root):
        redacted.append(item.at)
        if len(redacted) == 10:
            raise OSError("killed")
        return texts(item, root)

    monkeypatch.setattr(Located, "texts", dying)
    article("prepare", source, code=2)
    [folder] = project.glob("session-knowledge/.work/*-v1")
    assert "not fully prepared" in str(article("claim", folder, code=2))

    run = prepare(source)

    assert redacted.count(redacted[1]) == 1
    assert [run.text.count(f"$ cat {number}.log") for number in range(12)] == [1] * 12


def test_a_session_that_grew_is_added_to_and_one_that_changed_is_refused(prepare, article):
    session = bug_fix()
    prepare(session).read()

    grown = prepare(session.then(asked("Thanks, now the tax")))

    assert (grown.prepared["status"]["tasks"]["done"], grown.prepared["status"]["tasks"]["waiting"]) == (1, 1)
    rewritten = story(asked("Something else")).write()
    assert "--restart" in str(article("prepare", rewritten, code=2))
    assert prepare(rewritten, "--restart").text == "Something else"


def test_a_last_message_that_was_never_saved_is_asked_for(prepare, tmp_path):
    source = bug_fix().write()
    source.write_text(source.read_text() + '{"type": "user", "message": {"role": "user", "content": "It wo')
    (tmp_path / "said").write_text("It works now, thanks")

    assert prepare(source).prepared["ask_for_last_message"]
    run = prepare(source, "--last-message", tmp_path / "said")

    assert not run.prepared["ask_for_last_message"]
    written = run.finalize(run.read(**EVIDENCE | {"success": "It works now"}))
    assert "The user, added afterwards" in Path(written["path"]).read_text(encoding="utf-8")


def test_the_user_can_confirm_afterwards_what_no_run_shows_and_only_once(prepare, article, tmp_path):
    source, said = story(FAILURE, EDIT).write(), tmp_path / "said"
    prepare(source).read(**EVIDENCE)
    said.write_text("It works now")

    prepare(source, "--last-message", said)
    said.write_text("No, it is still broken")

    assert "already has another last message" in str(article("prepare", source, "--last-message", said, code=2))
    run = prepare(source)
    assert run.finalize(run.read(success="It works now"))["problems"] == 1


def test_checkpoints_are_ignored_by_git_and_only_they_can_be_cleaned(prepare, article, project):
    run = prepare(bug_fix())

    assert run.folder.parent == project / "session-knowledge" / ".work"
    assert (run.folder.parent / ".gitignore").read_text() == "*\n"
    assert "not the folder of a run" in str(article("clean", project, code=2))


def test_a_damaged_checkpoint_says_how_to_start_again(prepare):
    run = prepare(bug_fix())
    (run.folder / "state.db").write_bytes(b"rubbish" * 1000)

    assert "--restart" in str(run("status", code=2))
