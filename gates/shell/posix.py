"""Splits a POSIX shell's text into simple commands. An unclosed quote runs to the end.

Loops, conditions and subshells are flattened, as no rule needs their shape.
"""

import re

from gates.shell.model import ASSIGNMENT, MAX_DEPTH, Command, Redirect, Word

_BLANKS = re.compile(r"(?:[ \t\r]++|\\\r?\n)*+")
_TOKEN = re.compile(
    _BLANKS.pattern
    + r"""(?:
      (?P<comment>  \#[^\n]* )
    | (?P<redirect> &>>? | [0-9]?(?: <<< | <<-? | >> | [<>]& | >\| | <> | [<>](?!\() ) )
    | (?P<operator> && | \|\| | \|& | ;;&? | [;&|\n] )
    | (?P<bracket>  \(\) | \(\( (?! [^()]{0,400}+ \) (?!\)) ) | [()] )  # `((a) && b)` is no arithmetic
    | (?P<plain>    [^ \t\r\n;&|<>()'"\\$`]++ (?![('"\\$`]) )
    )?""",
    re.VERBOSE,
)
_CASE_PATTERN = re.compile(r"\s{0,200}+(?!esac\b)[^)\n;]{1,200}+\)")
_OPERATORS = {"\n": ";", ";;": ";", ";;&": ";", "|&": "|"}
_OPENERS = frozenset(("if", "then", "elif", "else", "while", "until", "do", "!", "{"))
_CLOSERS = frozenset(("fi", "done", "esac", "}"))
_HEADERS = frozenset(("for", "select", "case", "function"))

