import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from recall import budget
from recall.lesson import postings
from recall.lesson.build import profile_of
from recall.lesson.profile import Profile
from recall.match import scoring
from recall.query.query import MAX_CHARACTERS, Query

CHATTER = (
    "Morning! I was out yesterday, so I am only now catching up on what the others did. Lunch is at noon. "
    "The designers have not settled on a colour yet, and nobody knows when the offsite will be. "
)
ROTATE = profile_of("Rotate the Stripe webhook secret", "", ["Create a new one in the dashboard"])
SHARP = profile_of("Reinstall sharp", "Error: Cannot find module 'sharp' (MODULE_NOT_FOUND)", ["npm install sharp"])


def matches(lesson, prompt):
    return scoring.for_prompt(lesson, Query(prompt)).score >= scoring.THRESHOLD


def about(symptom, title="Do it the other way"):
    return profile_of(title, symptom, ["Ask for help"])


@pytest.mark.parametrize(
    ("symptom", "output"),
    [
        ("python: command not found", "zsh: command not found: python"),
        ("python: command not found", "/bin/sh: 1: python: not found"),
        ("! [rejected] main -> main (non-fast-forward)", " ! [rejected] cart -> cart (non-fast-forward)"),
        ("Error: creating S3 Bucket: BucketAlreadyExists", "Error: creating Amazon S3 Bucket (a): BucketAlreadyExists"),
        ("OSError: [Errno 24] Too many open files", "accept tcp: accept4: too many open files"),
        ("git@one.example: Permission denied (publickey).", "git@two.example: Permission denied (publickey)."),
        ("Error: Cannot find module 'sharp' MODULE_NOT_FOUND", "Error: Cannot find module 'sharp'"),
        ("Error: listen EADDRINUSE: address already in use :::4000", "listen EADDRINUSE: address already in use :9"),
        (
            "ERROR 1213 (40001): Deadlock found when trying to get lock",
            "SQLException: Deadlock found when trying to get lock",
        ),
        (
            "psycopg.OperationalError: the server is shutting down",
            "django.db.OperationalError: the server is shutting down",
        ),
        ("version `GLIBCXX_3.4.29' not found", "./a: version `GLIBCXX_3.4.26' not found (required by ./a)"),
        ('database "one" is being accessed by other users', 'ERROR:  database "two" is being accessed by other users'),
        ("The current branch fix-a has no upstream branch", "fatal: The current branch fix-b has no upstream branch."),
        ("files were modified by this hook", "- files were modified\n  by this hook"),
        ("SDK location not found. Define it with ANDROID_HOME", "> SDK location not found. Set sdk.dir"),
        (
            "open <path>/69/<id>-a: operation not permitted",
            "open /Users/a/Library/Caches/3c/9f-d: operation not permitted",
        ),
    ],
)
def test_a_symptom_is_known_whatever_is_incidental_to_it(symptom, output):
    lesson, query = about(symptom), Query(output)

    assert scoring.for_failure(lesson, query).score >= scoring.THRESHOLD
    assert query.terms & postings.for_failure(lesson).keys()


@pytest.mark.parametrize(
    ("symptom", "output"),
    [
        (
            "ModuleNotFoundError: No module named 'PIL'",
            "from PIL import Image\nModuleNotFoundError: No module named 'numpy'",
        ),
        ("ModuleNotFoundError: No module named 'google'", "ModuleNotFoundError: No module named 'google.protobuf'"),
        ("python: command not found", "$ python build.py\nsh: cmake: command not found"),
        ("python: command not found", "bash: python3: command not found"),
        ("Error: Cannot find module left-pad-two", "Error: module left-pad-two crashed"),
        ("cat: illegal option -- A", "cat: illegal option -- T"),
        ("cat: illegal option -- A", "sed: illegal option -- A"),
        ("error: unrecognized arguments: --cov", "error: unrecognized arguments: --lf"),
        (
            "ImportError: cannot import name 'a_b' from 'markupsafe'",
            "ImportError: cannot import name 'c_d' from 'markupsafe'",
        ),
        ("ReferenceError: window is not defined", "ReferenceError: fetchUsers is not defined"),
        ("RuntimeError: Working outside of application context.", "RuntimeError: Working outside of request context."),
        ("Process completed with exit code 137", "Error: Process completed with exit code 1."),
        (
            "connection to server at port 5432 failed: Connection refused",
            "connection to server at port 5432 failed: FATAL: bad role",
        ),
        ("error: failed to deploy database `shop`: permission denied", "bash: ./deploy.sh: Permission denied"),
    ],
)
def test_an_error_that_looks_alike_is_not_the_symptom(symptom, output):
    assert not matches(about(symptom), output)


