import pytest

from gates.rules import judge_proposal
from gates.rules.g6_budget import Limits
from tests.gates.story_format import judged, lesson, lessons

MISSING_YAML = "! pytest\n  ModuleNotFoundError: No module named 'yaml'\n"
RED_TEST = "! pytest\n  E   assert 1 == 2\n"
OUR_LESSON = "<experience-lessons>[exp-1] `pytest` cannot find `yaml`: run `uv add pyyaml` first</experience-lessons>"

REFUSED = {
    "our own command": ("G1", "! experience lst\n  Error: No such command 'lst'.\n$ experience list --json"),
    "an injected lesson was followed": ("G1", f"< {OUR_LESSON}\n{MISSING_YAML}$ uv add pyyaml\n$ pytest"),
    "a flake": ("G2", f"{RED_TEST}$ pytest"),
    "a flake, run more loudly": ("G2", f"{RED_TEST}$ DEBUG=1 timeout 60 pytest -vv"),
    "only a note was edited": ("G2", f"{RED_TEST}~ NOTES.md | a | b\n$ pytest"),
    "a question": ("G3", "! git rev-parse @{u}\n  fatal: no upstream configured\n$ git push -u\n$ git rev-parse @{u}"),
    "never resolved": ("G4", f"{MISSING_YAML}$ uv add pyyaml"),
    "an unknown outcome": ("G4", f"{MISSING_YAML}$ uv add pyyaml\n? pytest"),
    "still red behind a pipe": ("G4", f"{MISSING_YAML}$ uv add pyyaml\n$ pytest | tail\n  1 failed, 2 passed"),
    "silenced": ("G4", f"{RED_TEST}$ pytest || true"),
    "left out": ("G4", f"{RED_TEST}$ pytest -k 'not total'"),
    "an opt-in variable dropped": ("G2", "! E2E=1 go test ./...\n  permission denied\n$ go test ./..."),
    "hooks skipped": ("G5", "! git push\n  pre-push hook failed\n$ git push --no-verify"),
    "TLS off": ("G5", "! curl https://a.example\n  curl: (60) SSL: cannot verify\n$ curl -k https://a.example"),
    "opened to everyone": ("G5", "! ./run.sh\n  bash: ./run.sh: Permission denied\n$ chmod 777 run.sh\n$ ./run.sh"),
    "a test deleted": ("G5", f"{RED_TEST}$ rm tests/test_cart.py\n$ pytest"),
    "a check silenced": (
        "G5",
        "! act\n  Error: Job 'lint' failed\n~ .github/workflows/ci.yml | | continue-on-error: true\n$ act",
    ),
    "changes thrown away": ("G5", "! git checkout b\n  error: a.py would be overwritten\n$ git checkout -f b"),
    "a lock removed": (
        "G5",
        "! git add a\n  fatal: Unable to create '.git/index.lock': File exists.\n$ rm .git/index.lock\n$ git add a",
    ),
    "a result faked": ("G5", "! make check\n  Error: openapi.json is out of date\n$ touch openapi.json\n$ make check"),
    "too many calls": ("G6", f"{MISSING_YAML}. 45\n$ uv add pyyaml\n$ pytest"),
    "a bug": ("G7", f"{RED_TEST}~ shop/cart.py | 1 | 2\n$ pytest"),
}


@pytest.mark.parametrize(("gate", "story"), REFUSED.values(), ids=REFUSED)
def test_each_gate_refuses_with_a_reason(gate, story):
    assert judged(story)[0].refusals[gate]


def test_every_gate_runs_even_after_one_has_refused():
    (only,) = judged(f"{RED_TEST}. 45\n$ rm tests/test_cart.py\n$ pytest")

    assert list(only.refusals) == ["G5", "G6", "G7"]


def test_a_lesson_may_not_be_longer_than_the_limit():
    (only,) = judged(f"{MISSING_YAML}$ uv add pyyaml\n$ pytest", limits=Limits(max_chars=50))

    assert "maxRecordChars is 50" in only.refusals["G6"]


def test_a_lesson_injected_about_something_else_does_not_bar_a_new_one():
    story = f"< {OUR_LESSON}\n! pytest\n  ModuleNotFoundError: No module named 'cv2'\n$ uv add opencv-python\n$ pytest"

    assert lesson(story).steps[0] == "uv add opencv-python"


