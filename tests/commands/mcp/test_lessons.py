import asyncio
import os
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters

from commands.mcp import server
from tests.acts import NO_YAML, given, missing_module

DATABASE = {"title": "Integration tests need the database", "steps": ["docker compose up -d db"]}


def call(tool, through=None, **arguments):
    async def calling():
        async with Client(through or server()) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(calling()).content[0].text


def test_the_command_serves_the_sdks_client_over_stdio(library):
    command = shutil.which("experience", path=os.path.dirname(sys.executable))
    process = StdioServerParameters(command=command, args=["mcp"], env=dict(os.environ), cwd=os.getcwd())

    assert "candidate exp-1" in call("experience_record", process, **DATABASE)

    lesson = library.get(1)
    assert (lesson.status, lesson.origin, lesson.project) == ("candidate", "agent", library.project.key)
    assert given("integration tests need the database") == ""


def test_a_proposal_is_redacted(library, project):
    token = "ghp_" + "Zx81" * 9

    call("experience_record", title="Log in first", steps=[f"{project}/bin/login"], symptom=f"401 for {token}")

    assert (library.get(1).steps, library.get(1).symptom) == (("bin/login",), "401 for <secret>")


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (["git commit --no-verify"], "it skips the repository's hooks"),
        (["make target " * 300], "maxRecordChars"),
        ([], "it has 0 steps"),
        (["just try again"], "not concrete"),
    ],
    ids=["a bypass", "too long", "no steps", "vague"],
)
def test_the_gates_refuse_with_their_reason(library, steps, reason):
    reply = call("experience_record", title="Committing", steps=steps)

    assert (reply.startswith("Refused: "), reason in reply) == (True, True)
    assert library.lessons() == []


def test_a_repeat_merges_and_changes_no_approved_text_and_a_veto_holds(library):
    call("experience_record", **DATABASE)
    approved = library.approve(1).text

    assert "Merged into exp-1" in call("experience_record", **DATABASE, pitfalls=["rm -rf data"], triggers=["数据库"])
    assert (library.get(1).text, library.get(1).revision.triggers) == (approved, ("数据库",))

    library.supersede(1)
    assert "was superseded" in call("experience_record", **DATABASE)


def test_no_tool_hands_over_an_unapproved_lessons_steps_or_changes_it(library):
    missing_module()
    call("experience_record", title="Run make bootstrap first", steps=["make bootstrap"])
    call("experience_record", **DATABASE)
    before = library.lessons()

    review = call("experience_review")
    replies = [review, call("experience_recall", query=NO_YAML), call("experience_debug", text=NO_YAML)]

    assert all(part in review for part in ("exp-1", NO_YAML, "exp-2", DATABASE["title"]))
    assert [step for step in ("uv run", "bootstrap", "compose") if step in "".join(replies)] == []
    assert "[2 recallable] FAIL" in replies[2]
    assert library.lessons() == before


def test_recall_gives_what_a_prompt_would_get(library):
    library.approve(missing_module().lesson)

    assert call("experience_recall", query=NO_YAML) == given(NO_YAML)


def test_triggers_wait_for_a_person_and_a_wrong_id_is_explained(library):
    library.approve(missing_module().lesson)

    assert "wait in the user's review" in call("experience_triggers", lesson="exp-1", phrases=["测试跑不起来"])
    assert given("测试跑不起来") == ""
    assert "There is no lesson exp-9" in call("experience_triggers", lesson="exp-9", phrases=["x"])


def test_a_new_title_does_not_get_a_fix_past_its_veto(library):
    lesson = library.supersede(missing_module().lesson)

    assert "was superseded" in call(
        "experience_record", title="Use the project's own", steps=lesson.steps, symptom=lesson.symptom
    )
