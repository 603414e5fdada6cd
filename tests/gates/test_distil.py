import pytest

from tests.gates.story_format import judged, lesson, lessons

MISSING_YAML = "! pytest\n  ModuleNotFoundError: No module named 'yaml'\n"

TITLES = {
    "`just` is not on the PATH: use `cargo fmt`": "! just fmt\n  sh: just: command not found\n$ cargo fmt",
    "`pytest` cannot find `yaml`: run `uv add pyyaml` first": f"{MISSING_YAML}$ uv add pyyaml\n$ pytest",
    "`pytest` cannot find `yaml`: run it through `uv run`": f"{MISSING_YAML}$ uv run pytest -q",
    "`ls` does not take `--group`: leave it out": "! ls --group\n  ls: unrecognized option `--group'\n$ ls",
    '`make` fails with "No makefile found": run it in `api`': "! make\n  make: No makefile found.\n$ cd api && make",
    '`git tag` fails with "not permitted": ask for escalated permissions': (
        "! git tag a\n  fatal: not permitted\n$$ git tag a"
    ),
    '`go vet` fails with "the toolchain is too old": set `GOTOOLCHAIN=auto`': (
        "! go vet\n  go: the toolchain is too old. See the manual.\n$ GOTOOLCHAIN=auto go vet -v"
    ),
    '`go vet` fails with "the cache is not writable": set `GOCACHE=.cache` and another variable': (
        "! go vet\n  go: the cache is not writable\n$ GOCACHE=.cache GOPATH=.go go vet"
    ),
    '`tofu fmt --check` fails with "main.tf is not formatted": run `tofu fmt` first': (
        "! tofu fmt --check && make test\n  main.tf is not formatted\n$ tofu fmt\n$ tofu fmt --check && make test"
    ),
    "`tracker file` does not take `--tag`: leave it out": (
        "! tracker file crash --tag ui\n  error: unknown flag: --tag\n$ tracker file crash"
    ),
    "`npm test` does not take `--serial`: leave it out": (
        "! npm test -- --serial\n  Unknown option `--serial`\n$ npm test"
    ),
    "`zig` is not on the PATH: use `/opt/zig/zig`": "! zig build\n  sh: zig: not found\n$ cd lib && /opt/zig/zig build",
}


@pytest.mark.parametrize(("title", "story"), TITLES.items())
def test_a_title_says_the_problem_and_the_remedy(title, story):
    assert lesson(story).title == title


def test_a_disproved_guess_is_the_pitfall_and_not_the_step():
    learned = lesson(
        f"{MISSING_YAML}$ uv add yaml-lite\n{MISSING_YAML}$ uv remove yaml-lite\n$ uv add pyyaml\n$ pytest"
    )

    assert learned.steps == ("uv add pyyaml", "pytest")
    assert learned.pitfalls == ("uv add yaml-lite",)


def test_a_disproved_edit_is_the_pitfall_and_not_the_step():
    guess, undone = "~ pyproject.toml | a = 1 | a = 1⏎strict = 2\n", "~ pyproject.toml | a = 1⏎strict = 2 | a = 1\n"
    learned = lesson(f"{MISSING_YAML}{guess}{MISSING_YAML}{undone}~ requirements.txt | | pyyaml\n$ pytest")

    assert learned.steps == ("Add `pyyaml` to `requirements.txt`", "pytest")
    assert learned.pitfalls == ("Add `strict` to `pyproject.toml`",)


def test_a_check_that_fails_for_several_reasons_in_turn_teaches_each_reusable_one():
    learned = lessons(
        f"{MISSING_YAML}$ uv add pyyaml\n! pytest\n  E   assert 1 == 2\n~ shop/cart.py | 1 | 2\n"
        "! pytest\n  ModuleNotFoundError: No module named 'respx'\n$ uv add respx\n$ pytest"
    )

    assert [each.steps[0] for each in learned] == ["uv add pyyaml", "uv add respx"]


def test_a_long_command_keeps_the_part_that_mattered():
    tests = " ".join(f"tests/unit/test_part_{number}.py" for number in range(20))
    (step,) = lesson(f"! pytest {tests}\n  error: plugin cov crashed\n$ pytest {tests} --no-cov 2>&1 | tail").steps

    assert step == "pytest --no-cov ..."


def test_a_step_holds_neither_a_process_id_nor_a_logging_switch():
    learned = lesson("! RUST_LOG=debug cargo run\n  Address already in use\n$ kill 4242\n$ RUST_LOG=debug cargo run")

    assert learned.steps == ("kill ...", "cargo run")


def test_a_retry_with_fewer_flags_is_no_pitfall():
    failure = "  error: no cache folder\n"
    learned = lesson(f"! mdbook build --open\n{failure}! mdbook build\n{failure}$ CACHE=/tmp/book mdbook build")

    assert learned.pitfalls == ()


