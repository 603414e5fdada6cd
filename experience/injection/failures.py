"""The part of a command's output in which to look for a known symptom."""

from gates.output.symptom import excerpt
from recall.text.tokens import words

_TROUBLE = (
    *("err", "fail", "fatal", "exception", "not ", "n't ", "no ", "unable", "denied", "refused", "invalid", "illegal"),
    *("unknown", "unrecogni", "unsupported", "missing", "panic", "错误", "失败", "找不到", "未找到"),
)
_BURIED = ("rror", "RROR", "atal", "not found")
"""Each costs a pass over a huge output, so the middle of one is searched for only these."""
_LONG_OUTPUT = 10_000
_MOST_LINES = 120
_LAST_LINES = 12
_LONGEST_LINE = 600
_SHELLS = ("sh", "bash", "zsh", "dash", "fish", "(eval)")
_SHOWS_FILES = ("cat", "head", "tail", "grep", "egrep", "rg", "sed", "awk", "nl", "diff", "less", "bat")
_NO_DIGITS = str.maketrans("", "", "0123456789")


def at_the_ends(output: str, failed: bool | None) -> str:
    """The lines worth reading, or "" if nothing says that the command went wrong."""
    ends = excerpt(output)
    if not failed and not _sounds_wrong(ends):
        return ""
    lines = _distinct(ends.split("\n"))
    if len(lines) > _MOST_LINES:
        lines = [line for line in lines if _sounds_wrong(line)][-_MOST_LINES:] + lines[-_LAST_LINES:]
    return "\n".join(lines)


def buried(output: str) -> str:
    """The errors in the middle of an output so long that `at_the_ends` has left it out."""
    if len(output) < _LONG_OUTPUT:
        return ""
    return "\n".join(_distinct([excerpt(line) for line in _marked_lines(output)]))


def _sounds_wrong(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _TROUBLE)


def _distinct(lines: list[str]) -> list[str]:
    """Without the lines that repeat another but for its numbers, as progress reports do."""
    return list({line.translate(_NO_DIGITS): line for line in lines if line.strip()}.values())


def _marked_lines(output: str) -> list[str]:
    lines = []
    for mark in _BURIED:
        at = output.find(mark)
        for _ in range(_MOST_LINES):
            if at < 0:
                break
            before, after = output[max(at - _LONGEST_LINE, 0) : at], output[at : at + _LONGEST_LINE].partition("\n")[0]
            lines.append(before.rpartition("\n")[2] + after)
            at = output.find(mark, at + len(after))
    return lines


def own_trouble(command: str, trouble: str, failed: bool | None) -> str:
    """Without what the command merely displayed: `cat build.log` has not failed because the log tells of a failure."""
    lines = [line for line in trouble.split("\n") if line.strip() not in command]
    if failed and set(words(command)).isdisjoint(_SHOWS_FILES):
        return "\n".join(lines)
    from gates.shell import invocations
    from gates.shell.roles import Role, role_of

    runs = invocations(command)
    if not runs or any(role_of(run) not in (Role.PLUMBING, Role.ASK, Role.LOOK) for run in runs):
        return "\n".join(lines)
    programs = {run.program for run in runs}
    typed = programs.union(*(run.command.argv for run in runs))
    return "\n".join(line for line in lines if _is_complaint(line, programs, typed, failed))


def _is_complaint(line: str, programs: set[str], typed: set[str], failed: bool | None) -> bool:
    """A program of the command speaks, or the shell does about a word of it."""
    parts = [part.strip() for part in line.split(":")]
    speaker = parts[0].rpartition("/")[2]
    if speaker in _SHELLS:
        return bool(failed) or not typed.isdisjoint(parts[1:])
    return speaker in programs or (speaker == "fatal" and "git" in programs and failed is not False)