_BREAKS = frozenset(" \t\r\n;&|<>()")
_PLAIN = re.compile(r"""[^ \t\r\n;&|<>()'"\\$`]+""")
_PLAIN_IN_QUOTES = re.compile(r'[^"\\$`]+')
_PARAMETER = re.compile(r"\$\{[^{}$`]*\}")
_UNTIL_BACKTICK = re.compile(r"(?:[^`\\]++|\\.)*+", re.DOTALL)
_UNTIL_QUOTE = re.compile(r"(?:[^'\\]++|\\.)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_BRACKET = re.compile(r"[()]")
_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class _Sequence:
    """The commands of one nesting level, as they are being read."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.done: list[Command] = []
        self.current: Command | None = None
        self.keyword = ""
        self.just_closed = False

    def extend(self, start: int, end: int) -> Command:
        if self.current is None:
            self.current = Command()
            self.current.start, self.current.keyword = start, self.keyword
            self.current.before = self.done[-1].after if self.done else ""
            self.keyword = ""
        self.current.end = end
        return self.current

    def close(self, operator: str = "") -> None:
        ended = self.current
        if ended:
            ended.text = self.text[ended.start : ended.end]
            self.done.append(ended)
        # In `a; done | b` the pipe wins; in `a && <new line> b` the first operator does.
        if self.done and (ended or (self.just_closed and operator)):
            self.done[-1].after = operator
        self.current, self.just_closed = None, False

    def close_group(self) -> None:
        self.close()
        self.just_closed = True


class PosixReader:
    """A position in a text, from which commands are read, then their words, then the commands in those."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self._heredocs: list[Redirect] = []

    def commands(self, *, bracketed: bool = False) -> list[Command]:
        """Read to the end of the text, or to the bracket that closes a substitution."""
        sequence, subshells = _Sequence(self.text), 0
        while (token := _TOKEN.match(self.text, self.at)) and (token.lastgroup or token.end() < len(self.text)):
            kind, self.at = token.lastgroup, token.end()
            if kind is None:
                self._add_word(sequence, self._word())
            elif kind == "plain":
                self._add_word(sequence, Word(token[kind], token[kind], token.start(kind)))
            elif kind == "comment":
                continue
            elif _in_test(sequence.current) and token[kind] not in ("\n", ";"):
                self._add_word(sequence, Word(token[kind], token[kind], token.start(kind)))
            elif kind == "redirect":
                self._add_redirect(sequence, token[kind], token.start(kind))
            elif kind == "operator":
                self._add_operator(sequence, token[kind])
            elif token[kind] == "((":
                self.at -= 2
                self._brackets()  # arithmetic
            elif token[kind] == "()":
                sequence.current = None  # the name of a function being defined
            elif token[kind] == "(":
                sequence.close()
                subshells += 1
            elif subshells or not bracketed:
                sequence.close_group()
                subshells = max(0, subshells - 1)
            else:
                break
        else:
            self.at = len(self.text)
        sequence.close()
        if sequence.done and sequence.done[-1].after == ";":
            sequence.done[-1].after = ""
        return sequence.done

    def _add_word(self, sequence: _Sequence, word: Word) -> None:
        current = sequence.current
        if current and current.header and word.raw in ("do", "{"):
            sequence.close()
            current = None
        if current is None and word.raw in _OPENERS:
            sequence.keyword = word.raw
        elif current is None and word.raw in _CLOSERS:
            sequence.close_group()
        elif word.raw:
            command = sequence.extend(word.start, word.end)
            if command.header or (current is None and word.raw in _HEADERS):
                command.header.append(word)
                if word.raw == "in" and command.header[0].raw == "case":
                    self._add_operator(sequence, ";;")
            elif not command.words and ASSIGNMENT.match(word.raw):
                command.assignments.append(word)
            else:
                command.words.append(word)

    def _add_redirect(self, sequence: _Sequence, operator: str, start: int) -> None:
        blanks = _BLANKS.match(self.text, self.at)
        self.at = blanks.end() if blanks else self.at
        redirect = Redirect(operator, self._word())
        if operator.lstrip("0123456789") in ("<<", "<<-"):
            self._heredocs.append(redirect)
        if sequence.current is None and sequence.just_closed and sequence.done:
            sequence.done[-1].redirects.append(redirect)
        else:
            sequence.extend(start, self.at).redirects.append(redirect)

    def _add_operator(self, sequence: _Sequence, operator: str) -> None:
        sequence.close(_OPERATORS.get(operator, operator))
        if operator == "\n":
            for redirect in self._heredocs:
                self._read_heredoc(redirect)
            self._heredocs.clear()
        elif operator.startswith(";;") and (pattern := _CASE_PATTERN.match(self.text, self.at)):
            self.at = pattern.end()

    def _read_heredoc(self, redirect: Redirect) -> None:
        self.at = redirect.read_body(self.text, self.at)
        if redirect.body and redirect.target.raw == redirect.target.text and self.depth < MAX_DEPTH:
            nested: list[Command] = []
            PosixReader(redirect.body.text, self.depth + 1)._quoted(nested, closer="")
            redirect.body.commands = tuple(nested)

    def _word(self) -> Word:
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
                parts.append(self._brackets())  # an array, or a folder such as `app/(shop)`
            elif text[self.at] in _BREAKS:
                break
            else:
                parts.append(self._special(nested, first=not parts))
        return Word("".join(parts), text[start : self.at], start, tuple(nested))

    def _brackets(self) -> str:
        """Everything up to the matching bracket, as text."""
        start, unclosed = self.at, 0
        self.at = len(self.text)
        for bracket in _BRACKET.finditer(self.text, start):
            unclosed += 1 if bracket[0] == "(" else -1
            if unclosed == 0:
                self.at = bracket.end()
                break
        return self.text[start : self.at]

    def _quoted(self, nested: list[Command], closer: str = '"') -> str:
        """The inside of double quotes or, with no closer, of a heredoc."""
        parts = []
        while self.at < len(self.text):
            character = self.text[self.at]
            if plain := _PLAIN_IN_QUOTES.match(self.text, self.at):
                parts.append(self._take(len(plain[0])))
            elif character == closer:
                self.at += 1
                break
            elif character == "\\":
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
            return self._quoted(nested)
        if character == "\\":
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
        in_path = not first and (pair[-1].isalnum() or pair[-1] in "._")
        return pair if in_path else pair[-1]

    def _expansion(self, nested: list[Command]) -> str:
        start = self.at
        if self.text.startswith("$((", start):
            return self._brackets()
        if self.text.startswith("$(", start):
            return self._substitution(nested)
        if self.text[start] == "`" and self.depth < MAX_DEPTH:
            self.at += 1
            inside = self._until(_UNTIL_BACKTICK).replace("\\`", "`")
            nested += PosixReader(inside, self.depth + 1).commands()
            return self.text[start : self.at]
        parameter = _PARAMETER.match(self.text, start)
        return self._take(len(parameter[0]) if parameter else 1)

    def _substitution(self, nested: list[Command]) -> str:
        if self.depth >= MAX_DEPTH:
            return self._brackets()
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


def _in_test(command: Command | None) -> bool:
    """Between `[[` and `]]`, operators are words."""
    return bool(command and command.words and command.words[0].raw == "[[" and command.words[-1].raw != "]]")
