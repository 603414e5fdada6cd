"""A saved terminal: what a line looked like on the screen, and whether a command was typed on it."""

import re

_CONTROL = re.compile(
    r"""(?x) \x1b \[ (?P<numbers>[0-9;:?<=>]{0,60}) [ -/]{0,2} (?P<verb>[@-~])
    | \x1b [\]PkX^_] [^\x07\x1b\n]{0,4000} (?:\x07|\x1b\\)  # A window's title, a link, or a mark for the terminal.
    | \x1b [ -/]{0,2} [0-~] | [\x00-\x08\x0b-\x1f]"""
)
_WIDEST = 4000
STAMP = r"(?:\[?\d[\d/:.,TZ +-]{5,32}\]? (?:\[?[A-Z]{4,7}\]? )?)?"
"""The time and the level with which a log starts each line."""
_PLACE = r"(?:\[?[\w.-]{1,40}@[\w.-]{1,60}+:?|(?:[\w.-]{1,40}:)?(?=~|/(?!/)))[^\s:$#%>]*+(?: [^\s:$#%>]++){0,4}?"
"""`me@box`, `box:~/app` or a path, then the folder, the branch and the like."""
_FULL_PROMPTS = (
    rf"{_PLACE}(?: ?[$»]| [#%]|#|(?<![\d =-])[%>])",  # bash, zsh and fish
    r"[\w.-]{1,40}:[^\s:]{1,200} \w{1,40}\$|(?:ba|z)?sh-[\d.]+[$#]",  # bash on macOS, and without settings
    r"(?:[\w~/][^❯λ┃]{0,120}? )?[❯λ]|[╰└]\S{0,3}[$#%>❯➤]|➜ +\S+(?: git:\S+)?(?: ✗)?",  # themes
    r"PS [^>]{1,200}>",
)
_PROMPT = re.compile(
    rf"{STAMP}(?:\([\w.-]{{1,40}}\) {{1,2}})?"
    rf"(?:(?:{'|'.join(_FULL_PROMPTS)})(?: |$)|[A-Z]:\\[^>]{{0,200}}>|(?P<short>[$%]|[a-z][\w.-]{{1,40}}[%#])(?: |$))"
    r"(?P<command>.*)"
)
_RIGHT_PROMPT = re.compile(r"(?<! ) {8,}+.{1,40}$")
_SCRIPTS_OWN = re.compile(r"Script (?:started|done) on ")


def without_controls(text: str) -> str:
    """The text without colours, titles and other escape sequences. Line ends stay."""
    return _CONTROL.sub(lambda found: "\r" * (found[0] == "\r"), text)


def as_shown(line: str) -> str:
    """What was left of a line on the screen, once the shell had redrawn it and the person had mended their typing."""
    if _SCRIPTS_OWN.match(line):
        return ""
    if len(line) > 10 * _WIDEST or not _CONTROL.search(line):
        return without_controls(line)
    cells: list[str] = []
    column = start = 0
    for control in _CONTROL.finditer(f"{line}\r"):
        text, start = line[start : control.start()], control.end()
        if text:
            cells += " " * (column - len(cells))
            cells[column : column + len(text)] = text
        column += len(text)
        count = min(int(control["numbers"]), _WIDEST) if (control["numbers"] or "").isdigit() else 0
        match control["verb"] or control[0]:
            case "\r" | "G":
                column = max(count - 1, 0)
            case "\b" | "D":
                column = max(column - (count or 1), 0)
            case "C":
                column = min(column + (count or 1), max(len(cells), _WIDEST))
            case "K" | "J":
                del cells[0 if count else column :]
            case "P":
                del cells[column : column + (count or 1)]
            case "@":
                cells[column:column] = " " * min(count or 1, len(cells))
    return "".join(cells).rstrip()


class Prompts:
    """The prompts of one log. Output can look like a short one, such as `$`, which counts only if the log began so."""

    def __init__(self) -> None:
        self._first: re.Match[str] | None = None

    def command_in(self, line: str) -> str | None:
        """What was typed, which may be nothing; or None if the line has no prompt."""
        found = _PROMPT.fullmatch(line)
        self._first = self._first or found
        if not (found and self._first) or found["short"] not in (None, self._first["short"]):
            return None
        return _RIGHT_PROMPT.sub("", found["command"]).strip()
