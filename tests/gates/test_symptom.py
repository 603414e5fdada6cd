import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.output.result import only_reads, real_result
from gates.output.symptom import shows, symptom_of
from gates.trace import Call, Result, Tool

NOISE = "".join(f"Compiling part {number}\n" for number in range(3000))


@pytest.mark.parametrize(
    ("output", "symptom"),
    [
        ("(eval):3: command not found: just", "command not found: just"),
        ("Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'id'", "KeyError: 'id'"),
        (
            "warning: a is not used\nerror: linker `cc` not found\nerror: could not compile",
            "error: linker `cc` not found",
        ),
        ("test error::limit ... ok\ntest b ... FAILED\nError: no pool\ntest result: FAILED", "Error: no pool"),
        ("\x1b[31mfatal: bad object 0123456789abcdef0123\x1b[0m", "fatal: bad object <id>"),
        ("2024-05-01T10:00:00Z src/a.ts:14:2 error: too deep (31ms)", "src/a.ts error: too deep"),
        ("FAILURE: Build failed with an exception.\n> Cannot find the SDK", "Cannot find the SDK"),
        ('{"level":"fatal","msg":"the session has expired","pid":7}', "the session has expired"),
        ("web:test: (pass) cart > refuses an unknown option\nweb:test: error: no DB_URL", "error: no DB_URL"),
        ("[12] 10:04 LOG [Mail] not configured\nError: the queue is full", "Error: the queue is full"),
        ("/home/ada/.profile: line 4: rbenv: command not found\nfatal: bad revision", "fatal: bad revision"),
        (" ! [rejected] a -> a (fetch first)\nerror: failed to push some refs", "[rejected] a -> a (fetch first)"),
        ("Verbindung abgelehnt", "Verbindung abgelehnt"),
        (NOISE + "ld: library not loaded: libz\n" + NOISE[:900], "ld: library not loaded: libz"),
        ("", ""),
    ],
    ids=lambda text: text[:30],
)
def test_the_symptom_is_the_telling_line_without_its_volatile_parts(output, symptom):
    assert symptom_of(output) == symptom


def test_a_symptom_is_shown_by_another_occasion_but_not_by_a_look_alike():
    assert shows("fatal: bad object <id>", "x\nfatal: bad object fedcba9876543210")
    assert not shows("command not found: python", "zsh: command not found: python3")
    assert not shows("", "anything")


@given(st.text(max_size=300))
def test_any_output_has_a_symptom_of_one_line(output):
    assert "\n" not in symptom_of(output)


@pytest.mark.parametrize(
    ("command", "output", "failed"),
    [
        ("go test ./... | tail", "--- FAIL: TestA (0.00s)\nFAIL", True),
        ("pytest | tail -1", "2 failed, 30 passed in 1s", True),
        ("cargo build 2>&1 | head", "error[E0308]: mismatched types", True),
        ("cat -A a | head", "cat: illegal option -- A", True),
        ("make lint; echo done", "make: *** [lint] Error 1\ndone", True),
        ("bun test | tail", "Error: task 2 failed\n  at run (a.ts:1)\n 9 pass\n 0 fail", False),
        ("cat build.log | tail", "error: linker failed\nFAILED", False),
        ("go test ./... | grep -v ^ok", "", False),
        ("./check 'a|b'", "error: only a logged line", False),
    ],
)
def test_a_failure_is_seen_behind_a_pipe(command, output, failed):
    call = Call(id="a", tool=Tool.SHELL, command=command, output=output, exit_code=0)

    assert real_result(call) is (Result.FAILED if failed else Result.OK)


def test_the_output_decides_when_the_host_hid_the_exit_code():
    assert real_result(Call(id="a", tool=Tool.SHELL, command="pytest", output="1 failed")) is Result.FAILED


@pytest.mark.parametrize("command", ["rg -n 'a|b' src | head -5", "sed -n '1,9p' a && ls 2>/dev/null", "git diff"])
def test_a_line_that_only_reads_need_not_be_parsed(command):
    assert only_reads(command)


@pytest.mark.parametrize(
    "command",
    ["ls && npm ci", "cat > a", "sed -i s/a/b/ c", "find . -delete", 'echo "$(make)"', "ls | xargs rm", "make"],
)
def test_a_line_that_may_change_something_is(command):
    assert not only_reads(command)