@pytest.mark.parametrize(
    ("title", "output", "look_alike"),
    [
        ("ModuleNotFoundError: No module named 'attr'", "E ModuleNotFoundError: No module named 'attr'", "attr"),
        ("Fix KeyError: 'APP_MODE': set it in .env", "KeyError: 'APP_MODE'", "APP_MODE"),
        ("No module named 'attr'", "ModuleNotFoundError: No module named 'attr'", "attr"),
        ("rg: command not found -> use grep", "bash: rg: command not found", "rg"),
    ],
)
def test_an_error_in_the_title_serves_as_the_symptom(title, output, look_alike):
    lesson = about("", title)

    assert scoring.for_failure(lesson, Query(output)).score >= scoring.THRESHOLD
    assert not matches(lesson, output.replace(look_alike, "other"))


def test_a_folder_that_only_a_step_mentions_is_incidental():
    symptom = "browserType.launch: Executable doesn't exist at /ms-playwright/chromium-1117/chrome"
    lesson = profile_of("Download the Playwright browsers", symptom, ["npx playwright install chromium"])

    assert matches(lesson, "Error: browserType.launch: Executable doesn't exist at /ms-playwright/firefox-14/firefox")


def test_an_error_code_in_the_title_is_known_in_any_output():
    lesson = about("Reason: OOMKilled Exit Code: 137", "Give an OOMKilled pod more room")

    assert matches(lesson, "$ kubectl get pods\nindexer-9xk2p   0/1   OOMKilled   4   6m")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("run the tests with pytest", True),
        ("why does pytest fail?", True),
        ("pytest can't import yaml", True),
        ("parametrize the pytest cases", False),
        ("write a pytest test", False),
        ("run the tests", False),
    ],
)
def test_a_short_prompt_about_nothing_but_the_lessons_tool_gets_it(prompt, expected):
    lesson = profile_of("pytest needs the project's environment", "No module named 'yaml'", ["uv run pytest"])

    assert matches(lesson, prompt) == expected


@pytest.mark.parametrize("prompt", ["run the tests", "show me how to run the tests"])
def test_saying_the_whole_title_is_enough_however_common_its_words(prompt):
    assert matches(profile_of("Run the tests", "", ["make check"]), prompt)


def test_saying_most_of_the_title_and_nothing_else_is_enough():
    lesson = profile_of("Format code before commit", "", ["ruff format"])

    assert matches(lesson, "format the code")
    assert not matches(lesson, "format the code column of the invoice as currency")


def test_one_rare_word_of_the_title_is_only_a_mention():
    lesson = profile_of("Avoid hydration mismatches in Next.js", "", ["Read the clock in an effect"])

    assert matches(lesson, "the orders screen is stuck with a hydration mismatch")
    assert not matches(lesson, "The orders screen is stuck. Later I will read up on hydration")
    assert not matches(lesson, "the orders screen is stuck in Next.js")


def test_space_before_a_pasted_prompt_changes_nothing():
    lesson = about("permission denied for the Docker daemon socket", "Use Docker without sudo")
    pasted = "$ docker ps\nThe Docker daemon is not running"

    assert scoring.for_prompt(lesson, Query(f" {pasted}")).score == scoring.for_prompt(lesson, Query(pasted)).score


def test_a_vague_symptom_matches_nothing():
    assert not matches(about("Error"), "Error: the disk is on fire")


def test_words_strewn_over_a_long_log_do_not_add_up_to_a_symptom():
    lesson = about("remote host identification has changed")
    noise = "".join(f"step {name} ok\n" for name in "abcdefgh")

    assert not matches(lesson, f"error: remote host down\n{noise}identification string sent, changed 1")


def test_a_clear_request_is_found_in_chatter_but_a_chance_pair_of_words_is_not():
    def in_chatter(sentence):
        return "".join(f"{CHATTER} Item {number}.\n" for number in range(20)) + sentence

    assert matches(ROTATE, in_chatter("We have to rotate the webhook secret."))
    assert matches(ROTATE, "the webhook secret leaked into the logs")
    assert not matches(ROTATE, in_chatter("Keep the webhook secret out of the logs, traces and exports."))


def test_a_word_that_is_common_in_the_project_is_not_rare():
    def score(prompt):
        return scoring.for_prompt(ROTATE, Query(prompt), common={"stripe", "webhook"}).score

    assert matches(ROTATE, "log each Stripe webhook with its latency")
    assert score("log each Stripe webhook with its latency") < scoring.THRESHOLD
    assert score("time to rotate our Stripe webhook secret") >= scoring.THRESHOLD


def test_no_topic_scores_as_high_as_the_very_symptom():
    assert scoring.for_prompt(ROTATE, Query("Rotate the Stripe webhook secret")).score < 0.9


def test_the_words_of_a_symptom_in_another_order_are_another_error():
    lesson = about("The following paths are ignored by one of your .gitignore files:")
    query = Query("error: the following check failed: create ignore files, such as .gitignore")

    assert scoring.for_failure(lesson, query).score == 0


