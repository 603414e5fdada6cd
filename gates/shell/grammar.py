"""Splits a text into simple commands. Loops, conditions and subshells are flattened, as no rule needs their shape."""

import re

from gates.shell.model import Command, Redirect, Word
from gates.shell.words import MAX_DEPTH, WordReader

ASSIGNMENT = re.compile(r"(?i:\$env:)?([A-Za-z_]\w*)\+?=")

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
        # In `a; done | b` the pipe wins; in `a && <new line> b` and PowerShell's `a; & b` the first operator does.
        if self.done and (ended or (self.just_closed and operator)):
            self.done[-1].after = operator
        self.current, self.just_closed = None, False

    def close_group(self) -> None:
        self.close()
        self.just_closed = True


class Grammar(WordReader):
    def __init__(self, text: str, depth: int, powershell: bool) -> None:
        super().__init__(text, depth, powershell)
        self._heredocs: list[Redirect] = []

    def commands(self, *, bracketed: bool = False) -> list[Command]:
        """Read to the end of the text, or to the bracket that closes a substitution."""
        sequence, subshells = _Sequence(self.text), 0
        while (token := _TOKEN.match(self.text, self.at)) and (token.lastgroup or token.end() < len(self.text)):
            kind, self.at = token.lastgroup, token.end()
            if kind is None:
                self._add_word(sequence, self.word())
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
                self.brackets()  # arithmetic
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
            elif len(command.words) == 2 and command.words[1].raw == "=" and command.words[0].raw.startswith("$"):
                self._assign_in_powershell(command, word)
            else:
                command.words.append(word)

    def _assign_in_powershell(self, command: Command, value: Word) -> None:
        """`$env:NAME = value` sets a variable; in `$name = program ...` the program is what matters."""
        name = command.words[0]
        command.words.clear()
        if name.raw.lower().startswith("$env:"):
            raw = self.text[name.start : value.end]
            command.assignments.append(Word(f"{name.text}={value.text}", raw, name.start, value.commands))
        else:
            command.words.append(value)

    def _add_redirect(self, sequence: _Sequence, operator: str, start: int) -> None:
        blanks = _BLANKS.match(self.text, self.at)
        self.at = blanks.end() if blanks else self.at
        redirect = Redirect(operator, self.word())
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
                redirect.body = self._heredoc(redirect.target)
            self._heredocs.clear()
        elif operator.startswith(";;") and (pattern := _CASE_PATTERN.match(self.text, self.at)):
            self.at = pattern.end()

    def _heredoc(self, delimiter: Word) -> Word:
        start = end = self.at
        while self.at < len(self.text):
            line_end = self.text.find("\n", self.at) + 1 or len(self.text)
            line, self.at = self.text[self.at : line_end], line_end
            if line.strip() == delimiter.text:
                break
            end = line_end
        body = self.text[start:end]
        nested: list[Command] = []
        if delimiter.raw == delimiter.text and self.depth < MAX_DEPTH:
            self.another(body).quoted(nested, closer="")
        return Word(body, body, start, tuple(nested))


def _in_test(command: Command | None) -> bool:
    """Between `[[` and `]]`, operators are words."""
    return bool(command and command.words and command.words[0].raw == "[[" and command.words[-1].raw != "]]")