def test_only_a_sandbox_lesson_is_bound_to_its_host():
    assert lesson("! git tag a\n  fatal: not permitted\n$$ git tag a").host_only
    assert not lesson(f"{MISSING_YAML}$ uv run pytest").host_only


def test_a_tool_in_the_home_folder_can_still_be_run():
    learned = lesson("! cargo test\n  sh: cargo: command not found\n$ /home/ada/.cargo/bin/cargo test")

    assert learned.steps == ("$HOME/.cargo/bin/cargo test",)


def test_a_windows_lesson_names_no_user():
    learned = lesson(
        "! python app.py\n  ImportError: DLL load failed in C:\\Users\\Jane Doe\\env\\lib\\fast.pyd\n"
        '$ cd "C:\\Users\\Jane Doe\\p\\api" && "C:\\Users\\Jane Doe\\env\\python.exe" app.py',
        root="C:\\Users\\Jane Doe\\p",
    )

    assert learned.steps[0].startswith("cd api && ")
    assert "Jane" not in str(learned[:5])


WORD = "Zq7Xw3Kp" + "Lm9Rt2Vb" * 3
TOKEN = "ghp_" + WORD + "Ab12"
KEY = f"-----BEGIN RSA PRIVATE {'KEY'}-----⏎{WORD}⏎{WORD}⏎-----END RSA PRIVATE {'KEY'}-----"
WITH_SECRETS = {
    "a variable on both sides": f"! T={TOKEN} pytest\n  No module named 'a'\n$ T={TOKEN} uv run pytest",
    "the symptom": f"! make\n  error: cannot reach postgres://ada:{WORD}@db/shop\n$ make up\n$ make",
    "the symptom, across a cut": f"! make\n  error: {'so ' * 258}postgres://ada:{WORD}@db/shop\n$ make up\n$ make",
    "a flag's value": f"! mysql --password old1234\n  Access denied\n$ mysql --password {WORD}",
    "echoed by the program": f"! tool --password {WORD}\n  error: bad word {WORD}\n$ tool --password {WORD} --old",
    "a pitfall": f"! gh pr list\n  error: 401\n! GH_TOKEN={TOKEN} gh pr list\n  error: 401\n$ gh login\n$ gh pr list",
    "a key in a config file": f"! make\n  error: no key is configured\n~ .env | | KEY={KEY}\n$ make",
    "never resolved": f"! curl -H 'Authorization: Bearer {WORD}' a\n  curl: (6) error with Bearer {WORD}",
}


@pytest.mark.parametrize("story", WITH_SECRETS.values(), ids=WITH_SECRETS)
def test_no_part_of_a_secret_is_in_a_draft_whether_or_not_it_is_refused(story):
    drafts = judged(story)

    assert drafts
    assert WORD[:8] not in str([(each.draft[:5], each.refusals) for each in drafts])


def digest(story):
    return lesson(story).fingerprint.digest


def not_found(command, instead):
    return f"! {command}\n  zsh: command not found: {command.split()[0]}\n$ {instead}"


def unquoted(command, argument):
    return f"! {command} {argument}\n  zsh: no matches found: {argument}\n$ {command} '{argument}'"


ONE_PROBLEM = {
    "another fix": (f"{MISSING_YAML}$ uv add pyyaml\n$ pytest", f"{MISSING_YAML}$ uv run pytest"),
    "another installer": (
        f"{MISSING_YAML}$ uv add pyyaml\n$ pytest",
        f"{MISSING_YAML}$ pip install PyYAML==6\n$ pytest",
    ),
    "another script": (not_found("python a.py", "python3 a.py"), not_found("python -m b", "python3 -m b")),
    "another command with the same wildcard": (unquoted("git add", "a/[id].ts"), unquoted("cat", "b/[slug].ts")),
    "another launcher for the same stand-in": tuple(
        f'! pnpm typecheck\n  Missing script: "typecheck"\n$ {launcher} tsc' for launcher in ("npx", "pnpm exec")
    ),
}
TWO_PROBLEMS = {
    "another package": (
        f"{MISSING_YAML}$ uv add pyyaml\n$ pytest",
        "! pytest\n  ModuleNotFoundError: No module named 'httpx'\n$ uv add httpx\n$ pytest",
    ),
    "another module, so that each failure recalls its own": (
        f"{MISSING_YAML}$ uv run pytest",
        "! pytest tests/a.py\n  E   ModuleNotFoundError: No module named 'httpx'\n$ uv run pytest tests/a.py",
    ),
    "another program": (not_found("rg tax", "grep tax"), not_found("ag tax", "grep tax")),
}


@pytest.mark.parametrize(("one", "other"), ONE_PROBLEM.values(), ids=ONE_PROBLEM)
def test_one_problem_has_one_fingerprint(one, other):
    assert digest(one) == digest(other)


@pytest.mark.parametrize(("one", "other"), TWO_PROBLEMS.values(), ids=TWO_PROBLEMS)
def test_two_problems_have_two(one, other):
    assert digest(one) != digest(other)
