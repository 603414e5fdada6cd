import asyncio

import pytest
from mcp import Client
from mcp.server.mcpserver import MCPServer

from commands.mcp import corrections
from experience import CorrectionLogger, Library


def report(rule="use pnpm, not npm", **arguments):
    server = MCPServer("test")
    corrections.register(server)
    exchange = {"user_input": "no, pnpm", "agent_response": "npm install", "corrected_response": rule}

    async def call():
        async with Client(server) as client:
            return await client.call_tool("experience_correction", exchange | arguments)

    return asyncio.run(call())


def test_an_agents_report_is_only_a_candidate():
    assert "candidate exp-1" in report(context={"status": "verified"}).content[0].text

    (record,) = CorrectionLogger().get_recent_corrections()
    assert (record["status"], record["context"]) == ("candidate", {"status": "verified"})
    assert CorrectionLogger().check_corrections_for_action("npm install") == []


@pytest.mark.parametrize(("decision", "reply"), [("approve", "already approved"), ("reject", "Not stored")])
def test_a_rule_that_a_person_has_judged_is_not_offered_again(decision, reply):
    report()
    with Library() as library:
        getattr(library, decision)("exp-1")

    assert reply in report("don't use npm, use pnpm").content[0].text
    assert CorrectionLogger().get_stats()["total_corrections"] == 1


def test_an_empty_report_is_refused_with_its_cause():
    result = report("", user_input=" ")

    assert result.is_error
    assert "needs what the user said" in result.content[0].text
