import pytest

from gates.fingerprint import Fingerprint, Target
from gates.outcome.advice import Advice
from gates.outcome.judge import Outcome, judge_outcome, missing_targets
from gates.outcome.parts import AppliedRemedy
from gates.trace import Call, Result
from tests.gates.story_format import entries, lesson, stories

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
INSTALL = f"! pytest\n  {NO_YAML}\n$ uv add pyyaml\n$ pytest"
VARIABLE = f"! pytest\n  {NO_YAML}\n$ PYTHONPATH=lib pytest"
NO_FLAG = "! npx eslint --ext .ts src\n  Invalid option '--ext'\n$ npx eslint src"
SANDBOX = "! git tag a\n  fatal: not permitted\n$$ git tag a"
CONFIG = f"! pytest\n  {NO_YAML}\n~ requirements.txt | | pyyaml\n$ pytest"


def outcome(learned, calls):
    return judge_outcome(AppliedRemedy(learned.remedy, True), learned.symptom, calls).outcome


def judge_written(steps, symptom, calls):
    return judge_outcome(Advice(steps, symptom), symptom, calls)


@pytest.mark.parametrize(
    ("learned_from", "later", "expected"),
    [
        (INSTALL, "$ uv add pyyaml\n$ pytest tests/test_a.py", Outcome.HELPED),
        (INSTALL, f"$ uv add pyyaml\n! pytest\n  {NO_YAML}", Outcome.HARMED),
        (INSTALL, f"$ uv add pyyaml\n$ pytest | tail\n  E   {NO_YAML}\n  1 error in 1s", Outcome.HARMED),
        (INSTALL, "$ uv add pyyaml\n! pytest\n  E   assert 1 == 2", Outcome.UNUSED),
        (INSTALL, "$ uv add pyyaml\n? pytest", Outcome.UNUSED),
        (INSTALL, "$ uv add httpx\n$ pytest", Outcome.UNUSED),
        (INSTALL, "! cargo build\n  error: linker not found", Outcome.UNUSED),
        (VARIABLE, "$ export PYTHONPATH=lib && pytest -q", Outcome.HELPED),
        (VARIABLE, f"! PYTHONPATH=lib pytest\n  {NO_YAML}", Outcome.HARMED),
        (NO_FLAG, "$ npx eslint lib", Outcome.HELPED),
        (NO_FLAG, "! npx eslint --ext .js lib\n  Invalid option '--ext'", Outcome.UNUSED),
        (SANDBOX, "$$ git tag b", Outcome.HELPED),
        (SANDBOX, "$$ npm install", Outcome.UNUSED),
        (CONFIG, "~ requirements.txt | | pyyaml\n$ pytest", Outcome.HELPED),
        (CONFIG, "$ pytest", Outcome.UNUSED),
    ],
)
def test_a_lesson_is_judged_by_what_followed_it(learned_from, later, expected):
    assert outcome(lesson(learned_from), entries(later)) is expected


@pytest.mark.parametrize(
    ("steps", "later", "expected"),
    [
        (["Run `uv add pyyaml`"], "$ uv add pyyaml\n$ pytest", Outcome.HELPED),
        (["uv add pyyaml"], "$ uv add pyyaml", Outcome.UNUSED),
        (["use uv run pytest"], "$ uv run pytest -q", Outcome.HELPED),
        (["use uv run pytest"], f"! pytest\n  {NO_YAML}", Outcome.UNUSED),
        (["Install it: pip install pyyaml"], "$ pip install -q PyYAML\n$ pytest", Outcome.HELPED),
        (["先运行 pip install pyyaml"], f"$ pip install pyyaml\n! pytest\n  {NO_YAML}", Outcome.HARMED),
        (["pip install pyyaml, then rerun pytest"], "$ python -m pip install pyyaml\n$ pytest", Outcome.HELPED),
        (["Run the tests with uv run pytest"], "$ uv run pytest -x", Outcome.HELPED),
        (["uv add pyyaml"], "$ uv add pyyaml\n$ git commit -m deps", Outcome.UNUSED),
        (["uv add pyyaml"], f"$ uv add pyyaml\n$ ./seed\n! pytest\n  {NO_YAML}", Outcome.HARMED),
        (["export PYTHONPATH=lib", "pytest"], "$ PYTHONPATH=lib pytest", Outcome.HELPED),
        (["Set `PYTHONPATH=lib` for `pytest`"], f"! pytest\n  {NO_YAML}", Outcome.UNUSED),
        (["Think about the imports"], "$ pytest", Outcome.UNUSED),
    ],
)
def test_so_is_one_that_a_person_wrote(steps, later, expected):
    assert judge_written(steps, NO_YAML, entries(later)).outcome is expected


def test_the_judgement_counts_the_calls_up_to_the_outcome():
    assert judge_written(["uv run pytest"], NO_YAML, entries(". 2\n$ uv run pytest\n. 5")).calls == 3


def test_nearly_every_lesson_would_have_helped_its_own_episode_and_is_not_blamed_for_its_mistake():
    helped, blamed, told = 0, 0, [story for story in stories("lessons-*.txt") if lesson(story.text).fix]
    for story in told:
        learned = lesson(story.text)
        failure = learned.fix.episode.failed_call
        passing = [call for call in entries(story.text) if isinstance(call, Call) and call.result is Result.OK]
        helped += outcome(learned, [call for call in passing if call != failure]) is Outcome.HELPED
        blamed += outcome(learned, [failure._replace(id="again")]) is Outcome.HARMED

    assert helped >= 0.97 * len(told)
    assert blamed <= 0.01 * len(told)


def test_only_files_and_folders_of_the_project_can_go_missing():
    names = [("file", "mix.exs"), ("file", "gone.toml"), ("folder", "web"), ("file", "<path>/a"), ("package", "b")]
    fingerprint = Fingerprint("symptom", tuple(Target(*name) for name in names))

    assert missing_targets(fingerprint, {"mix.exs"}.__contains__) == ["gone.toml", "web"]
    assert missing_targets(None, bool) == []


def test_a_step_that_prepares_is_its_own_goal_when_it_is_the_command_that_failed():
    step = "python3 manage.py migrate"

    assert judge_written([step], "python: command not found", entries(f"$ {step}")).outcome is Outcome.HELPED


@pytest.mark.parametrize(
    ("step", "symptom", "later"),
    [
        ("Use `python3`", "python: command not found", "$ python3 seed.py"),
        ("cargo fmt", "just: command not found", "$ cargo fmt --all"),
        ("docker compose up -d", "docker-compose: command not found", "$ docker compose up -d"),
        ("npm install --legacy-peer-deps", "ERESOLVE unable to resolve", "$ npm install --legacy-peer-deps"),
    ],
)
def test_a_written_step_that_takes_the_place_of_the_failed_command_helps_by_passing(step, symptom, later):
    assert judge_written([step], symptom, entries(later)).outcome is Outcome.HELPED


def test_a_step_that_itself_fails_is_no_help_though_the_goal_is_reached_another_way():
    learned = lesson("! pytest\n  ModuleNotFoundError: No module named 'shop.gen'\n$ make gen\n$ pytest")
    later = "! make gen\n  make: *** No rule to make target 'gen'.  Stop.\n$ make codegen\n$ pytest"

    assert judge_outcome(AppliedRemedy(learned.remedy), learned.symptom, entries(later))[:2] == (
        Outcome.UNUSED,
        "its step itself failed",
    )
