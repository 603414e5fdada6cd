"""Reads one word: its quotes, its escapes and the commands nested in it. An unclosed quote runs to the end."""

import re

from gates.shell.model import Command, Word

MAX_DEPTH = 12
"""Deeper nesting is read as plain text."""

_BREAKS = frozenset(" \t\r\n;&|<>()")
_PLAIN = re.compile(r"""[^ \t\r\n;&|<>()'"\\$`]+""")
_PLAIN_IN_QUOTES = re.compile(r'[^"\\$`]+')
_PARAMETER = re.compile(r"\$\{[^{}$`]*\}")
_UNTIL_BACKTICK = re.compile(r"(?:[^`\\]++|\\.)*+", re.DOTALL)
_UNTIL_QUOTE = re.compile(r"(?:[^'\\]++|\\.)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_BRACKET = re.compile(r"[()]")
_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class WordReader:
    """A position in a text. The grammar supplies `commands` and `another`, as words and commands hold each other."""

    def __init__(self, text: str, depth: int, powershell: bool) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.powershell = powershell
        self.escape = "`" if powershell else "\\"

    def commands(self, *, bracketed: bool = False) -> list[Command]:
        raise NotImplementedError

    def another(self, text: str) -> "WordReader":
        return type(self)(text, self.depth + 1, self.powershell)

    def word(self) -> Word:
        text, start = self.text, self.at
        parts: list[str] = []
        nested: list[Command] = []
        if text.startswith(("<(", ">("), start):
            parts.append(self._substitution(nested))
        while self.at < len(text):
            if plain := _PLAIN.match(text, self.at):
                parts.append(plain[0])
                self.at = plain.end()
            elif text[self.at] == "(" and parts and parts[-1].endswith(("=", "@", "/")):
                parts.append(self.brackets())  # an array, or a folder such as `app/(shop)`
            elif text[self.at] in _BREAKS:
                break
            else:
                parts.append(self._special(nested, first=not parts))
        return Word("".join(parts), text[start : self.at], start, tuple(nested))

    def brackets(self) -> str:
        """Everything up to the matching bracket, as text."""
        start, unclosed = self.at, 0
        self.at = len(self.text)
        for bracket in _BRACKET.finditer(self.text, start):
            unclosed += 1 if bracket[0] == "(" else -1
            if unclosed == 0:
                self.at = bracket.end()
                break
        return self.text[start : self.at]

    def quoted(self, nested: list[Command], closer: str = '"') -> str:
        """The inside of double quotes or, with no closer, of a heredoc."""
        parts = []
        while self.at < len(self.text):
            character = self.text[self.at]
            if plain := _PLAIN_IN_QUOTES.match(self.text, self.at):
                parts.append(self._take(len(plain[0])))
            elif character == closer:
                self.at += 1
                break
            elif character == self.escape:
                pair = self._take(2)
                parts.append("" if pair[1:] == "\n" else pair[1:] if pair[1:] in ('"', "$", "`", character) else pair)
            else:
                parts.append(self._expansion(nested))
        return "".join(parts)

    def _special(self, nested: list[Command], *, first: bool) -> str:
        character = self.text[self.at]
        if character == "'":
            start, end = self.at + 1, self.text.find("'", self.at + 1)
            self.at = len(self.text) if end < 0 else end + 1
            return self.text[start:] if end < 0 else self.text[start:end]
        if character == '"':
            self.at += 1
            return self.quoted(nested)
        if character == self.escape:
            return self._escaped(first=first)
        if self.text.startswith("$'", self.at):
            self.at += 2
            return _ESCAPE.sub(lambda escape: _C_ESCAPES.get(escape[1], escape[0]), self._until(_UNTIL_QUOTE))
        return self._expansion(nested)

    def _escaped(self, *, first: bool) -> str:
        pair = self._take(3 if self.text.startswith("\r\n", self.at + 1) else 2)
        if pair.endswith("\n"):
            return ""
        # Nobody escapes a letter in mid-word, so that is a Windows path.
        in_path = not first and not self.powershell and (pair[-1].isalnum() or pair[-1] in "._")
        return pair if in_path else pair[-1]

    def _expansion(self, nested: list[Command]) -> str:
        start = self.at
        if self.text.startswith("$((", start):
            return self.brackets()
        if self.text.startswith("$(", start):
            return self._substitution(nested)
        if self.text[start] == "`" and self.depth < MAX_DEPTH:
            self.at += 1
            inside = self._until(_UNTIL_BACKTICK).replace("\\`", "`")
            nested += self.another(inside).commands()
            return self.text[start : self.at]
        parameter = _PARAMETER.match(self.text, start)
        return self._take(len(parameter[0]) if parameter else 1)

    def _substitution(self, nested: list[Command]) -> str:
        if self.depth >= MAX_DEPTH:
            return self.brackets()
        start = self.at
        self.at += 2
        self.depth += 1
        nested += self.commands(bracketed=True)
        self.depth -= 1
        return self.text[start : self.at]

    def _until(self, inside: re.Pattern[str]) -> str:
        found = inside.match(self.text, self.at)
        text = self._take(len(found[0]) if found else 0)
        self._take(1)
        return text

    def _take(self, count: int) -> str:
        taken = self.text[self.at : self.at + count]
        self.at += len(taken)
        return taken
