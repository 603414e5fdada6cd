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
_PROMPT = re.compile(
    rf"""(?x) (?-x:{STAMP}) (?:\([\w.-]{{1,40}}\)[ ]{{1,2}})?
    (?: (?P<bare>\$)[ ]
      | (?: (?:\S[^❯λ]{{0,120}}?[ ])? [❯λ] | [╰└]\S{{0,3}}[$\#%>❯➤] | PS[ ][^>]{{1,200}}>
          | ➜[ ]+\S+(?:[ ]git:\S+)?(?:[ ]✗)? | (?:ba|z)?sh-[\d.]+[$\#]
          | (?: \[?[\w.-]{{1,40}}@[\w.-]{{1,60}} | [\w.-]{{1,40}}:[~/]\S{{0,200}}? | [\w.-]{{1,40}}:\S+[ ]\w+(?=\$) | [~/] )
            [^\s$\#%>]{{0,200}} (?:[ ][^\s$\#%>]{{1,200}}){{0,4}}? [ ]? [$\#%>»]
          | [A-Za-z][\w.-]{{0,40}}% ) (?:[ ]|$)
      | [A-Z]:\\[^>]{{0,200}}> )
    [ ]* (?P<command>.*)"""
)
_RIGHT_PROMPT = re.compile(r" {8,}\S.*")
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
    """The prompts of one log. Tools echo their scripts after a bare `$`, so beside a fuller prompt that is output."""

    def __init__(self) -> None:
        self._has_a_fuller_one = False

    def command_in(self, line: str) -> str | None:
        """What was typed, which may be nothing; or None if the line has no prompt."""
        found = _PROMPT.fullmatch(line)
        if found is None or (found["bare"] and self._has_a_fuller_one):
            return None
        self._has_a_fuller_one |= not found["bare"]
        return _RIGHT_PROMPT.sub("", found["command"][:_WIDEST]) + found["command"][_WIDEST:]