def test_a_captured_fix_needs_more_of_its_wording_than_a_written_lesson():
    text = ("Do it the other way", "could not lock the registry manifest for writing to disk", ["Ask for help"])
    prompt = "on disk, we could not lock that manifest of the registry when writing"

    assert matches(profile_of(*text), prompt)
    assert not matches(profile_of(*text, captured=True), prompt)


def test_trigger_phrases_give_a_topic_no_weight():
    text = ("Tag before publishing", "", ["git tag"])
    with_phrases, query = profile_of(*text, triggers=["ship the nightly tarball"]), Query("tag the tarball nightly")

    assert scoring.for_prompt(with_phrases, query).score == scoring.for_prompt(profile_of(*text), query).score


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("our tarball for the nightly is late", True),
        ("where is the tarball?", False),
        ("The tarball is late. So is the nightly.", False),
        ("tar: nightly.tarball: Cannot open: No such file", False),
        ("".join(f"Point {number}. " for number in range(20)) + "our tarball for the nightly is late", False),
    ],
)
def test_a_phrase_matches_loosely_in_one_typed_sentence_of_a_short_prompt(prompt, expected):
    lesson = profile_of("Tag before publishing", "", ["git tag"], triggers=["ship the nightly tarball"])

    assert bool(scoring.as_fallback(lesson, Query(prompt))) == expected


def test_both_ends_of_a_huge_prompt_are_read():
    log = "".join(f"line {number} of the log\n" for number in range(MAX_CHARACTERS // 10))

    assert matches(ROTATE, f"rotate the webhook secret\n{log}")
    assert matches(ROTATE, f"{log}rotate the webhook secret")


@pytest.mark.parametrize(
    "prompt",
    [
        *("模块找不到", "can't find the module", "it says MODULE_NOT_FOUND", "找不到 sharp 模块"),
        *("the module can't be found", "我运行 node 脚本的时候提示模块找不到，帮我看看"),
        "the storefront couldn't find the module when I started it this morning",
    ],
)
def test_everyday_and_chinese_words_reach_a_class_of_error(prompt):
    assert matches(SHARP, prompt)


@pytest.mark.parametrize(
    "prompt",
    ["can't find the module express", "python can't find the module", "找不到 redis 模块", "node error", "module"],
)
def test_another_name_another_ecosystem_or_a_broad_bucket_does_not(prompt):
    assert not matches(SHARP, prompt)


def test_agreeing_buckets_raise_a_score_and_another_ecosystem_lowers_it():
    lesson = profile_of("Prune the stale lockfile", "", ["Run npm prune"])
    same, neither, other = (
        scoring.for_prompt(lesson, Query(f"prune the stale lockfile. We are on {tool}")).score
        for tool in ("yarn", "time", "cargo")
    )

    assert same > neither > other


def test_asking_for_something_new_with_a_tool_does_not_bring_a_lesson_on_repairing_it():
    lesson = profile_of("Repair a Flyway migration", "Validate failed: checksum mismatch", ["Run flyway repair"])

    assert not matches(lesson, "add a Flyway migration for coupons")
    assert matches(lesson, "the Flyway migration for coupons is broken")


def test_the_version_in_a_title_tells_its_upgrade_from_other_work():
    lesson = profile_of("Django 5 removed pytz support", "", ["Use zoneinfo"])

    assert matches(lesson, "move us to Django 5.1")
    assert not matches(lesson, "move us to Django 4.2")


@pytest.mark.parametrize(
    ("trigger", "prompt"), [("ship it", "OK, Ship it!"), ("上车", "准备上车了"), ("выкатить", "Пора выкатить")]
)
def test_a_trigger_phrase_works_in_any_language(trigger, prompt):
    assert matches(profile_of("Tag before publishing", "", ["git tag"], triggers=[trigger]), prompt)
    assert not matches(profile_of("Tag before publishing", "", ["git tag"]), prompt)


def test_a_lesson_too_large_for_the_budget_does_not_block_a_smaller_one():
    assert budget.fitting([900, 900, 300, 100], most=2, room=1500) == [0, 2]


PIECES = st.lists(
    st.sampled_from([*"\"'`:/.-_\n <>()…\0", "Error", "not found", "npm", "a_b", "1.2", "模块", "never "])
)
ANY_TEXT = st.text(max_size=60) | PIECES.map("".join)


@given(ANY_TEXT, ANY_TEXT, ANY_TEXT, st.booleans())
@example("", "", "", False)
def test_any_lesson_and_any_text_give_a_score_that_survives_storage(title, symptom, text, correction):
    lesson = profile_of(title, symptom, [text], [symptom], [title], correction=correction)
    query = Query(f"{text} {symptom}")

    for score, filed in (
        (scoring.for_prompt, postings.for_prompt),
        (scoring.for_failure, postings.for_failure),
        (scoring.for_action, postings.for_action),
    ):
        found = score(lesson, query).score
        assert 0 <= found <= 1
        assert found == score(Profile.restored(json.loads(json.dumps(lesson, default=vars))), query).score
        assert all(weight >= 0 for weight in filed(lesson).values())
