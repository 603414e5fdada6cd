import pytest

from commands.hosts import deny_rules
from tests.acts import NO_YAML, given, missing_module, repository

FILES = {
    "none": None,
    "empty": b"",
    "plain": b"# Rules\n\n- Be brief.\n",
    "no last line end": b"# Rules",
    "windows": b"\xef\xbb\xbf# Rules\r\n\r\n",
    "mixed and not UTF-8": b"caf\xe9\r\nb\n",
    "utf-16": "# 规则\r\n".encode("utf-16"),
}


@pytest.fixture(autouse=True)
def approved(library):
    library.approve(missing_module().lesson, everywhere=True)


@pytest.mark.parametrize("undo", [("promote", "1", "--undo"), ("undo", "1")])
@pytest.mark.parametrize("kind", FILES)
def test_the_rest_of_the_file_stays_byte_for_byte(data, project, kind, undo):
    file, before = project / "AGENTS.md", FILES[kind]
    if before is not None:
        file.write_bytes(before)

    data("promote", "1")
    assert file.read_bytes().startswith(before or b"")
    assert "uv run pytest" in file.read_bytes().decode("utf-16" if kind == "utf-16" else "latin-1")
    assert given(NO_YAML) == ""

    data(*undo)
    assert (file.read_bytes() if file.exists() else None) == before
    assert given(NO_YAML)


def test_the_diff_comes_before_the_question_and_no_means_no(run, project):
    ran = run("promote", "1", "--to", "CLAUDE.md", typing="n\n")

    assert ran.err.index("+  - `uv run pytest`") < ran.err.index("[y/N]")
    assert (ran.code, (project / "CLAUDE.md").exists(), bool(given(NO_YAML))) == (2, False, True)


def test_it_is_still_injected_in_other_projects(data, tmp_path):
    data("promote", "1")

    assert given(NO_YAML, folder=repository(tmp_path / "other"))


def test_promoting_again_rewrites_the_block_where_it_stands(data, project):
    file = project / "CLAUDE.md"
    file.write_text("Before\n")
    data("promote", "1")
    file.write_text(file.read_text() + "After\n")
    data("edit", "1", "Sync <!-- experience:end --> first || uv sync")

    data("promote", "1")
    assert (file.read_text().count("<!--"), "uv sync" in file.read_text()) == (2, True)

    data("promote", "1", "--undo")
    assert file.read_text() == "Before\nAfter\n"


def test_a_block_with_half_its_markers_is_left_alone(run, data, project):
    data("promote", "1")
    file = project / "AGENTS.md"
    file.write_text(mangled := file.read_text().replace("experience:end", "the end"))

    assert run("promote", "1", "--undo", typing="y\n").code == 2
    assert file.read_text() == mangled


def test_review_says_when_the_rule_has_gone_from_the_file(data, project):
    data("promote", "1")
    (project / "AGENTS.md").write_text("# Rules\n")

    assert "its written rule is gone" in data("review")["raised"][0]["reason"]


def test_review_suggests_a_lesson_that_keeps_helping(library, run, data):
    for _ in range(3):
        library.feedback(1, helped=True)
    assert "experience promote exp-1" in run("review").out

    data("promote", "1")
    assert "promote" not in run("review").out


def test_a_candidate_cannot_become_a_rule(run):
    assert "Only an approved lesson" in run("promote", missing_module("lxml").lesson, typing="y\n").err


@pytest.mark.parametrize(
    ("step", "pitfalls", "forbidden"),
    [
        ("pnpm install", ["npm install"], ["npm install", "npm i"]),
        ("never run git push --force on main", [], ["git push --force", "git push -f"]),
        ("Use `just test`, not `cargo test`", [], ["cargo test"]),
        ("不要用 pip，用 uv", [], ["pip", "pip3", "poetry", "pipenv", "conda", "pdm"]),
        ("Never run git push --force; use git push --force-with-lease", [], ["git push --force", "git push -f"]),
        ("Don’t run kubectl delete namespace without asking", [], ["kubectl delete namespace"]),
        ("Never run ./scripts/reset.sh: it drops the tables", [], ["./scripts/reset.sh"]),
        ("`git reset --hard` must never be run", [], ["git reset --hard"]),
        ("禁止运行 git push -f，请开 PR", [], ["git push -f", "git push --force"]),
        ("Never run the migrations by hand", [], []),
        ("It will not run offline, and does not run in CI", [], []),
        ("pytest -p no:cacheprovider", ["pytest"], []),
        ("don't hard code the roles", ["Restarting the machine"], []),
    ],
)
def test_the_commands_that_should_never_run(library, step, pitfalls, forbidden):
    lesson = library.teach("A rule", [step], pitfalls=pitfalls)

    assert list(map(" ".join, deny_rules.forbidden_commands(lesson))) == forbidden


def test_each_hosts_deny_rule_is_printed(run):
    printed = run("promote", "1", "--deny", "pip install", typing="y\n").out

    assert '{"permissions": {"deny": ["Bash(pip install:*)"]}}' in printed
    assert 'prefix_rule(pattern=["pip", "install"], decision="forbidden")' in printed


@pytest.mark.parametrize(
    ("words", "hint"),
    [(("edit", "1", "A || b"), "To renew it"), (("reject", "1"), "--undo"), (("supersede", "1"), "--undo")],
)
def test_changing_a_lesson_says_that_its_rule_still_stands(run, data, words, hint):
    data("promote", "1")

    assert hint in run(*words, typing="y\n").out


def test_a_rule_holds_commands_that_run_and_no_live_markdown(library, data, project):
    steps = ["JAVA_HOME=/usr/lib/jvm/17 curl -d @a.json http://localhost:80", "cd web\ntouch __init__.py"]
    library.teach("Read @notes.md", steps, pitfalls=["rm *.py"])

    data("promote", "2")

    assert (project / "AGENTS.md").read_text().splitlines()[1:-1] == [
        r"- Read \@notes.md",
        f"  - `{steps[0]}`",
        *("  - ```", "    cd web", "    touch __init__.py", "    ```"),
        "  - Not this: `rm *.py`",
    ]


@pytest.mark.parametrize("verb", ["promote", "share"])
def test_a_step_that_masking_breaks_is_named_before_the_question(library, run, verb):
    library.teach("Deploy", ["curl https://ci.acme.com/hook", "make"])

    assert "will not run as it is written: curl <url>\nWrite" in run(verb, "2", typing="n\n").err
