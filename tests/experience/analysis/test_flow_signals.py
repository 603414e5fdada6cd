"""tooling-gaps, delegation, shortest-path, red-herrings and interruptions."""

import pytest

from tests.builders import HOSTS, answered, asked, compacted, edited, failed, ran
from tests.experience.analysis.stories import delegated, faults, findings, read, recorded, session, titles, used

CHECKS = ran("go build ./..."), ran("go vet ./..."), ran("go test ./...")
BROWSE = tuple(ran(f"cat src/{name}.py") for name in ("cache", "queue", "pool"))
DEAD_END = answered("That was a dead end.")
INTERRUPTED = asked("[Request interrupted by user]")


@pytest.mark.parametrize("host", HOSTS)
def test_checks_that_recur_across_sessions_could_be_one_call(host):
    session(*[asked("Check it"), *CHECKS] * 2, host=host)
    assert findings("tooling-gaps") == []

    session(ran("git diff"), *CHECKS, id="b", host=host), session(ran("make lint"), *CHECKS[1:], id="c", host=host)
    (finding,) = findings("tooling-gaps")
    assert finding.title == "The checks `go build → go vet → go test` are run in a row"
    assert (finding.occurrences, finding.calls_wasted, finding.seconds) == (4, 8, None)


@pytest.mark.parametrize(
    "commands",
    [
        ["git diff", "git add -A", "git commit -m x"],
        ["git status", "git diff", "git log"],
        ["go test ./...", "git commit -m x", "git push"],
        ["terraform validate", "terraform plan", "terraform apply"],
        ["go build && go vet && go test"],
    ],
)
def test_steps_whose_output_is_read_and_checks_in_one_call_are_not_to_be_chained(commands):
    for id in "abc":
        session(*map(ran, commands), id=id)
    assert [finding.occurrences for finding in findings("tooling-gaps")] == [3]
    assert faults() == []


def test_tools_recur_too():
    for id in "ab":
        session(read("a.py"), edited("a.py"), ran("make"), id=id)
    assert titles("tooling-gaps") == ["Tool sequence `Read → Edit → Bash`"]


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

    (finding,) = (finding for finding in findings("delegation") if "meant for" in finding.title)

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
    assert "`make deploy`" in finding.recommendation.text


def test_a_job_that_takes_a_search_each_time_is_worth_a_recipe():
    for id, looks in zip("abcde", (0, 0, 0, 3, 3), strict=True):
        session(asked("Deploy the site to staging"), *BROWSE * looks, ran("make deploy"), answered("Done."), id=id)
    (finding,) = faults()
    assert (finding.signal, finding.calls_wasted) == ("shortest-path", 18)


@pytest.mark.parametrize(
    "short",
    [
        [edited("a.py"), answered("Done.")],
        [ran("git status"), answered("Tell me which server to use.")],
        [ran("make build"), answered("It is built.")],
        [ran("make build"), ran("make deploy"), answered("The login has expired. Shall I renew it?")],
    ],
)
def test_a_run_that_did_not_do_the_job_is_no_model(short):
    session(asked("Deploy the site to staging"), *short)
    session(asked("Deploy the site to staging"), *BROWSE * 4, ran("make build"), ran("make deploy"), id="b")
    assert findings("shortest-path") == []


def test_a_run_that_had_more_to_do_was_no_detour():
    session(asked("Fix the login test"), ran("pytest"))
    session(asked("Fix the login test"), *BROWSE * 3, edited("login.py"), ran("pytest"), id="b")
    assert findings("shortest-path") == []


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
    assert (finding.title, finding.is_fault) == (f"Reading that led nowhere, dropped at {words}", False)
    assert "3 calls" in finding.detail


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
        session(asked("Why is login slow?"), *BROWSE, DEAD_END, id=id, host=host)
    assert (
        titles("red-herrings")[0]
        == "The same dead end in several sessions: `src/cache.py`, `src/queue.py`, `src/pool.py`"
    )


def test_a_search_that_keeps_leading_nowhere_is_named_too():
    for id in "ab":
        session(asked("Why slow?"), *(used("Grep", pattern=word) for word in ("redis", "ttl", "lru")), DEAD_END, id=id)
    assert titles("red-herrings")[0].endswith("`redis`, `ttl`, `lru`")


def test_interruptions_are_placed_against_the_work():
    overloaded = recorded(type="system", subtype="api_error", error={"status": 529})
    broken = recorded(type="system", subtype="stop_hook_summary", hookErrors=["lint.sh is missing"])
    routine = recorded(type="progress", data={"type": "hook_progress", "hookName": "PreToolUse:Read"})
    session(
        asked("Port the parser"), read("a.py"), routine, compacted(), read("a.py"), read("b.py"), overloaded, broken
    )

    found = {finding.title: finding for finding in findings("interruptions")}

    assert found["The context was compacted"].detail == "Within 20 calls of one, 1 file had to be read again."
    assert found["API errors"].evidence[0].note == "After Read b.py, while working on: Port the parser"
    assert "lint.sh is missing" in found["A hook failed or blocked: `Stop`"].evidence[0].value
    assert "`PreToolUse:Read` (1)" in found["Hooks ran during the work"].detail


def test_a_hook_that_cannot_run_is_a_fault():
    for id in "ab":
        broken = recorded(type="system", subtype="stop_hook_summary", hookErrors=["sh: lint.sh: command not found"])
        session(asked("Port the parser"), broken, id=id)
    assert [finding.title for finding in faults()] == ["A hook cannot run: `Stop`"]
