import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.correction import Listener
from gates.correction.statements import Statement
from gates.trace import Call, Event, Happening, Message, Place, Result, Speaker, Tool


def ran(command, **details):
    return Call(id="c1", tool=Tool.SHELL, command=command, **details)


def said(text, **details):
    return Message(speaker=Speaker.PERSON, text=text, **details)


def answered(text):
    return Message(speaker=Speaker.AGENT, text=text)


def hear(*entries):
    listener = Listener()
    return [heard for entry in entries for heard in listener.feed(entry)]


def rules_in_reply(text):
    return [heard.rule for heard in hear(ran("npm install"), answered("Done."), said(text))]


@pytest.mark.parametrize(
    ("prompt", "rule"),
    [
        ("no, use pnpm here", "use pnpm here"),
        ("No. Use pnpm.", "Use pnpm."),
        ("Looks good. Also, don’t log request bodies. Can you fix it?", "don't log request bodies."),
        ("It broke:\n```\nError: never call init twice\n```\nnever edit the lock file", "never edit the lock file"),
        ("不对，这个项目用 pnpm，不要用 npm", "这个项目用 pnpm，不要用 npm"),
        ("你刚才说的版本号错了，应该是 v0.5.0", "你刚才说的版本号错了，应该是 v0.5.0"),
        ("测试过了。以后别用 print 调试。继续吧", "以后别用 print 调试。"),
    ],
)
def test_the_rule_is_picked_out_of_the_prompt(prompt, rule):
    assert rules_in_reply(prompt) == [rule]


@pytest.mark.parametrize(
    "prompt",
    [
        "we should never call the payment API from tests",
        "you shouldn't modify migrations that are already merged",
        "Please don't use default exports",
        "don't add co-author lines to commits",
        "always run the linter before you push",
        "This repo uses yarn workspaces",
        "we don't use classes here",
        "Stop using relative imports",
        "use `uv run` rather than python",
        "Make sure to always pin docker images",
        "NEVER force push to main",
        "wrong, the API runs on port 8081, not 8080",
        "I told you not to touch the vendor folder",
        "that's not right - we use vitest, not jest",
        "don't use pip, just use uv",
        "you need to use python3, not python",
        "Tests should always go in the spec folder",
        "no, always use pnpm",
        "别再用 npm 了，我们用 pnpm",
        "不要硬编码角色",
        "记住：提交前先跑 lint",
        "不是 npm，是 pnpm",
        "每次改完都要跑一遍测试",
        "instead of pip, use uv",
        "only commit when I ask you to",
        "nope. yarn, not npm",
        "you have to source the venv before running anything",
        "请用中文回答",
        "wrong, the port is 8081",
        "错了，端口是 8081",
        "测试里不要 mock 数据库",
        "you should never skip a failing test to get to green",
        "生成的文件不能手动改",
        "don't touch anything under vendor/",
        "no emojis in commit messages",
        "I told you already: no wildcard imports",
        "could you stop adding docstrings?",
        "don't write summary files unless I ask for them",
        "Rule: one ticket per PR",
        "please use yarn",
        "That's wrong, the config lives in etc/app.toml",
        "wrong, the table is called app_users",
        "in this project, times are always UTC",
        "这个仓库不允许直接推 main",
    ],
)
def test_a_rule_or_fact_is_heard(prompt):
    assert len(rules_in_reply(prompt)) == 1


@pytest.mark.parametrize(
    "prompt",
    [
        "the build is still red",
        "no problem",
        "count the logs (use awk) on this machine",
        "tell Bob, who owns the tests from now on",
        "No, that's fine",
        "no, the other one",
        "never mind, I found the cause",
        "don't worry about the warnings",
        "don't commit yet",
        "don't change any code, just explain the design",
        "Don't do that",
        "I don't understand why the cache is empty",
        "the upload always fails on Fridays",
        "it starts, but never finishes loading",
        "I restarted it and never got the email",
        "should we always retry on a timeout?",
        "use a set instead of a list",
        "skip the docs for now, don't touch the changelog",
        "let's do the rest next time",
        "npm WARN deprecated request@2.88.2: do not use request",
        "src/a.ts:3:1 error Do not use var, use let instead of var",
        "  12:5  warning  Don't use console, use logger instead  no-console",
        "error: do not use `unwrap` in library code",
        "> Never commit secrets to the repository",
        "# Plan\n\n- Never block the main thread\n- Do not add dependencies",
        "echo Do not run this in production",
        "没问题",
        "还是不对",
        "测试还是失败",
        "先别提交代码",
        "别担心，继续做",
        "为什么不要用 npm？",
        "以后再说吧",
        "我们用户反馈登录很慢",
        "别的文件也改一下",
        "no errors in the logs",
        "there's no config here, create one",
        "requests go to localhost instead of staging",
        "the tests should be run again",
        "our app uses too much memory in production",
        "the main branch is broken",
        "when you add a user, the export crashes",
        "don't run the migration, it's already applied",
        "部署应该用不了多久",
        "分支不要删，等会还要用",
        "所有测试都要通过",
        "always getting a timeout on port 5432",
        "the tests should not fail after that",
        "部署之前先备份一下",
    ],
)
def test_what_concerns_only_the_task_is_not(prompt):
    assert rules_in_reply(prompt) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "don't truncate the title on mobile",
        "always show the spinner while loading",
        "no, the button is blue, not green",
        "in the future, I'd like to add search",
        "弹窗不要自动关闭",
        "每次点击都要刷新列表",
    ],
)
def test_a_wish_for_the_product_is_not(prompt):
    assert rules_in_reply(prompt) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Don't write code, explain first",
        "don't bump the version, it is only a typo",
        "the port is open, not closed",
        "no, use the other config",
        "make sure you always do this going forward",
        "I don't want config loaders like",
        "run the linter before you continue",
        "这个依赖不要升级",
        "这个版本不要了",
        "这个项目要部署到哪里，不要太贵",
    ],
)
def test_steering_and_words_that_need_their_context_are_not(prompt):
    assert rules_in_reply(prompt) == []


