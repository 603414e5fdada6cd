"""The difference between the command that failed and the one that passed, whatever it is."""

from enum import StrEnum
from typing import NamedTuple

from gates.fix.arguments import Arguments, flag_name, is_flag
from gates.shell import Word
from gates.shell.runs import Run, called


class DifferenceKind(StrEnum):
    """In the order in which they are likely to be the point of a fix."""

    ESCALATION = "escalation"
    COMMAND = "command"
    WRAPPER = "wrapper"
    VARIABLE = "variable"
    FOLDER = "folder"
    FLAG = "flag"
    QUOTING = "quoting"
    MESSAGE = "message"
    WORDS = "words"
    ORDER = "order"

    @property
    def is_of_the_arguments(self) -> bool:
        return self in ARGUMENTS

    @property
    def is_deliberate(self) -> bool:
        """Whether nobody changes it in passing, as they do an operand or a message."""
        return self not in ARGUMENTS or self is DifferenceKind.FLAG


SURROUNDINGS = frozenset({DifferenceKind.ESCALATION, DifferenceKind.WRAPPER, DifferenceKind.VARIABLE})
ARGUMENTS = frozenset(
    {DifferenceKind.FLAG, DifferenceKind.QUOTING, DifferenceKind.MESSAGE, DifferenceKind.WORDS, DifferenceKind.ORDER}
)


class Difference(NamedTuple):
    """Both sides are as they were typed, and either may be empty."""

    kind: DifferenceKind
    old: str = ""
    new: str = ""

    @property
    def name(self) -> str:
        text = self.new or self.old
        return flag_name(text) if self.kind in (DifferenceKind.VARIABLE, DifferenceKind.FLAG) else text


def changes_between(failed: Run, passed: Run) -> list[Difference]:
    """Every difference between two commands. Where they ran, and with what permission, is not compared here."""
    old_at, new_at = _program_places(failed, passed)
    return [
        *_program_changes(failed, old_at, passed, new_at),
        *_wrapper_changes([failed.shell, *failed.texts[:old_at]], [passed.shell, *passed.texts[:new_at]]),
        *_variable_changes(failed.variables, passed.variables),
        *_argument_changes(failed, old_at + 1, passed, new_at + 1),
    ]


def _program_places(failed: Run, passed: Run) -> tuple[int, int]:
    """Where the program stands in each. A wrapper that the parser does not know is whatever comes before it."""
    old_at, new_at = failed.program_at, passed.program_at
    if failed.family != passed.family and failed.program != passed.program:
        was_unwrapped = failed.texts[new_at - len(passed.texts) :] == passed.texts[new_at:]
        if failed.texts[old_at] in passed.texts[new_at:] and not was_unwrapped:
            new_at = passed.texts.index(failed.texts[old_at], new_at)
        elif passed.texts[new_at] in failed.texts[old_at:]:
            old_at = failed.texts.index(passed.texts[new_at], old_at)
    return old_at, new_at


def _program_changes(failed: Run, old_at: int, passed: Run, new_at: int) -> list[Difference]:
    old, new = failed.texts[old_at], passed.texts[new_at]
    if (old_at, new_at) != (failed.program_at, passed.program_at):
        return []
    if failed.family != passed.family or (old == new and _says_run(failed) != _says_run(passed)):
        return [Difference(DifferenceKind.COMMAND, called(failed), called(passed, in_full=True))]
    return [Difference(DifferenceKind.COMMAND, old, new)] if old != new else []


def _says_run(run: Run) -> bool:
    """`bun test` and `bun run test` are one family, but not one command."""
    return "run" in run.texts[run.program_at + 1 : run.program_at + 2]


def _wrapper_changes(before: list[str], after: list[str]) -> list[Difference]:
    kept = len(before) - 1
    if kept and before[1:] == after[1:][-kept:]:
        before, after = before[:1], after[:-kept]  # the old wrapper has been wrapped in turn
    if kept and before[0] == after[0] and before[1:2] != after[1:2] and before[2:] == after[2:] != []:
        return [Difference(DifferenceKind.COMMAND, before[1], after[1])]  # as `python3 -m` for `python -m`
    old, new = (" ".join(word for word in words if not word.startswith("-")) for words in (before, after))
    if old == new and before[0] == after[0]:
        return _flag_changes([word for word in before if is_flag(word)], [word for word in after if is_flag(word)])
    return [Difference(DifferenceKind.WRAPPER, " ".join(before).strip(), " ".join(after).strip())]


def _variable_changes(old: dict[str, str], new: dict[str, str]) -> list[Difference]:
    def setting(variables: dict[str, str], name: str) -> str:
        return f"{name}={variables[name]}" if name in variables else ""

    names = [name for name in new | old if old.get(name) != new.get(name)]
    return [Difference(DifferenceKind.VARIABLE, setting(old, name), setting(new, name)) for name in names]


def _argument_changes(failed: Run, old_at: int, passed: Run, new_at: int) -> list[Difference]:
    old_words, new_words = failed.words[old_at:], passed.words[new_at:]
    respelled = _respelled(old_words, new_words)
    seen = {text for change in respelled for text in (change.old, change.new)}
    if called(failed) != called(passed):
        seen.update(called(failed).split(), called(passed).split())
    old, new = Arguments(failed, old_words, new_words, seen), Arguments(passed, new_words, old_words, seen)
    if old.operands and not new.operands:
        new.take_back_an_operand()
    changes = respelled + _flag_changes(old.flags, new.flags)
    if old.message and new.message:
        changes.append(Difference(DifferenceKind.MESSAGE, old.message, new.message))
    if old.operands or new.operands:
        changes.append(Difference(DifferenceKind.WORDS, " ".join(old.operands), " ".join(new.operands)))
    reordered = failed.texts[old_at:] != passed.texts[new_at:] and not changes and not seen
    return [Difference(DifferenceKind.ORDER)] if reordered else changes


def _respelled(old: tuple[Word, ...], new: tuple[Word, ...]) -> list[Difference]:
    """The same word, quoted in another way."""
    kept, by_text = {word.raw for word in new}, {word.text: word.raw for word in new}
    requoted = [word for word in old if word.raw not in kept and word.text in by_text]
    return [Difference(DifferenceKind.QUOTING, word.raw, by_text[word.text]) for word in requoted]


def _flag_changes(old: list[str], new: list[str]) -> list[Difference]:
    gone = {flag_name(flag): flag for flag in old if flag not in new}
    changes = [Difference(DifferenceKind.FLAG, gone.pop(flag_name(flag), ""), flag) for flag in new if flag not in old]
    return changes + [Difference(DifferenceKind.FLAG, old=flag) for flag in gone.values()]
