"""tooling-gaps, delegation, shortest-path, red-herrings and interruptions."""

import pytest

from tests.builders import HOSTS, answered, asked, compacted, edited, failed, ran
from tests.experience.analysis.stories import delegated, findings, read, recorded, session, titles, used

SHIP = ran("git add -A"), ran("git commit -m x"), ran("git push")
BROWSE = tuple(ran(f"cat src/{name}.py") for name in ("cache", "queue", "pool"))
INTERRUPTED = asked("[Request interrupted by user]")


@pytest.mark.parametrize("host", HOSTS)
def test_commands_that_recur_across_sessions_could_be_one_script(host):
    session(*SHIP, *SHIP, host=host)
    assert findings("tooling-gaps") == []

    session(ran("make"), *SHIP, id="b", host=host)
    (finding,) = findings("tooling-gaps")
    assert finding.title == "`git add → git commit → git push` is run step by step"
    assert (finding.occurrences, finding.calls_wasted) == (3, 6)


def test_every_run_of_a_frequent_routine_is_counted():
    session(*[asked("Ship"), *SHIP] * 15), session(*SHIP, id="b")
    (finding,) = findings("tooling-gaps")
    assert (finding.occurrences, finding.calls_wasted, finding.frequency) == (16, 32, 2)


def test_a_longer_routine_is_one_finding():
    for id in "ab":
        session(ran("ruff format"), *SHIP, id=id)
    assert titles("tooling-gaps") == ["`ruff format → git add → git commit → git push` is run step by step"]


def test_overlapping_routines_do_not_count_a_call_twice():
    session(ran("make"), *SHIP), session(ran("make"), *SHIP, id="b"), session(*SHIP, id="c")
    assert sum(finding.calls_wasted for finding in findings("tooling-gaps")) == 3 + 3 + 2


def test_a_chain_in_one_call_wastes_none_and_tools_recur_too():
    for id in "ab":
        session(read("a.py"), edited("a.py"), ran("git add a.py && git commit -m x && git push"), id=id)
    assert {finding.title: finding.calls_wasted for finding in findings("tooling-gaps")} == {
        "`git add → git commit → git push` is typed out again and again": 0,
        "Tool sequence `Read → Edit → Bash`": 0,
    }


def test_delegation_is_summed_up_by_type_and_model():
    session(delegated("Write the parser", model="opus"), delegated("Write the lexer", model="opus"))
    (finding,) = findings("delegation")
    assert finding.title == "2 tasks went to `general-purpose` on `opus`"
    assert "Write the lexer" in finding.detail


@pytest.mark.parametrize(
    ("task", "version", "better"),
    [
        ("Find all callers of total", "2.1.50", "Explore"),
        ("Find all callers of total", "1.0.90", None),
        ("Find and fix the leak", "2.1.50", None),
        ("Review the new code", "1.0.90", "code-reviewer"),
    ],
)
def test_a_general_agent_is_questioned_only_if_a_fitting_one_was_there(task, version, better):
    session(delegated("Look it over", "code-reviewer"), delegated(task), version=version)
    flagged = [title for title in titles("delegation") if "meant for" in title]
    assert flagged == ([f"A general-purpose agent did work meant for `{better}`"] if better else [])


def test_a_specialist_is_known_from_its_definition_or_from_another_session(project):
    (project / ".claude" / "agents").mkdir(parents=True)
    (project / ".claude" / "agents" / "docs-writer.md").touch()
    session(delegated("Write the documentation"), delegated("Audit our dependencies"), delegated("Translate the menu"))
    session(delegated("Audit the dependencies", "security-scanner"), id="b")

    assert [title.partition("meant for ")[2] for title in titles("delegation") if "meant for" in title] == [
        "`docs-writer`",
        "`security-scanner`",
    ]


def test_a_hosts_own_list_of_agents_is_believed():
    offered = recorded(type="attachment", attachment={"type": "agent_listing_delta", "addedTypes": ["test-runner"]})
    session(delegated("Review it", "code-reviewer"), id="b")
    session(offered, delegated("Review the code"), delegated("Run the tests"), delegated("Write the tests"))

    (finding,) = (finding for finding in findings("delegation") if finding.is_fault)

    assert [evidence.value for evidence in finding.evidence] == ["Run the tests"]


def test_a_request_that_ends_on_a_passing_command_succeeded_without_an_answer():
    session(asked("Fix the login test"), ran("pytest"))
    session(asked("Fix the login test"), *BROWSE * 3, ran("pytest"), id="b")
    assert titles("shortest-path") == ["The request `Fix the login test` took from 1 to 10 calls"]