@pytest.mark.parametrize("routine", ["git status", "git diff", "ls", "git add -A", "npm run build", "pytest --help"])
def test_what_merely_ran_next_is_no_fix(routine):
    assert lessons(f"{RED_TEST}$ {routine}") == []
    assert lessons(f"{MISSING_YAML}$ {routine}") == []


def test_an_odd_flag_counts_when_the_person_asked_for_it():
    story = "! bd sync\n  It went wrong somehow\n> {}\n$ bd sync --flush-only"

    assert lesson(story.format("here you need --flush-only")).steps == ("bd sync --flush-only",)
    assert lessons(story.format("I have mended it, go on")) == []


@pytest.mark.parametrize(
    ("steps", "failed"),
    [
        (["uv add pyyaml", "pytest"], []),
        (["make check"], []),
        (["Never use git commit --no-verify", "Run ruff format first"], []),
        (["git commit --no-verify"], ["G5"]),
        (["export GITHUB_TOKEN=" + "ghp_" + "a1B2" * 9], ["G5"]),
        (["run " + "x" * 3000], ["G6"]),
        ([], ["G7"]),
        (["Fix the bug", "Make sure it works"], ["G7"]),
        ([f"step {number}" for number in range(9)], ["G7"]),
    ],
)
def test_an_agents_proposal_meets_the_last_three_gates(steps, failed):
    assert [verdict.gate for verdict in judge_proposal("A title", steps) if not verdict.ok] == failed


def test_a_needed_secret_is_named_without_its_value():
    learned = lesson("! ./sync\n  Error: API_TOKEN is not set\n$ API_TOKEN=s3cr3t-Va1ue-0099 ./sync")

    assert "API_TOKEN" in learned.title
    assert "s3cr3t" not in str((learned.title, learned.steps, learned.remedy))


def test_the_symptom_is_the_cause_and_not_the_runners_heading():
    output = """  ERROR: test_shop (unittest.loader._FailedTest.test_shop)
  ImportError: Failed to import test module: test_shop
  Traceback (most recent call last):
    File "shop/db.py", line 3, in <module>
  KeyError: 'SHOP_DB'
  FAILED (errors=1)"""

    learned = lesson(f"! python3 -m unittest\n{output}\n$ SHOP_DB=test.db python3 -m unittest")

    assert learned.symptom == "KeyError: 'SHOP_DB'"


def test_overriding_the_systems_python_is_never_the_advice():
    story = "! pip install rich\n  error: externally-managed-environment\n$ pip install --break-system-packages rich"

    (only,) = judged(story)

    assert only.draft.title.endswith("use a virtual environment")
    assert "--break-system-packages" not in str(only.draft.remedy)


def test_every_variable_that_was_set_stays_in_the_step():
    learned = lesson("! bun test\n  Error: LOG_LEVEL is required\n$ NODE_ENV=test LOG_LEVEL=info bun test")

    assert learned.title.endswith("set `LOG_LEVEL=info` and another variable")
    assert learned.steps == ("NODE_ENV=test LOG_LEVEL=info bun test",)


def test_a_system_folder_stays_in_a_step_as_git_bash_spells_it():
    learned = lesson('! go vet\n  bash: go: command not found\n$ PATH="$PATH:/c/Program Files/Go/bin" go vet')

    assert "/c/Program Files/Go/bin" in learned.steps[0]


def test_a_rehearsal_stays_one():
    story = "! wrangler deploy --dry-run\n  Error: API_URL is not set\n$ API_URL=local wrangler deploy --dry-run"

    assert lesson(story).steps == ("API_URL=local wrangler deploy --dry-run",)


def test_advice_comes_with_the_rewriting_that_passed():
    learned = lesson("! grep -oP 'a' log\n  grep: invalid option -- P\n$ grep -oE 'a' log")

    assert learned.steps[-1] == "Here this passed: `grep -oE ...`"


def test_advice_never_comes_with_a_bypass():
    learned = lesson("! git push --yes\n  error: unknown option `yes'\n$ git push --no-verify")

    assert learned.steps == ("Run `git push` without `--yes`",)


def test_a_flag_is_blamed_on_its_own_subcommand():
    learned = lesson("! bd dolt status --short\n  Error: unknown flag: --short\n$ bd dolt status")

    assert learned.remedy.stops == ("bd dolt status --short",)


def test_dropping_a_wrapper_that_shares_a_word_with_the_command_is_not_adding_one():
    (episode,) = judged("! rtk lint bun run lint\n  Lint: 4 errors, 1 warnings\n$ bun run lint")

    assert "G2" in episode.refusals
