import asyncio
import json

import pytest
from mcp import Client
from mcp.server.mcpserver import MCPServer

from commands.mcp import analysis
from experience import Library
from tests.builders import edited, ran, story


@pytest.fixture
def ask():
    for id in "ab":
        story(ran("git add -A"), ran("git commit -m x"), session=id).write()
    server = MCPServer("test")
    analysis.register(server)

    async def ask(method, *arguments):
        async with Client(server) as client:
            return await getattr(client, method)(*arguments)

    return lambda *words: asyncio.run(ask(*words))


@pytest.fixture
def call(ask):
    def call(tool, **arguments):
        result = ask("call_tool", tool, arguments)
        return result.content[0].text if result.is_error else json.loads(result.content[0].text)

    return call


def test_the_tools_all_only_read(ask):
    tools = ask("list_tools").tools
    assert {tool.name for tool in tools} == {
        *("execute_query", "get_transcript_jsonl_schema", "extract_tool_sequences", "discover_process_model"),
        *("check_conformance", "find_frequent_patterns", "cluster_sessions"),
    }
    assert all(tool.annotations.read_only_hint for tool in tools)


def test_the_schema_is_a_tool_and_a_resource(ask, call):
    resource = json.loads(ask("read_resource", analysis.SCHEMA_URI).contents[0].text)
    assert resource == call("get_transcript_jsonl_schema")
    assert "calls" in resource["views"]


def test_a_query_is_answered_within_its_cap(call):
    with Library() as library:
        library.teach("Use the lock file", ["uv sync --frozen"])
    assert call("execute_query", query="SELECT id FROM lessons")["rows"] == [{"id": "exp-1"}]
    answer = call("execute_query", query="SELECT input FROM calls ORDER BY 1", max_rows=1)
    assert answer == {"columns": ["input"], "rows": [{"input": "git add -A"}], "truncated": True}


def test_refusals_reach_the_agent_as_messages(call, project):
    assert "read-only" in call("execute_query", query="DROP TABLE calls")
    assert "Parser Error" in call("execute_query", query="SELEC 1")
    assert "outside the transcript folders" in call("cluster_sessions", paths=[str(project)])
    assert "no process model" in call("check_conformance", saved_model="model.json")


def test_a_discovered_model_can_be_given_back_to_judge_new_sessions(call, monkeypatch):
    monkeypatch.setattr(analysis, "FRESH_SECONDS", -1)
    model = call("discover_process_model", level="command")
    story(edited("a.py"), session="c").write()

    for saved in model, json.dumps(model):
        results = call("check_conformance", saved_model=saved)["results"]
        assert [result["conforms"] for result in results] == [False, True, True]
    assert model["mermaid"].startswith("flowchart")


def test_sequences_patterns_and_clusters(call):
    page = call("extract_tool_sequences", limit=1)
    assert (page["total"], page["truncated"], page["sequences"][0]["activities"]) == (2, True, ["Bash", "Bash"])
    patterns = call("find_frequent_patterns", level="command")["patterns"]
    assert patterns == [{"activities": ["git add", "git commit"], "support": 2}]
    assert call("cluster_sessions")["clusters"][0]["sessions"] == ["a", "b"]
