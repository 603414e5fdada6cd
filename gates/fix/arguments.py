"""Sorts the arguments of a program that we may never have heard of into flags, their values and operands."""

import re

from gates.shell import Word
from gates.shell.roles import Role
from gates.shell.runs import Run

MESSAGE_FLAGS = frozenset({"-m", "-am", "--message", "--body", "--title", "--description", "--notes"})
_TAKE_NO_VALUE = frozenset(
    {"--", "-v", "-vv", "-q", "-s", "-x", "-y", "--verbose", "--quiet", "--silent", "--force", "--oneline"}
)
_TAKE_A_SCRIPT = frozenset({"-e", "--eval", "--regexp", "--expression", "--jq", "--query", "--command"})
_NOT_A_NAME = r"[\s*\\|()]|/.*\.\w+$|^\.{0,2}/|::|://|:\d+/"
"""A pattern, a script, a file's path or an address: far more often an operand than the value of a flag."""


def is_flag(text: str) -> bool:
    return text.startswith(("-", "+")) and len(text) > 1


def flag_name(text: str) -> str:
    """Of `--port=3001`, `--port 3001` or `PORT=3001`."""
    return text.partition("=")[0].partition(" ")[0]


class Arguments:
    """Those of one command's words that another command does not have, as typed. Words in `seen` are passed over."""

    def __init__(self, run: Run, words: tuple[Word, ...], others: tuple[Word, ...], seen: set[str]) -> None:
        self.flags: list[str] = []
        self.operands: list[str] = []
        self.message = ""
        self._run = run
        self._guessed: list[tuple[str, str]] = []
        shared = {word.text for word in others}
        for before, word in zip((None, *words), words, strict=False):
            if word.text not in shared and word.raw not in seen:
                flag = before.text if before and is_flag(before.text) and "=" not in before.text else ""
                self._sort(word, flag, flag_is_new=flag not in shared)

    def take_back_an_operand(self) -> None:
        """The other command lost an operand, so a word after a new flag is more likely its successor than a value."""
        if self._guessed:
            flag, value = self._guessed.pop()
            self.flags[self.flags.index(f"{flag} {value}")] = flag
            self.operands.append(value)

    def _sort(self, word: Word, flag: str, *, flag_is_new: bool) -> None:
        is_known_value = f"{flag}={word.text}" in self._run.invocation.flags
        if flag in MESSAGE_FLAGS and " " in word.text and self._run.role is not Role.CHECK:
            self.message = self.message or word.text
        elif is_flag(word.text) and " " not in word.text.partition("=")[0]:
            self.flags.append(word.raw)
        elif flag and self._is_value(word.text, flag, is_known_value, flag_is_new):
            self.flags = [*(each for each in self.flags if each != flag), f"{flag} {word.raw}"]
            if flag_is_new and word.text and not is_known_value:
                self._guessed.append((flag, word.raw))
        else:
            self.operands.append(word.raw)

    def _is_value(self, text: str, flag: str, is_known_value: bool, flag_is_new: bool) -> bool:
        if not text:
            return True  # the empty suffix of BSD's `sed -i ''`
        if flag in _TAKE_NO_VALUE or flag in _TAKE_A_SCRIPT or self._run.role in (Role.SCRIPT, Role.EDIT):
            return False
        if is_known_value or self._run.reads_files:
            return is_known_value
        if "://" in text and not flag.startswith("--") and len(flag) > 2:
            return False  # a cluster of switches, and then the address
        is_setting = re.match(r"[\w.]+=", text) is not None
        return flag_is_new or is_setting or (len(text) < 60 and not re.search(_NOT_A_NAME, text))
