"""The one redactor. Redact first and shorten afterwards: half a secret may no longer look like one."""

from collections.abc import Iterator
from functools import lru_cache

from gates.patterns import holds_any
from gates.redaction.credentials import SECRETS
from gates.redaction.identifiers import IDENTIFIERS, REMOTE_IDENTIFIERS
from gates.redaction.paths import ABSOLUTE_PATHS, ESCAPED_HOME, PRIVATE_PATHS, relative_to
from gates.redaction.rule import RedactionRule

__all__ = ["Hit", "blocks", "findings", "hide_paths", "redact", "redact_for_team"]

UNPUBLISHABLE = SECRETS + ABSOLUTE_PATHS + IDENTIFIERS
_MOST_PASSES = 4
_A_LINE = 400
_BLOCK, _AROUND_A_CUT, _MOST_CUTS_TRIED = 1 << 19, 4096, 8


class Hit:
    """What kind of thing stands where. It holds none of the text, so it is safe to show."""

    __slots__ = ("column", "kind", "line")

    def __init__(self, kind: str, line: int, column: int) -> None:
        self.kind = kind
        self.line = line
        self.column = column

    def __repr__(self) -> str:
        return f"{self.kind} at line {self.line}, column {self.column}"


def redact(text: str, *, publishing: bool = False, root: str = "") -> str:
    """Replace secrets with `<secret>`.

    For `publishing`, also replace whatever identifies a person or a machine; paths under `root` become relative.
    """
    if publishing:
        return _rewrite(text, SECRETS + _inside(root) + ABSOLUTE_PATHS + IDENTIFIERS)
    return _without_secrets(text) if len(text) <= _A_LINE else _rewrite(text, SECRETS)


@lru_cache(maxsize=4096)  # The same commands and errors come again and again.
def _without_secrets(line: str) -> str:
    return _rewrite(line, SECRETS)


def redact_for_team(text: str, root: str) -> str:
    """As for publishing, but what is the same on a teammate's machine stays: system paths, `~` and `localhost`."""
    return _rewrite(text, (*SECRETS, *_inside(root), *PRIVATE_PATHS, ESCAPED_HOME, *REMOTE_IDENTIFIERS))


def hide_paths(text: str, root: str = "") -> str:
    """Make paths under `root` relative and turn other private ones into `<path>/name`. System paths stay."""
    return _rewrite(text, _inside(root) + PRIVATE_PATHS)


def findings(text: str, *, publishing: bool = False) -> list[Hit]:
    """What `redact` would replace, in order. Lines and columns count from 1."""
    lowered = text.lower()
    rules = UNPUBLISHABLE if publishing else SECRETS
    hits = [(start, end, rule.kind) for rule in rules for start, end, _ in rule.hits(text, lowered)]
    found, line, line_start, counted, covered = [], 1, 0, 0, 0
    for start, end, kind in sorted(hits, key=lambda hit: hit[0]):
        if start >= covered:
            line += text.count("\n", counted, start)
            line_start = text.rfind("\n", counted, start) + 1 or line_start
            found.append(Hit(kind, line, start - line_start + 1))
            counted, covered = start, end
    return found


def blocks(text: str) -> Iterator[str]:
    """A huge text in parts that can be redacted one at a time, as no cut goes through something to be replaced."""
    start = 0
    while len(text) - start > 2 * _BLOCK:
        places = range(start + _BLOCK, start + 2 * _BLOCK, _AROUND_A_CUT // 2)[:_MOST_CUTS_TRIED]
        cuts = [text.find("\n", place, place + _AROUND_A_CUT) + 1 or place for place in places]
        end = next((cut for cut in cuts if _divides(text, cut)), cuts[0])
        yield text[start:end]
        start = end
    yield text[start:]


def _divides(text: str, cut: int) -> bool:
    sides = text[cut - _AROUND_A_CUT : cut], text[cut : cut + _AROUND_A_CUT]
    return "".join(redact(side, publishing=True) for side in sides) == redact("".join(sides), publishing=True)


def _inside(root: str) -> tuple[RedactionRule, ...]:
    is_folder = len(root.strip("/\\")) > 2 and (root[0] in "/\\" or root[1] == ":")
    return (relative_to(root),) if is_folder else ()


def _rewrite(text: str, rules: tuple[RedactionRule, ...]) -> str:
    # A mask can put a word's edge where there was none, and so uncover something for an earlier rule.
    for _ in range(_MOST_PASSES):
        before, text = text, _pass(text, rules)
        if text == before or _pass(changed := _new_lines(before, text), rules) == changed:
            break
    return text


def _new_lines(before: str, after: str) -> str:
    old = set(before.split("\n"))
    return "\n".join(line for line in after.split("\n") if line not in old)


def _pass(text: str, rules: tuple[RedactionRule, ...]) -> str:
    lowered = text.lower()
    for rule in rules:
        if holds_any(lowered, rule.cues) and (rewritten := _apply(rule, text, lowered)) != text:
            text, lowered = rewritten, rewritten.lower()
    return text


def _apply(rule: RedactionRule, text: str, lowered: str) -> str:
    pieces, position = [], 0
    for start, end, mask in rule.hits(text, lowered):
        pieces += [text[position:start], mask]
        position = end
    return "".join(pieces) + text[position:]
