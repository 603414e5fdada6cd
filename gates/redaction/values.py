"""The value that follows the name of a secret, and the things that stand there without being one."""

import re

from gates.redaction.rule import MASK, WIDE_PUNCTUATION, Match, is_words

QUOTE = r"""(?:\\?["'`]|[“‘「])"""
_NAMED_LIKE_A_VARIABLE = r"[A-Z\d_]++\b|[a-z_]{1,20}+\b|\w{0,30}?(?i:pass|pwd|secret|token|key|env:)"
REFERENCE = (
    rf"(?!(?<=')\$(?=\w)(?!{_NAMED_LIKE_A_VARIABLE}))"  # Between single quotes, `$` is a letter like any other.
    r"(?:\$[{(]|\$[A-Za-z_:]++(?![a-z]*\d)|\$[A-Z][A-Z\d_]*+\b|\{|%\w++%|%[s(]|<[\w -]{1,40}>|\*\*\*|\.\.\.|…)"
)
VALUE = rf"""(?x:
    (?P<quote>{QUOTE})?+ (?!(?-x:{REFERENCE}))
    (?P<hit>(?(quote)
        (?: (?<=")(?:[^"\\\n]|\\[^"\n])++ | (?<=')[^'\n]++ | (?<!["'])[^\s`”’」]++ )
      | (?![=:>|\[(])
        (?: [^\s"'`\\&;,)}}<{WIDE_PUNCTUATION}] | [&;,](?=[^\s"'`\\&;,=:]++(?![=:])) | (?<=\w)[)}}](?=\w) )++
    )))"""
"""A quoted or bare value that is not a reference to one. `&`, `;` and `,` end it only before a space or another key."""

_NOT_A_VALUE = r"""(?ix) true|false|null|none|nil|undefined|yes|no|on|off|[01] | str|string|bytes|int|bool|boolean|any
    | required|optional|missing|invalid|expired|empty|unset|read|write|include|omit|same-origin|inherit | \W+"""
_FILE = r"""(?x) (?:~|\.{1,2}|<path>)/.* | /(?:[a-z]++|Users)/[\w./-]*+ | [A-Z]:(?:[\\/].*)?
    | [\w./@-]*\.(?:json|ya?ml|toml|ini|cfg|conf|env|txt|pem|key|crt|p8|p12|pfx|jks|keystore|gpg|asc|[a-z]{3,5}rc)"""


def is_file(value: str) -> bool:
    """Whether it says where a secret is kept, as `keys/dev.json` does."""
    return re.fullmatch(_FILE, value) is not None


def literal(match: Match) -> str | None:
    """The mask, unless the value is a keyword, a type or a file."""
    return None if re.fullmatch(_NOT_A_VALUE, match["hit"]) or is_file(match["hit"]) else MASK


def unless_words(match: Match) -> str | None:
    return None if is_words(match["hit"]) or re.fullmatch(r"[A-Z_]{1,15}|\W+", match["hit"]) else MASK


def looks_made_up(value: str) -> bool:
    """Whether it mixes letters and digits as a password or a key does, and as a name with a number does not."""
    mixes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value))
    return len(value) >= 8 and (mixes >= 4 or (mixes > 0 and value.lower() != value != value.upper()))
