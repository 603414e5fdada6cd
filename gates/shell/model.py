"""The parts of a command line. Plain classes, because importing attrs would double a hook's start-up."""

import re

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)\+?=")
MAX_DEPTH = 12
"""Substitutions and scripts that are nested deeper are read as plain text."""


class Word:
    """`text` is what the program receives, with variables and substitutions left unexpanded; `raw` is as typed."""

    __slots__ = ("commands", "end", "raw", "start", "text")

    def __init__(self, text: str, raw: str, start: int = 0, commands: "tuple[Command, ...]" = ()) -> None:
        self.text = text
        self.raw = raw
        self.start = start
        self.end = start + len(raw)
        self.commands = commands

    def __repr__(self) -> str:
        return f"Word({self.raw!r})"


class Redirect:
    """Such as `2>` and `/dev/null`. A heredoc's target is its delimiter, and its text is the `body`."""

    __slots__ = ("body", "operator", "target")

    def __init__(self, operator: str, target: Word) -> None:
        self.operator = operator
        self.target = target
        self.body: Word | None = None

    def read_body(self, text: str, start: int) -> int:
        """Take the lines from `start` to the delimiter as the body. Returns where the text goes on."""
        at = end = start
        while at < len(text):
            line_end = text.find("\n", at) + 1 or len(text)
            line, at = text[at:line_end], line_end
            if line.strip() == self.target.text:
                break
            end = line_end
        self.body = Word(text[start:end], text[start:end], start)
        return at

    @property
    def writes(self) -> bool:
        """Whether output goes to a file: not to another stream, and not away."""
        target = self.target.text.lower()
        to_stream = self.operator.endswith("&") and (target.isdigit() or target == "-")
        return ">" in self.operator and not to_stream and target not in ("/dev/null", "nul", "$null")


class Command:
    """One simple command. It has no words when it only assigns or redirects."""

    __slots__ = (
        *("after", "assignments", "before", "end", "header", "keyword"),
        *("nesting", "parent", "powershell", "redirects", "start", "text", "words"),
    )

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.assignments: list[Word] = []
        self.redirects: list[Redirect] = []
        # The words of `for x in ...` or `case x in`, which are no command but may hold some.
        self.header: list[Word] = []
        # The nearest reserved word before it, such as `if`, `do` or `!`.
        self.keyword = ""
        # `&&`, `||`, `|`, `&`, `;` (also for a new line) or nothing. Brackets and `done` are seen through.
        self.before = ""
        self.after = ""
        # As typed, without a heredoc's body.
        self.text = ""
        # Its span in the line; inside backticks or a quoted script, the span of the whole word.
        self.start = 0
        self.end = 0
        # `substitution` for $(...), backticks and <(...); `script` for what `sh -c` or `eval` is given;
        # `block` for a script block that is an argument, as of PowerShell's `ForEach-Object`.
        self.nesting = ""
        self.parent: Command | None = None
        self.powershell = False

    @property
    def argv(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @property
    def heredoc(self) -> str | None:
        return next((redirect.body.text for redirect in self.redirects if redirect.body), None)

    def __repr__(self) -> str:
        return f"Command({self.text!r})"


class Invocation:
    """A command seen through its wrappers. The examples are for `CI=1 uv run --frozen git -C web log -n 3 src`."""

    __slots__ = (
        *("arguments", "command", "family", "flags", "operands"),
        *("prefix", "program", "variables", "wrappers"),
    )

    def __init__(self, command: Command) -> None:
        self.command = command
        self.variables: dict[str, str] = {}  # {"CI": "1"}, also from `env`
        self.wrappers: tuple[str, ...] = ()  # ("uv run",)
        self.prefix: tuple[Word, ...] = ()  # uv run --frozen
        self.program = ""  # "git": no folder, no .exe
        self.family = ""  # "git log"; python3.12 is "python", and `npm run test` is "npm test"
        self.arguments: tuple[Word, ...] = ()  # all that follows the program
        self.flags: tuple[str, ...] = ()  # ("-C=web", "-n=3"): a value is joined where the flag is known to take one
        self.operands: tuple[str, ...] = ()  # ("src",)

    def __repr__(self) -> str:
        return f"Invocation({self.family!r}, flags={self.flags}, operands={self.operands})"