def test_similar_requests_with_a_wide_spread_are_flagged():
    deploy = ran("make deploy")
    session(asked("Deploy the site to staging"), deploy, answered("Done."))
    session(asked("please deploy the site to staging"), *BROWSE * 3, deploy, answered("Done."), id="b")
    session(asked("Deploy site to staging!"), *BROWSE * 4, failed("make up", "error: no rule"), id="c")
    session(asked("Rename the invoice module"), *BROWSE * 9, answered("Done."), id="d")

    (finding,) = findings("shortest-path")

    assert finding.title == "The request `Deploy the site to staging` took from 1 to 13 calls"
    assert finding.detail == "Of 3 similar requests, 2 succeeded, in 1 to 10 calls; 1 failed, in 13 calls."
    assert "`make deploy`" in finding.recommendation.text


def test_a_slash_command_is_a_request_and_go_on_is_none():
    command = asked("<command-name>/release</command-name>")
    for id, length in ("a", 1), ("b", 20):
        work = *[ran("make")] * length, answered("Done.")
        session(asked("yes, go ahead"), *work, command, *work, id=id)
    assert titles("shortest-path") == ["The request `/release` took from 1 to 20 calls"]


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ([compacted()], "a compaction"),
        ([INTERRUPTED, asked("Look at the proxy settings")], "your change of direction"),
        ([answered("It is the cache."), asked("No, that is the wrong place")], "your correction"),
        ([ran("git status"), compacted(), edited("lib/pool.py")], "a compaction"),
        ([answered("Still looking."), asked("Never mind, update the README")], "your change of direction"),
        ([answered("还在看。"), asked("算了，先改 README")], "your change of direction"),
        ([answered("That's not it. Let me look at the proxy instead.")], "the agent's change of course"),
        ([answered("That was a dead end; I will try another approach.")], "the agent's change of course"),
    ],
)
def test_reading_that_is_dropped_is_a_red_herring(ending, words):
    session(asked("Why is login slow?"), *BROWSE, *ending, edited("proxy.conf"))
    (finding,) = findings("red-herrings")
    assert (finding.title, finding.calls_wasted) == (f"Reading that led nowhere, dropped at {words}", 3)


@pytest.mark.parametrize(
    "after",
    [
        [compacted(), edited("src/pool.py")],
        [answered("The pool is too small."), asked("Now write the release notes")],
        [INTERRUPTED, asked("Why is login slow? Only on Mondays")],
        [INTERRUPTED, asked("continue")],
        [compacted(), answered("The limit in pool.py is too small.")],
        [answered("It waits for a connection. " * 10), compacted()],
    ],
)
def test_reading_that_served_or_goes_on_is_none(after):
    session(asked("Why is login slow?"), *BROWSE, *after)
    assert findings("red-herrings") == []


@pytest.mark.parametrize("host", HOSTS)
def test_a_dead_end_that_recurs_is_named(host):
    for id in "ab":
        session(asked("Why is login slow?"), *BROWSE, compacted(), id=id, host=host)
    assert (
        titles("red-herrings")[1]
        == "The same dead end in several sessions: `src/cache.py`, `src/queue.py`, `src/pool.py`"
    )


def test_a_search_that_keeps_leading_nowhere_is_named_too():
    for id in "ab":
        session(
            asked("Why slow?"), *(used("Grep", pattern=word) for word in ("redis", "ttl", "lru")), compacted(), id=id
        )
    assert titles("red-herrings")[1].endswith("`redis`, `ttl`, `lru`")


def test_interruptions_are_placed_against_the_work():
    overloaded = recorded(type="system", subtype="api_error", error={"status": 529})
    broken = recorded(type="system", subtype="stop_hook_summary", hookErrors=["lint.sh is missing"])
    routine = recorded(type="progress", data={"type": "hook_progress", "hookName": "PreToolUse:Read"})
    session(
        asked("Port the parser"), read("a.py"), routine, compacted(), read("a.py"), read("b.py"), overloaded, broken
    )

    found = {finding.title: finding for finding in findings("interruptions")}

    assert found["The context was compacted"].calls_wasted == 1
    assert found["API errors"].evidence[0].note == "After Read b.py, while working on: Port the parser"
    assert "lint.sh is missing" in found["A hook failed or blocked: `Stop`"].evidence[0].value
    assert "`PreToolUse:Read` (1)" in found["Hooks ran during the work"].detail
