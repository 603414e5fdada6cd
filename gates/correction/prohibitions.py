"""What a rule forbids, as patterns for a stop. A rule that names no command or path forbids nothing that we can see."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gates.correction import chinese, prose
from gates.correction.named import advised_in, commands_named, spellings
from gates.correction.subjects import RIVALS
from gates.shell import Invocation, invocations
from gates.shell.programs import WRAPPER_STEMS, layers
from gates.shell.roles import ONLOOKERS, role_of
from gates.shell.tables import WRAPPERS
from gates.stops.pattern import BadPattern, StopPattern, first_match, parse

_LONGEST_RULE = 2000
_SENTENCE = r"(?:`[^`\n]*`|[.!?](?=\S)|(?<= )\.|[^.!?\n])+"
_REWORDINGS = (
    (r"(?i)(`[^`]+`) (?:must|should|may) (?:never|not) (?:be )?(?:run|used)", r"never run \1"),
    (r"(?i)\bonly (\w+(?: \w+){0,3}) (?:when|if|after) (?=I\b|asked)", r"never \1 unless "),
)
_NEGATION = (
    r"(?<!\bis )(?<!\bare )(?<!\bwas )(?<!\bdoes )(?<!\bdid )(?<!\bwill )(?<!'s )(?<![\w-])"
    r"(?:not(?: to)?|never|don'?t|(?:should|must)n'?t|avoid|no(?: more| longer)?|instead of|rather than"
    r"|(?:stop|quit)(?= \w+ing\b))(?: ever)? "
)
_BAN = (
    rf"{_NEGATION}(?P<what>(?:`[^`]*`|,(?=(?: \w+,)* \w+,? n?or )"
    rf"|(?![,;(—–]|: | -+ | (?:but|because|since|so|as|and use|instead)\b| {_NEGATION}).)*)"
)
"""A negation and the rest of its clause, which a list such as "npm, yarn or bun" does not end."""
_EXCEPTION = (
    r"\b(?:unless|except|only (?:if|when))\b"
    r"|\b(?:without|before|until) (?:\w+ ){0,3}?(?:ask|permission|approv|confirm|consent|say|tell|told|ok\b)"
)
_CONDITION = r"(?<!even )\b(?:if|when|whenever|while|without|before|after|until)\b"
_EVERYWHERE = (
    r"\b(?:(?:in|on|for) (?:this|our|my|the) (?:repo\w*|project|code ?base|machine)|from now on"
    r"|for (?:all|every)\w*|(?:at|in) (?:all|any|general|(?:the )?future)|on (?:mac ?os|windows|linux))\b"
)
_SCOPE = r"(?<![\w-])(?:for|in|inside|on|to(?! use| run)|with|against|outside) "


class Forbidden(NamedTuple):
    patterns: tuple[StopPattern, ...]
    once: bool
    """Whether the rule has an exception, or a scope that no pattern can show, so that some matches are allowed."""


def forbidden_by(rule_text: str, corrected_action: str = "") -> Forbidden:
    """The commands and edits that the rule is against, never one that it advises.

    `corrected_action` is the command that the agent had run. It tells what "it" is, and what "use X" replaces.
    """
    text = rule_text[:_LONGEST_RULE].replace("’", "'")
    text = chinese.glossed(text) if prose.is_chinese(text) else text
    for wording, plain in _REWORDINGS:
        text = re.sub(wording, plain, text)
    done = [each for each in invocations(corrected_action[:_LONGEST_RULE]) if each.program]
    seen = [layer.program for each in done for layer in layers(each.command)]
    banned: list[str] = []
    advised: list[str] = []
    once, unbanned = _has(_EXCEPTION, text), ""
    for sentence in re.findall(_SENTENCE, text):
        if _has(_CONDITION, re.sub(_EXCEPTION, "", sentence, flags=re.IGNORECASE)):
            continue  # Whether the condition holds cannot be told from a command.
        rest = re.sub(_BAN, ",", sentence, flags=re.IGNORECASE)
        named = list(_banned_in(sentence, seen))
        asked = advised_in(rest, set(seen), beside_a_ban=bool(named))
        if named:
            once |= any(_is_scoped(after) for _, after in named) or _opens_with_a_scope(sentence)
        elif asked:
            once |= _is_scoped(rest)
        banned += [command for command, _ in named]
        advised += asked
        unbanned += f" {rest.lower()}"
    rivals = [rival for program in advised for rival in _rivals(program) if rival not in re.findall(r"\w+", unbanned)]
    if advised and not (banned or rivals):
        banned = [_as_pattern(each) for each in done if role_of(each) not in ONLOOKERS][:1]
    texts = dict.fromkeys(spelling for command in (*banned, *rivals) for spelling in spellings(command))
    patterns = tuple(pattern for command in texts if (pattern := _sparing(command, advised)))
    return Forbidden(patterns, once and bool(patterns))


def _banned_in(sentence: str, seen: list[str]) -> Iterator[tuple[str, str]]:
    """Each pattern's text, with the words that follow it in its clause."""
    mentioned = [program for program in seen if program.lower() in re.findall(r"[\w.-]+", sentence.lower())]
    for ban in re.finditer(_BAN, sentence, re.IGNORECASE):
        what = re.sub(r"(?i)^(use|run) (?:it|that)\b", lambda it: " ".join([it[1], *mentioned[:1]]), ban["what"])
        commands, after = commands_named(what, set(seen))
        yield from ((command, after) for command in commands)


def _opens_with_a_scope(sentence: str) -> bool:
    return _is_scoped("".join(sentence.split()[:1]) + " ") and not re.match(
        _EVERYWHERE, sentence.strip(), re.IGNORECASE
    )


def _is_scoped(words: str) -> bool:
    return _has(_SCOPE, re.sub(rf"(?i)`[^`]*`|{_EVERYWHERE}|\btold you\b.*", "", words))


def _rivals(program: str) -> list[str]:
    return [rival for group in RIVALS if program in group for rival in group if rival != program]


def _as_pattern(done: Invocation) -> str:
    """The program as typed and its subcommands, without the operands of the occasion."""
    return " ".join([done.program, *done.family.split()[1:]])


def _sparing(text: str, advised: list[str]) -> StopPattern | None:
    """The pattern, with an exception for each advised command that it would stop; None if nothing is left of it."""
    with suppress(BadPattern):
        pattern = parse(text)
        if any(first_match([parse(command)], text) for command in advised if first_match([pattern], command)):
            return None
        spared = [command for command in advised if first_match([pattern], command) or _may_wrap(command, text)]
        return parse(" unless ".join([text, *dict.fromkeys(spared)]))
    return None


def _may_wrap(advised: str, banned: str) -> bool:
    """As `uv run` does `python`, but not `pip`, which it replaces."""
    program = banned.split()[0]
    is_inner = not (banned.startswith("edit:") or program in WRAPPERS or program in _rivals(advised.split()[0]))
    return advised in WRAPPER_STEMS and is_inner and program != advised.split()[0] and program not in ("git", "*")


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None
