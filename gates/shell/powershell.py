"""Splits PowerShell into simple commands. Expressions and keywords are no commands, but those in them are found.

A POSIX habit that PowerShell refuses, such as a heredoc or `CI=1 make`, is read as it was meant.
"""

import re

from gates.shell.model import ASSIGNMENT, Command, Redirect, Word

_DEEPEST = 32
"""Nothing is read from a bracket that is nested deeper."""

_BLANKS = re.compile(r"(?:[^\S\n]++|`\r?\n|<\#.*?(?:\#>|\Z)|\#[^\n]*+)*+", re.DOTALL)
_OPERATOR = re.compile(r"&&|\|\||[;|\n]")
_REDIRECT = re.compile(r"[1-6*]?>[>&]?|<<?-?")
_LEADS_A_STATEMENT = re.compile(r"(?i:return|throw)(?![\w.\\/-])")
_KEYWORD = re.compile(
    r"""(?: if|elseif|else|switch|for|foreach|while|do|until|try|catch|finally|trap|break|continue
          | function|filter|param|begin|process|end|class|enum|using )(?![\w.\\/-])""",
    re.VERBOSE | re.IGNORECASE,
)
_VARIABLE = re.compile(r"\$(?P<exported>(?i:env:))?(?P<name>\w++)[ \t]*+\+?=[ \t]*+")
_STARTS_AN_EXPRESSION = re.compile(
    r"""(?! ["'][^"'\n]{1,260}\.(?:exe|cmd|bat)["'][ ] )  # a program, whose `&` was forgotten
        (?: [$@'"(\[{!,+-] | (?:0x[0-9a-f]++|[0-9][0-9.]*+(?:[kmgt]b)?)(?![\w\\]) )""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_EXPRESSION = re.compile(
    r"""(?P<assigns> = | in(?=\s) ) | (?P<bracket> [@$]?\( | @?\{ ) | (?P<string> @?['"] )
      | \$\{[^}]*+\}? | \[[A-Za-z][^\]\n]{0,200}+\] | [$.-]?\w++ | .""",
    re.VERBOSE | re.DOTALL,
)
_IN_WORD = re.compile(
    r"""(?P<bracket> [@$]?\( | @?\{ ) | (?P<string> @['"](?=[ \t\r]*+\n) | ['"] ) | `(?P<escaped> [^\r\n] )
      | \$\{[^}]*+\}? | [^\s;|&(){}'"`$@]++ | [$@]""",
    re.VERBOSE,
)
_IN_STRING = re.compile(r"""`(?P<escaped>.)|(?P<bracket>\$\()|[^`$"\r\n]++|.""", re.DOTALL)
_VERBATIM = re.compile(r"((?:[^']++|'')*+)'?")
_HERE_STRING_OPENER = re.compile(r"[ \t\r]*+\n")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_ENDS = frozenset(("", ";", "|", "&", "\n", ")", "}"))


class PowerShellReader:
    """A position in a text. Each method reads on from there, and adds the commands that it meets to `found`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0
        self._keyword = ""
        self._heredocs: list[Redirect] = []

    def commands(self) -> list[Command]:
        found: list[Command] = []
        while self.at < len(self.text):  # past a bracket that nothing opened
            self._statements(found)
        return _linked(found)

    def _statements(self, found: list[Command], *, keyed: bool = False) -> None:
        """Up to the closing bracket. In a `keyed` block, a hash table or a `switch`, a first word is no program."""
        settled, operator, is_value = len(found), ";", False
        piped: Word | None = None
        while self._next() not in ("", ")", "}"):
            if separator := self._take(_OPERATOR):
                operator, is_value = separator[0].replace("\n", ";"), False
                if len(found) > settled:
                    found[-1].after, settled = operator, len(found)
                if separator[0] == "\n":
                    self._read_heredocs()
            elif self._take(_LEADS_A_STATEMENT):
                continue
            elif operator != "|" and (keyword := _KEYWORD.match(self.text, self.at)):
                self._keyword = keyword[0].lower()
                self._expression(found, keyword=self._keyword)
                self._keyword = ""
            elif variable := self._take(_VARIABLE):
                self._assignment(found, variable)
                is_value = True
            elif (keyed and operator == ";" and not is_value) or _STARTS_AN_EXPRESSION.match(self.text, self.at):
                piped = self._expression(found)
                is_value = self.text[self.at - 1] == "="
            else:
                self._command(found, piped if operator == "|" else None)
                piped = None
        self.at = min(self.at + 1, len(self.text))

    def _assignment(self, found: list[Command], variable: re.Match[str]) -> None:
        """`$env:NAME = ...` and `$name = 'text'` are kept as assignments. Of any other, only what it runs."""
        index, start = len(found), self.at
        string = self._expression(found) if _STARTS_AN_EXPRESSION.match(self.text, start) else None
        if string or variable["exported"]:
            command = self._new(variable.start(), self.at)
            value = string.text if string else self.text[start : command.end]
            command.assignments.append(Word(f"{variable['name']}={value}", command.text, command.start))
            found.insert(index, command)

    def _expression(self, found: list[Command], keyword: str = "") -> Word | None:
        """Up to its end, past an `=`, or past the block of a keyword. Returns the string, if it is just one."""
        string, parts = None, 0
        while self._next() not in _ENDS:
            start = self.at
            if redirect := self._redirect():
                found.append(self._new(start, self.at))
                found[-1].redirects.append(redirect)
            elif not (part := self._take(_IN_EXPRESSION)) or part["assigns"]:
                return None
            elif part["string"]:
                string = Word(self._string(found, part[0]), self.text[start : self.at], start)
            elif part["bracket"]:
                self._bracket(found, keyed=part[0] == "@{" or (keyword, part[0]) == ("switch", "{"))
                if keyword and part[0] == "{":
                    break
            parts += 1
        return string if parts == 1 else None

    def _command(self, found: list[Command], piped: Word | None) -> None:
        command, start = self._new(self.at, self.at), self.at
        self.at += self.text[start] == "&"  # the call operator
        if self._next() == "{":
            return
        while self._next() not in _ENDS:
            if redirect := self._redirect():
                command.redirects.append(redirect)
            elif (word := self._word()).raw:
                is_assignment = not command.words and ASSIGNMENT.match(word.raw)
                (command.assignments if is_assignment else command.words).append(word)
            else:
                self.at += 1  # a backtick that escapes nothing
            command.end = self.at
        if piped:  # A string in a pipe is PowerShell's heredoc.
            command.redirects.append(Redirect("<<", piped))
            command.redirects[-1].body = piped
        command.text = self.text[start : command.end]
        if command.text:
            found.append(command)

    def _redirect(self) -> Redirect | None:
        if not (operator := self._take(_REDIRECT)):
            return None
        self._next()
        redirect = Redirect(operator[0], self._word())
        if operator[0].startswith("<<"):
            self._heredocs.append(redirect)
        return redirect

    def _read_heredocs(self) -> None:
        for redirect in self._heredocs:
            self.at = redirect.read_body(self.text, self.at)
        self._heredocs.clear()

    def _word(self) -> Word:
        start = self.at
        parts: list[str] = []
        nested: list[Command] = []
        while not (parts and self.text.startswith("{", self.at)) and (part := self._take(_IN_WORD)):
            if part["string"]:
                parts.append(self._string(nested, part[0]))
            elif part["bracket"]:
                self._bracket(nested, keyed=part[0] == "@{")
                parts.append(self.text[part.start() : self.at])
            else:
                parts.append(part["escaped"] or part[0])
        return Word("".join(parts), self.text[start : self.at], start, tuple(_linked(nested)))

    def _string(self, found: list[Command], opener: str) -> str:
        """The text of a string or here-string whose opener has been read. An unclosed one runs to the end."""
        is_here = opener[0] == "@" and self._take(_HERE_STRING_OPENER)
        if opener[-1] == '"':
            return self._expandable(found, ('\n"@', '\r\n"@') if is_here else ('"',))
        if not is_here:
            verbatim = self._take(_VERBATIM)
            return verbatim[1].replace("''", "'") if verbatim else ""
        start, end = self.at, self.text.find("\n'@", self.at - 1)
        self.at = len(self.text) if end < 0 else end + 3
        return self.text[start:] if end < 0 else self.text[start:end].removesuffix("\r")

    def _expandable(self, found: list[Command], closers: tuple[str, ...]) -> str:
        parts = []
        while True:
            if closers == ('"',) and self.text.startswith('""', self.at):
                self.at += 1
            elif closer := next((each for each in closers if self.text.startswith(each, self.at)), ""):
                self.at += len(closer)
                break
            if not (part := self._take(_IN_STRING)):
                break
            if part["bracket"]:
                self._bracket(found)
            escaped = part["escaped"]
            parts.append(_ESCAPES.get(escaped, escaped) if escaped else self.text[part.start() : self.at])
        return "".join(parts)

    def _bracket(self, found: list[Command], *, keyed: bool = False) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            self.at = len(self.text)
        self._statements(found, keyed=keyed)
        self.depth -= 1

    def _new(self, start: int, end: int) -> Command:
        command = Command()
        command.powershell, command.text = True, self.text[start:end].rstrip()
        command.start, command.end = start, start + len(command.text)
        command.keyword, self._keyword = self._keyword, ""
        return command

    def _next(self) -> str:
        """The next character that is no blank or comment, which is left unread."""
        self._take(_BLANKS)
        return self.text[self.at : self.at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if taken := pattern.match(self.text, self.at):
            self.at = taken.end()
        return taken


def _linked(commands: list[Command]) -> list[Command]:
    """With an operator between every two, and none after the last."""
    before = ""
    for command in commands:
        command.before, command.after = before, command.after or ";"
        before = command.after
    if before == ";":
        commands[-1].after = ""
    return commands
