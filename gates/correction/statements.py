"""Which of a person's sentences state a rule, whether they say that it lasts, and when two rules are the same."""

import re
from collections.abc import Set
from functools import cache
from typing import NamedTuple

from gates.correction import prose, subjects
from gates.correction.chinese import CHINESE
from gates.correction.english import ENGLISH
from gates.correction.grammar import Form, SentenceGrammar, Stance, cued
from gates.digest import digest_of
from gates.fingerprint import Fingerprint, Target

MOST_PER_MESSAGE = 3

_WORD = r"[^\W\u4e00-\u9fff]+(?:[.'/][a-z0-9_]+)*[+#]*|[\u4e00-\u9fff]"
_CLAUSE_BREAK = (
    r"[,;，；—–(]|\s-+\s|\bbut\b"
    r"|(?<!do)(?<!should)(?<!must) (?=not\b|instead of|rather than|over\b)|(?=而不是|而非|不要|别用)"
)
_NEGATION = r"\b(?:not|never|dont|no longer|stop|quit|avoid|instead of|rather than)\b|n't\b|^over\b|[不别]|而非|禁"
_CHINESE_FILLER = (
    "以后|今后|永远|始终|一律|这里|这个|我们|项目|仓库|应该|必须|记住|使用|而不是|不要|[请用的了是都要别不在里]"
)
_FILLER = frozenset(
    """a actually again all also always an and any are as at avoid be by codebase do does don't dont ever for forward
    from future going here i in instead is it it's must never no not now of on only our over please prefer project
    rather remember repo repository should shouldn't stop than that the this to told use uses using we you
    your""".split()  # noqa: SIM905
)


class Statement(NamedTuple):
    """A rule by the words that identify it. Stores hold its fingerprint, so the words must not be read otherwise."""

    text: str
    wanted: frozenset[str]
    unwanted: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "Statement":
        wanted: set[str] = set()
        unwanted: set[str] = set()
        for clause in re.split(_CLAUSE_BREAK, _unfilled(text).lower()):
            (unwanted if re.search(_NEGATION, clause) else wanted).update(words(clause))
        return cls(text, frozenset(wanted), frozenset(unwanted - wanted))

    @property
    def fingerprint(self) -> Fingerprint:
        """Both "use pnpm" and "don't use npm, use pnpm here" are one rule; "use npm, not pnpm" is another."""
        meaning = repr((subjects.roots(self.wanted), subjects.roots(self.unwanted - self.rivals))).encode()
        # Hashed, because `redact` could not find a secret again once it was lower-cased and split into words.
        return Fingerprint("correction", (Target("rule", digest_of(meaning)),))

    @property
    def rivals(self) -> frozenset[str]:
        """The programs that the rule displaces, whether or not it names them."""
        asked = set(re.findall(r"(?:\buses? |\bprefer |用(?:的是)? ?)`?([a-z0-9]+)", self.text.lower())) & self.wanted
        return frozenset(name for group in subjects.RIVALS if asked.intersection(group) for name in group) - self.wanted


def words(text: str) -> set[str]:
    """What a clause is about. Chinese has no spaces, so there each character counts."""
    text = re.sub(_CHINESE_FILLER, " ", text) if prose.is_chinese(text) else text
    return set(re.findall(_WORD, text.lower())) - _FILLER


def objects(message: str) -> bool:
    """Whether the message opens by saying that the agent was wrong."""
    opening = message[: prose.LONGEST_SENTENCE].replace("’", "'")
    return _has(_grammar(opening).objection, opening)


def rules_in(message: str, stance: Stance, just_used: Set[str] = frozenset()) -> list[Statement]:
    """`just_used` are the names in the agent's last command: a sentence that holds one is about how it works."""
    if not any(cued(ENGLISH.forms + CHINESE.forms, prose.edges(message))):
        return []
    if prose.is_document(message):
        stance = Stance.DOCUMENT
    elif objects(message):
        stance = Stance.OBJECTION
    elif stance is Stance.OPENING and prose.is_aside(message):
        stance = Stance.REPLY
    stated = dict.fromkeys(
        _unfilled(sentence) for sentence in prose.sentences(message) if _is_rule(sentence, stance, just_used)
    )
    rules = [Statement.of(text) for text in stated]
    return [rule for rule in rules if rule.wanted or rule.unwanted][:MOST_PER_MESSAGE]


def lasts(rule: str, message: str) -> bool:
    """Whether the words of a rule, or of the message that holds it, say that it outlives the task."""
    grammar = _grammar(rule)
    if _has(grammar.standing, rule) or _has(grammar.said_before, message[: prose.LONGEST_SENTENCE]):
        return True
    if _has(grammar.passing, rule):
        return False
    is_all_that_was_said = len(prose.sentences(message)) == 1 and re.match(grammar.habitual, rule, re.IGNORECASE)
    return _has(grammar.habitual, rule) and bool(is_all_that_was_said or subjects.is_practice(rule))


def _is_rule(sentence: str, stance: Stance, just_used: Set[str]) -> bool:
    grammar = _grammar(sentence)
    bare = re.sub(r'"[^"]{20,}"|“[^”]{8,}”', "quotation", _unfilled(sentence))
    forms = cued(_forms_at(stance, prose.is_chinese(sentence)), bare)
    if not any(_takes(bare, form, stance, just_used) for form in forms) or _has(grammar.unfit, bare):
        return False
    standing = _has(grammar.standing, bare)
    if subjects.is_product(bare) and not ((standing or _has(grammar.habitual, bare)) and subjects.is_practice(bare)):
        return False
    return standing or _has(f"^(?:{grammar.habitual})", bare) or not _has(grammar.passing, bare)


@cache
def _forms_at(stance: Stance, chinese: bool) -> tuple[Form, ...]:
    """In a document, which has the most sentences, few forms count."""
    return tuple(form for form in (CHINESE if chinese else ENGLISH).forms if stance >= form.needs.about_practice)


def _takes(sentence: str, form: Form, stance: Stance, just_used: Set[str]) -> bool:
    if not (found := re.search(form.pattern, sentence, re.IGNORECASE)):
        return False
    reach = _grammar(sentence).reach
    nearby = sentence[max(found.start() - reach, 0) : found.end() + reach]
    return stance >= form.needs.otherwise or subjects.is_practice(nearby) or not just_used.isdisjoint(words(nearby))


def _unfilled(sentence: str) -> str:
    return re.sub(_grammar(sentence).filler, "", sentence, flags=re.IGNORECASE)


def _grammar(text: str) -> SentenceGrammar:
    return CHINESE if prose.is_chinese(text) else ENGLISH


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None
