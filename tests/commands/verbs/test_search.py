from tests.acts import missing_module, repository, typed


def test_search_finds_what_list_search_finds(data):
    missing_module()
    missing_module("lxml")

    assert [lesson["id"] for lesson in data("search", "pytest", "lxml")] == ["exp-2"]
    assert data("search", "module") == data("list", "--search", "module")


def test_words_may_start_with_a_dash_or_hold_an_apostrophe():
    typed("teach Don't pass --frozen here || uv sync")

    assert "exp-1" in typed("search don't --frozen")


def test_with_no_match_here_it_counts_the_matches_elsewhere(run, tmp_path):
    for module in ("yaml", "lxml"):
        missing_module(module, folder=repository(tmp_path / module))

    assert "1 lesson in other projects: experience search --all-projects lxml" in run("search", "lxml").out
    assert run("search", "redis").out == "No such lessons in app.\n"


def test_an_agent_finds_a_candidate_without_its_advice(run, monkeypatch):
    missing_module()
    monkeypatch.setenv("CLAUDECODE", "1")

    printed = run("search", "yaml").out

    assert ("exp-1" in printed, "uv run" in printed) == (True, False)
