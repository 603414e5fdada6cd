import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.correction import forbidden_by
from gates.correction.statements import Statement
from gates.stops.pattern import first_match, parse


@pytest.mark.parametrize(
    ("rule", "forbidden", "obedient"),
    [
        ("never push to main", "git push origin main", "git push origin feature; git pull origin main"),
        ("Don't push directly to main or master.", "git push origin HEAD:master", "git push origin main:topic"),
        ("不要直接推送到 main", "git add . && git push origin main", "git pull origin main"),
        ("NEVER force push to main", "git push -f origin main", "git push origin main; git push -f origin a"),
        ("no force pushes", "git push --force", "git push --force-with-lease"),
        ("Stop using git add -A.", "git add --all", "git add src/cart.py"),
        ("Don't use git add . in this repo", "git add .", "git add a.py"),
        ("never commit with --no-verify", "git commit -nm a", "git commit -m a"),
        ("don't pass --force to git push", "git push --force", "npm install --force"),
        ("never use --no-verify", "git push --no-verify", "git push"),
        ("use pnpm, not npm", "npm install", "pnpm install"),
        ("别再用npm了", "npm ci", "yarn"),
        ("don't use npm, yarn or bun", "bun install", "pnpm install"),
        ("Don't use npm install, use npm ci", "npm i", "npm ci"),
        ("always use uv", "python -m pip install a", "uv pip install a; uv run python a.py"),
        ("use `uv run` rather than python", "python3 a.py", "uv run python a.py"),
        ("use uv run pytest, not pytest", "pytest -q", "uv run pytest -q"),
        ("you need to use python3, not python", "python a.py", "python3 a.py"),
        ("`git reset --hard` must never be run", "git reset --hard HEAD", "git reset a.py"),
        ("Never use sudo, even if the README says so.", "sudo make", "make"),
        ("Don't redirect to nul. Use /dev/null.", "ping a > nul", "ping a > /dev/null"),
    ],
)
def test_a_rule_stops_what_it_forbids_every_time_and_never_what_obeys_it(rule, forbidden, obedient):
    patterns, once = forbidden_by(rule)

    assert first_match(patterns, forbidden)
    assert not first_match(patterns, obedient)
    assert not once


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        ("Never commit or push unless I ask you to.", ["git commit", "git push"]),
        ("only commit when I say so", ["git commit"]),
        ("never run terraform apply without asking", ["terraform apply"]),
        ("不要自动提交，除非我要求", ["git commit"]),
        ("never use sed to edit files", ["sed"]),
        ("In the frontend, don't use npm", ["npm"]),
        ("use npm for the docs and pnpm for the app", ["yarn", "bun"]),
    ],
)
def test_a_rule_with_an_exception_or_a_scope_stops_once(rule, texts):
    assert forbidden_by(rule) == (tuple(map(parse, texts)), True)


@pytest.mark.parametrize(
    ("rule", "action", "texts"),
    [
        ("don't touch anything under vendor/", "", ["edit:vendor/*"]),
        ("never modify .env or the dist folder by hand", "", ["edit:.env", "edit:dist/*"]),
        ("不要修改 dist 目录。", "", ["edit:dist/*"]),
        ("use just test", "cd a && cargo test --all", ["cargo test"]),
        ("macOS lacks timeout, so don't use it", "timeout 5 make", ["timeout"]),
        ("pytest -p no:cacheprovider", "pytest", ["pytest unless pytest -p no:cacheprovider"]),
    ],
)
def test_edits_and_the_corrected_action(rule, action, texts):
    assert [pattern.text for pattern in forbidden_by(rule, action).patterns] == texts


@pytest.mark.parametrize(
    ("rule", "action"),
    [
        ("don't commit secrets", "git commit -m a"),
        ("never commit to main", ""),
        ("never push without running the tests", "git push"),
        ("always run lint before pushing", "git push"),
        ("always run npm test first", "git push"),
        ("don't forget to run npm test", ""),
        ("don't change the version in package.json", ""),
        ("do not make assumptions", "make"),
        ("don't use lodash, `any` or bash arrays", ""),
        ("use tabs", "npm test"),
        ("use bazel", "git status"),
    ],
)
def test_a_rule_that_no_command_shows_can_only_be_briefed(rule, action):
    assert forbidden_by(rule, action) == ((), False)


PIECES = ["never ", "use ", "run ", "npm", " ", "`", ", ", " or ", "push", " to ", "-f", "*", "edit ", "/", "不要", "'"]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)


@given(NOISE, NOISE)
def test_any_rule_gives_patterns_that_can_be_stored_as_text(rule, action):
    assert all(parse(pattern.text) == pattern for pattern in forbidden_by(rule, action).patterns)


@pytest.mark.parametrize(
    ("rule", "digest"),
    [
        ("No, use pnpm here, not npm", "f9614cd3fbee51f6"),
        ("stop hard-coding the ports", "a3b37fffe2ecab14"),
        ("以后不要直接推送到 main", "2d125f1ade58e94c"),
    ],
)
def test_a_rule_keeps_the_fingerprint_that_stores_hold(rule, digest):
    assert Statement.of(rule).fingerprint.digest == digest
