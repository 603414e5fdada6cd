"""The difference between the command that failed and the one that passed, whatever it is."""

from typing import NamedTuple

from gates.runs import Run, called, mentions
from gates.trace import Call

_COSMETIC = frozenset(
    """-v -vv -vvv --verbose -q -qq --quiet --silent -s -x -ra --tb --color --no-color --colors --nocapture --no-header
    --reporter --stacktrace --info --debug --trace --no-pager --progress -count --maxfail --bail --durations --""".split()
)
"""These change what is printed, not what happens, unless the symptom says otherwise."""


class Change(NamedTuple):
    """`kind` is escalation, variable, wrapper, command, folder, quoting, flag or words. Either side may be empty."""

    kind: str
    old: str = ""
    new: str = ""

    @property
    def name(self) -> str:
        word = self.new or self.old
        return word.partition("=")[0] if self.kind in ("variable", "flag") else word


def changes_between(failed: Run, failure: Call, passed: Run, success: Call) -> list[Change]:
    """Every difference that could matter, those that explain a fix best coming first."""
    changes = []
    if success.escalation and not failure.escalation:
        changes.append(Change("escalation", new=success.escalation))
    old_at, new_at = _program_places(failed, passed)
    changes += _launch_changes(failed, old_at, passed, new_at)
    changes += _variable_changes(failed.variables, passed.variables)
    old_folder, new_folder = failed.folder(failure), passed.folder(success)
    if old_folder != new_folder and (old_folder or passed.moves) and (new_folder or failed.moves):
        changes.append(Change("folder", old_folder, new_folder or "."))
    return changes + _argument_changes(failed, old_at + 1, passed, new_at + 1, failure.output[:4000])


def _program_places(failed: Run, passed: Run) -> tuple[int, int]:
    """Where the program stands in each. A wrapper that the parser does not know is whatever comes before it."""
    old_at, new_at = failed.program_at, passed.program_at
    if failed.family != passed.family and failed.program != passed.program:
        if failed.texts[old_at] in passed.texts[new_at:]:
            new_at = passed.texts.index(failed.texts[old_at], new_at)
        elif passed.texts[new_at] in failed.texts[old_at:]:
            old_at = failed.texts.index(passed.texts[new_at], old_at)
    return old_at, new_at


def _launch_changes(failed: Run, old_at: int, passed: Run, new_at: int) -> list[Change]:
    changes = []
    old, new = failed.texts[old_at], passed.texts[new_at]
    by_parser = (old_at, new_at) == (failed.program_at, passed.program_at)
    if by_parser and failed.family != passed.family and (" " in failed.family or " " in passed.family):
        changes.append(Change("command", called(failed), called(passed)))
    elif old != new:
        changes.append(Change("command", old, new))
    before, after = [failed.shell, *failed.texts[:old_at]], [passed.shell, *passed.texts[:new_at]]
    if len(before) > 1 and before[1:] == after[-len(before) + 1 :]:
        before, after = before[:1], after[: -len(before) + 1]  # the old wrapper has been wrapped in turn
    old, new = " ".join(before).strip(), " ".join(after).strip()
    return [*changes, Change("wrapper", old, new)] if old != new else changes


def _variable_changes(old: dict[str, str], new: dict[str, str]) -> list[Change]:
    def setting(variables: dict[str, str], name: str) -> str:
        return f"{name}={variables[name]}" if name in variables else ""

    names = [name for name in new | old if old.get(name) != new.get(name)]
    return [Change("variable", setting(old, name), setting(new, name)) for name in names]


def _argument_changes(failed: Run, old_at: int, passed: Run, new_at: int, output: str) -> list[Change]:
    old = {word.text: word.raw for word in failed.words[old_at:]}
    new = {word.text: word.raw for word in passed.words[new_at:]}
    changes = [Change("quoting", old[text], raw) for text, raw in new.items() if old.get(text, raw) != raw]
    named = {*called(failed).split(), *called(passed).split()} if failed.family != passed.family else set()
    gone = _parts([text for text in old if text not in new], failed.texts[old_at:], named)
    come = _parts([text for text in new if text not in old], passed.texts[new_at:], named)
    flags = [Change("flag", new=part) for part in come if _is_flag(part)]
    flags += [Change("flag", old=part) for part in gone if _is_flag(part)]
    changes += [flag for flag in flags if flag.name not in _COSMETIC or (flag.old and mentions(output, flag.name))]
    gone, come = ([part for part in parts if not _is_flag(part)] for parts in (gone, come))
    if gone or come:
        changes.append(Change("words", " ".join(gone), " ".join(come)))
    return changes


def _is_flag(part: str) -> bool:
    return part.startswith(("-", "+")) and len(part) > 1


def _parts(differing: list[str], words: tuple[str, ...], named: set[str]) -> list[str]:
    """The words that differ, with each value joined to the flag before it, as in `--port=3001`."""
    parts: list[str] = []
    for text in differing:
        at = words.index(text)
        flag = words[at - 1] if at else ""
        if text in named:
            continue
        if _is_flag(flag) and "=" not in flag and not _is_flag(text) and _takes(flag, text, flag in differing):
            parts = [part for part in parts if part != flag] + [f"{flag}={text}"]
        else:
            parts.append(text)
    return parts


def _takes(flag: str, value: str, is_new: bool) -> bool:
    """A guess, as we do not know every program's flags. Free text after an old flag is a script or a message."""
    if flag in _COSMETIC:
        return flag in ("--tb", "--reporter", "-count", "--maxfail") or (flag == "-x" and value.isalpha())
    if "\\" in value or "*" in value:
        return False
    return is_new or (len(value) < 60 and " " not in value and "/" not in value)
