"""What really became of a call. A pipe or the host may hide its exit code, and then only its output can tell.

Nearly every call passes through here, so each test gives up early, on a plain search for a word.
"""

from gates.output.causes import PASSING, UNFORMATTED, cause_of
from gates.output.symptom import LONGEST, excerpt, is_decisive
from gates.patterns import any_of, holds_any
from gates.shell.runs import runs_of
from gates.trace import Call, Result, Tool

_RED = any_of(
    r"--- FAIL|FAIL(?:ED)?\b|npm (?:ERR!|error) |g?make(?:\[\d\])?: \*\*\*|\W?ELIFECYCLE|\W?ERR_[A-Z]|\[ERROR\] ",
    r"(?:BUILD|Build|\*\* \w+) FAIL|test result: FAILED|error: .*exited with code|\[\S+\] ERROR task failed",
)
"""How a runner's own verdict starts."""
_RED_COUNT = any_of(
    r"(?:^ {0,8}|[,:=|(] {1,8}|Found |Files  |Tests  )[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b(?! [a-hj-z])",
    r"\b(?:Failures|Failed|Errors): +[1-9]",
)
_ANY_COUNT = any_of(r" (?:(?<=\d )(?:fail|error)|(?<=[sd]: ) *[1-9])")
"""Looser than the one above, and many times quicker, as it starts with a literal."""
_ALARM = any_of(
    r" {0,2}(?:error|fatal)(?:\[\w+\])?: | ?(?:panic|Error|ERROR|FATAL)(?:\[\w+\])?: ",
    r" ?(?:[\w.]+(?:Error|Exception)(?: \[\w+\])?: |\*\* \()",
    r" ?(?:\S+(?::| -) (?:fatal )?error\b|\S+\.go:\d+:\d+: )",
    r'\{"level":"fatal"',
)
"""How an error starts that a green run may have logged on its way."""
_GREEN = any_of(r"\b0 (?:fail|errors)|\b\d+ pass|^ok\b|^PASS|^OK\b|(?i:\bsuccess|\bsucceeded)|\bFinished\b")
_ALARMING_WORDS = ("fail", "err", "fatal", "exception", "**", ".go:")
_COMPLAINT = any_of(r"^(?:/[\w/]{1,20}/)?(\(eval\)|[\w.+-]{2,20})(?::\d+)?: .{1,300}")
_SHELLS = frozenset({"(eval)", "sh", "bash", "zsh", "dash", "fish"})

_VIEWER = (
    r"cat|head|tail|sed|awk|nl|less|[ef]?grep|rg|find|ls|jq|echo|diff"
    r"|git (?:-C \S+ )?(?:log|diff|show|grep|blame)"
)
_REPORTER = r"for|journalctl|gh (?:run|pr|issue|api)|\S+ (?:compose )?logs"
_SHOWS_FIRST = any_of(rf"(?:cd [^&;\n]{{1,300}}(?:&&|;|\n)\s*)?(?:{_VIEWER}|{_REPORTER})\b")
_HARMLESS = any_of(r"'[^']*'", r'"[^"$`]*"', r"2>&1|2>/dev/null")
_NOT_ONLY_READING = any_of(
    rf"(?:\A|[;&|\n])(?![;&|\n])\s*+(?!(?:{_VIEWER}|wc|sort|pwd|printf|git status)\b)",
    r">|`|\$\(| -[a-zE]{0,2}i\b| --in-place| -delete| -exec",
)


def hides_failure(command: str, output: str) -> bool:
    """Whether a command that the host called ok failed behind a pipe, a `;` or an `||`."""
    return ("|" in command or ";" in command or "\n" in command) and reports_failure(command, output)


def reports_failure(command: str, output: str) -> bool:
    """Whether the output itself says that the command failed."""
    if _complains(command, output[:300]) or (output[300:301] and _complains(command, _last_lines(output, 300))):
        return True
    if only_shows(command):
        return False
    text = output if len(output) < 4000 else f"{output[:1000]}\n{_last_lines(output, 3000)}"
    if holds_any(text.lower(), _ALARMING_WORDS):
        text = excerpt(text)
        lines = text.split("\n")
        if any(map(_RED().match, lines)) or (_ANY_COUNT().search(text) and _RED_COUNT().search(text)):
            return True
        if alarm := next(filter(_ALARM().match, lines), ""):
            return not _GREEN().search(text, text.index(alarm))
    return _starts_or_ends_badly(text.strip())


def sounds_green(output: str) -> bool:
    """Whether a runner says, near the end of its output, that things passed."""
    return bool(_GREEN().search(output[-1000:]))


def only_shows(command: str) -> bool:
    """Whether the command starts by printing somebody else's text, so that errors in that text are not its own."""
    return bool(_SHOWS_FIRST().match(command))


def only_reads(command: str) -> bool:
    """Whether the whole line plainly just looks at files. That spares parsing most lines; False says nothing."""
    return only_shows(command) and len(command) < 2000 and not _NOT_ONLY_READING().search(_HARMLESS().sub("", command))


def _last_lines(output: str, size: int) -> str:
    return output[-size:].partition("\n")[2]


def _complains(command: str, text: str) -> bool:
    """The shell, or a program that the command names, says `name: what went wrong`."""
    for line in _COMPLAINT().finditer(text) if ": " in text else ():
        speaker = line[1]
        if speaker in _SHELLS or (f"{speaker} " in command and "." not in speaker):
            cause = cause_of(line[0])
            if cause is not None and not cause.in_code and cause not in PASSING:
                return True
    return False


def _starts_or_ends_badly(text: str) -> bool:
    first, last = text[: 2 * LONGEST].partition("\n")[0].lower(), text[-LONGEST:].rpartition("\n")[2].lower()
    if "diff in" in first or "format" in last or "code style" in last:
        return UNFORMATTED in (cause_of(first), cause_of(last))
    return len(text) < 1000 and is_decisive(first) and not _GREEN().search(text)


def real_result(call: Call) -> Result:
    """A pipe hides the exit code and some hosts record none; then the output is believed when it reports a failure."""
    if call.tool is not Tool.SHELL or call.result is not Result.OK or not call.output:
        return call.result
    if call.exit_code is None:
        failed = reports_failure(call.command, call.output)
    else:
        failed = hides_failure(call.command, call.output) and _loses_an_exit_code(call)
    return Result.FAILED if failed else Result.OK


def _loses_an_exit_code(call: Call) -> bool:
    """The quick test also takes a `;` or `|` within quotes for the shell's."""
    return any(run.invocation.command.after in ("|", ";", "||") for run in runs_of(call))
