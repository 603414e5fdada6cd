import pytest

from experience.articles.plain_sources import from_text
from experience.articles.terminal import as_shown
from tests.experience.articles.scripted import ERROR

PROMPTS = [
    *("$ ", "% ", "box% ", "box# ", "bash-5.2$ ", "[10:00:01] $ ", "(venv) a@b:~/c$ ", "[root@ci shop]# ", "/app # "),
    *("jane@mbp shop % ", "mbp:shop jane$ ", "me@box ~/app (main)> ", "me@box ~/app (main) [1]> ", "~/app (main) $ "),
    *("❯ ", "shop on main ❯ ", "➜  shop git:(main) ✗ ", "└─$ ", "λ ", "C:\\shop>", "PS C:\\shop> "),
    "\x1b[32m$\x1b[0m\u00a0",
    "\x1b[?2004h\x1b]0;me@box: ~/app\x07\x1b[01;32mme@box\x1b[00m:\x1b[01;34m~/app\x1b[00m$ ",
    "\x1b]133;A\x1b\\\x1b[92mme\x1b(B\x1b[m@box ~/app> \x1b]133;B\x07\x1b[K",
    "\x1b[7m%\x1b[27m" + " " * 79 + "\r \r\r\x1b[Jme@box app % \x1b[K\x1b[60C10:02\x1b[65D",
]


def read(log):
    return [(call.command, call.output) for call in from_text(log.split("\n"))]


@pytest.mark.parametrize("prompt", PROMPTS)
def test_a_terminals_log_is_read_whatever_its_prompt(prompt):
    log = f"{prompt}pytest\n{ERROR}\n{prompt}uv run pytest\n3 passed\n{prompt}"

    assert read(log) == [("pytest", ERROR), ("uv run pytest", "3 passed")]


@pytest.mark.parametrize("fix", ["vim shop/orders.py", "sed -i 's/a/b/' shop/orders.py"])
def test_an_edit_in_the_terminal_is_a_fix(draft, tmp_path, fix):
    (tmp_path / "a.log").write_text(f"$ pytest\n{ERROR}\n1 failed\n$ {fix}\n$ pytest\n3 passed\n")

    assert f"\n$ {fix}\n" in draft(tmp_path / "a.log")


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        ("$ pytets\b\x1b[K\b\x1b[Kst", "$ pytest"),
        ("$ pytest\b\b\b\b\b\b\x1b[7@uv run ", "$ uv run pytest"),
        ("$ uv run pytest\x1b[13D\x1b[7P", "$ pytest"),
        ("Downloading 10%\rDownloading 100%", "Downloading 100%"),
        ("\x1b[?2004l\r\x1b[31m1 error\x1b[0m", "1 error"),
        ("see \x1b]8;;https://a.example\x1b\\the docs\x1b]8;;\x1b\\", "see the docs"),
        ('Script done on 2026-01-02 10:00:00+00:00 [COMMAND_EXIT_CODE="0"]', ""),
    ],
)
def test_a_line_is_read_as_it_stood_on_the_screen(saved, shown):
    assert as_shown(saved) == shown


@pytest.mark.parametrize(
    "output",
    [
        "$ tsc --noEmit",
        "> shop@1.0 test",
        "/app/a.go:12: want x > 5",
        "/app/a.py 85% covered",
        " ❯ a.test.ts",
        "/// # A",
    ],
)
def test_output_that_looks_like_a_prompt_stays_output(output):
    assert read(f"me@box:~$ make\n{output}") == [("make", output)]


def test_a_command_may_go_on_over_several_lines():
    assert read("$ pytest \\\n> -q\n3 passed") == [("pytest \\\n-q", "3 passed")]


@pytest.mark.parametrize("question", ["echo $?", "echo $status"])
def test_a_silent_command_passed_only_if_its_status_was_shown(draft, refusal, tmp_path, question):
    log, path = "$ make\nsh: 1: yacc: not found\n$ apt install bison\n$ make\n", tmp_path / "a.log"
    path.write_text(log)
    assert "no problem with verified success" in refusal(path)

    path.write_text(f"{log}$ {question}\n0\n")

    assert "Its exit status was 0" in draft(path)
