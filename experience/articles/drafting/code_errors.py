"""Mistakes in code that every language reports in much the same words, so that a draft can say what they mean."""

import re

_MISTAKES = {
    "null": r"nonetype|nullpointer|nil pointer|for nil|of (?:undefined|null)|possibly .?(?:undefined|null)",
    "encoding": r"unicode(?:de|en)codeerror|invalid utf-?8|invalid byte sequence",
    "syntax": r"syntax ?error|indentationerror|unexpected token|unterminated|unclosed delimiter",
    "arguments": r"(?:not enough|too many|too few|wrong number of) arguments|positional argument|keyword argument"
    r"|(?:takes|expected) \d+ arguments?",
    "lifetime": r"does not live long enough|cannot borrow|moved value|temporary value|referencing local",
    "unused": r"\bunused\b|never (?:used|read)|and not used",
    "key": r"keyerror|indexerror|index out of (?:range|bounds)|key \S+ not found",
    "name": r"is not defined|undefined(?::| (?:function|variable|method|name|reference))|has no attribute"
    r"|cannot find (?:value|function|type|name|symbol)|cannot import name|unresolved import|failed to resolve"
    r"|does not exist on type|no exported member|no (?:method|field) (?:named )?\S+ (?:found|on)",
    "type": r"mismatched types|incompatible types?|not assignable to|cannot use .* as|unsupported operand|typeerror",
}
"""The first that fits is taken. Each names its wording."""
_OPEN = ("code", "source", "reported", "other")
"""Kinds of trouble that leave open what went wrong."""


def narrowed(trouble: str, complaint: str) -> str:
    """`source.null`, say, or else the trouble as it is."""
    fitting = (f"source.{name}" for name, words in _MISTAKES.items() if re.search(words, complaint[:400].lower()))
    return next(fitting, trouble) if trouble in _OPEN else trouble