@pytest.mark.parametrize(
    ("prompt", "lasts"),
    [
        ("Looks good. Always run the linter first.", True),
        ("never apologise twice", True),
        ("from now on, answer in French", True),
        ("this repo uses poetry", True),
        ("no, use pnpm here", True),
        ("Never commit or push unless I ask you to.", True),
        ("How many times must I say it: no sign-off lines in commits!", True),
        ("You did it again. Don't mock the database.", True),
        ("以后注释都用英文", True),
        ("don't mock the database", False),
        ("no, use meson", False),
        ("Retry on a timeout. Always return the last error.", False),
        ("Never read the current config at import", False),
        ("wrong, the port is 8081", False),
        ("不要硬编码角色", False),
    ],
)
def test_a_rule_lasts_if_its_words_say_so(prompt, lasts):
    assert [heard.lasts for heard in hear(ran("npm install"), said(prompt))] == [lasts]


def test_a_prohibition_is_about_the_way_of_working_if_it_names_what_was_just_run():
    rule = said("Don't redirect to nul, it leaves a file.")

    assert hear(ran("ping a"), rule) == []
    assert hear(ran("cd web; ping a > nul"), rule)[0].action == "ping a > nul"


def test_it_is_the_program_that_was_just_run():
    (heard,) = hear(ran("cd web; timeout 5 make"), said("no, there is no timeout on this Mac, don't use it"))

    assert heard.action == "timeout 5 make"


def test_what_an_automation_sends_is_no_correction():
    assert hear(said("Always use the imperative mood in commit messages.", automated=True)) == []


def test_a_first_prompt_sets_a_task_unless_it_says_that_the_rule_lasts():
    assert hear(said("Add a cache. Don't touch the parser.")) == []
    assert hear(said("You are a reviewer. Never edit files.")) == []
    assert [heard.rule for heard in hear(said("Add a cache. Never push to main."))] == ["Never push to main."]


def test_a_first_prompt_that_is_nothing_but_a_rule_sets_no_task():
    assert [heard.rule for heard in hear(said("don't hard code the ports"))] == ["don't hard code the ports"]
    assert hear(said("refactor the loader and don't mock the database")) == []


def test_the_corrected_action_is_found_though_it_shares_no_word_with_the_rule():
    (heard,) = hear(
        ran("cd web && npm install | tail"), ran("git status"), answered("Installed."), said("no, use pnpm here")
    )

    assert (heard.action, heard.response) == ("npm install", "Installed.")


def test_an_unrelated_action_is_not_blamed():
    (heard,) = hear(ran("git status"), said("don't log request bodies"))

    assert heard.action == ""


def test_a_refusal_corrects_the_refused_call():
    (heard,) = hear(ran("make test", result=Result.REFUSED, objection="use bazel"))

    assert (heard.rule, heard.action, heard.refusal) == ("use bazel", "make test", True)


def test_an_interruption_makes_the_next_prompt_an_objection():
    assert hear(ran("cmake .."), said("use meson")) == []
    assert hear(ran("cmake .."), Event(kind=Happening.INTERRUPTION), said("use meson"))[0].action == "cmake .."


def test_what_an_agent_tells_its_subagent_is_no_correction():
    assert hear(said("Never edit files", agent="explorer")) == []


def test_a_later_run_starts_early_enough_to_know_what_was_corrected():
    listener = Listener()
    listener.feed(ran("npm install", place=Place(line=2, offset=90)))

    assert listener.oldest_open == Place(line=2, offset=90)


def test_one_rule_in_other_words_has_one_fingerprint_and_its_opposite_another():
    same = ["use pnpm here", "Don't use npm, use pnpm!", "we use pnpm in this repo, not npm", "用 pnpm，不要用 npm"]

    assert len({Statement.of(text).fingerprint.digest for text in same}) == 1
    assert Statement.of("use npm, not pnpm").fingerprint != Statement.of("use pnpm, not npm").fingerprint
    assert Statement.of("always squash commits").fingerprint != Statement.of("never squash commits").fingerprint


def test_endings_and_spacing_do_not_make_another_rule():
    same = ["don't hard code the ports", "Do not hardcode ports", "stop hard-coding the port"]

    assert len({Statement.of(text).fingerprint.digest for text in same}) == 1


def test_a_rule_below_a_huge_pasted_log_is_heard():
    log = "12:00:01 worker: do not retry this job\n" * 100_000

    assert rules_in_reply(f"{log}from now on run the worker with --once") == ["from now on run the worker with --once"]


@given(st.lists(st.sampled_from(["never ", "use ", "不要", "```", "\n", ", not "]) | st.text(max_size=6)).map("".join))
def test_a_rule_is_always_the_persons_own_words(prompt):
    assert all(rule in prompt.replace("’", "'") for rule in rules_in_reply(prompt))
