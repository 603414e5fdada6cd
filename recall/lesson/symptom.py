"""Reading a lesson's symptom: which words carry it, which are volatile, and which names it is about."""

import re

from recall.lesson.profile import Symptom
from recall.query.query import phrasing
from recall.text.buckets import is_tool
from recall.text.glossary import error_classes, plain_words
from recall.text.rarity import EVERYDAY, UNUSUAL, rarity
from recall.text.tokens import is_filler, terms, unspaced, words

_SELF_SUFFICIENT = 3.0
"""Wording of this weight tells the problem by itself, whichever name the lesson happened to meet it with."""
_SOME_WORDING = 1.3
_VOLATILE = 0.1
_SHORTEST_MESSAGE = 3
_FEW_TERMS = 4

_PLACEHOLDER = r"[\w.-]{0,80}<[\w -]{1,20}>[\w-]*|\[REDACTED[^\]]{0,40}\]"
_ACCOUNT = r"\b[\w.-]{1,40}@[\w-]{1,60}(?:\.[a-z]{2,20})+\b"
_HEADING = (
    r"(?:\W{0,4}(?:(?:Errno|WinError) \d+|(?i:[\w.]{0,120}(?:error|exception|warning)|fatal|panic|remote|npm|err)"
    r"|[A-Z]{0,4}\d{3,}\w?|E[A-Z]{4,}|ERR_[A-Z_]+|[a-z.]{3,80}\.[A-Z]\w{0,60}(?=: ))\b(?![.-]\w))*"
)
"""The labels and codes before the message, as in `ERROR 1366 (HY000):`. Drivers and wrappers word them differently."""
_SENTENCE_END = r"""(?<=[a-z'"`)])\. (?=[A-Z][a-z]* [a-z])"""
_QUOTED = r"""(?<![\w=])['"`‘“]([^'"`‘’“”]{1,80})['"`’”]"""
_PATH = r"[^\s'\"`/\\]{0,80}[/\\][^\s'\"`]*"
_ABSENCE = (
    r"(?i)not (?:found|exist|defined|recognized|installed|a function)|no (?:such|module|attribute)|missing|unknown"
    r"|illegal|invalid|unsupported"
    r"|un(?:defined|recognized|expected)|(?:not|n't|to) (?:find|open|import|load|resolve)"
)
"""When something is not there, which thing it is decides the fix."""
_INSTANCE = r"\b(?:branch|database|container|pod|bucket|user|ref) (['\"`]\S+|\S*[-_/\d]\S*)"
"""Names that people make up as they go, and seldom meet twice."""
_ERROR_NUMBER = r"(?i)(?:^|\b(?:error|errno|code|status|signal|http) )(\d{1,5})\b"
_OPTION_LETTER = r"option -- '?(\w)\b"
_CODE = (
    r"\b(?:E[A-Z]{4,}|[A-Z]+_[A-Z_]+|[A-Z]+\d{3,}|\w+(?:Error|Exception)|[^\W_]+(?:[_-][^\W_]+){2,}"
    r"|(?:[A-Z][a-z]+){3,})\b"
)
_SIGNATURE = r"(?<![\w./-])(?:(?:[A-Z][a-z]+){3,}(?<!Error)(?<!Exception)|[a-z]+(?:-[a-z]+){2,})(?![\w/-]|\.\w)"
"""A code that spells out its one cause: `BucketAlreadyExists`, `non-fast-forward`. Exception classes have many."""
_FOLDERS = r"(?<!\w)[/~][^\s'\"`]*/"
"""Those of an absolute path."""
_ERROR_IN_TITLE = (
    r"(?:\S*(?:[a-z]Error|Exception|\b(?:[Ee]rror|ERROR|fatal|ERR!))(?:\[\w+\])?: "
    r"|[^\s`'\"]+: (?=command not found|[Pp]ermission denied|No such |illegal option|invalid option)"
    r"|(?=No module named |Cannot find module )|^(?=Cannot |Could not |Unable to |Failed to |No such ))"
    r".+?(?=$| (?:->|→|—|--?|means) |[:,;] (?:use|run|install|set|add)\b|[，：；])"
)
"""A tool's message, up to where the advice begins."""
_INFLECTIONS = ("ed", "ing", "ings", "ions", "ly")
_LABELS = ("errno", "fatal", "panic", "failed", "remote", "err", "sh", "bash", "zsh", "eval")


def error_in(title: str) -> str:
    """The error that a title quotes, or "". People who teach a lesson often give no other symptom."""
    found = re.search(_ERROR_IN_TITLE, title)
    return found[0] if found else ""


def read_symptom(symptom: str, title: str, steps: str) -> Symptom:
    """The symptom as it is compared: its weighted terms, and the names that it is about.

    A name that the title or the steps repeat is what the lesson is about. For a folder, only the title counts.
    """
    surroundings, message = _split(re.sub(f"{_PLACEHOLDER}|{_ACCOUNT}", " ", symptom))
    folders = _terms_of(" ".join(re.findall(_FOLDERS, message)))
    advised = _terms_of(title) | (_terms_of(steps) - folders)
    weights = _weights(message, advised)
    incidental = _incidental(message, advised, weights)
    weights = {term: weight for term, weight in weights.items() if term not in incidental}
    subjects = _subjects(message, advised, weights)
    weights = {term: weight for term, weight in weights.items() if weight} | dict.fromkeys(subjects, 1.0)
    around = {terms(word)[0]: rarity(word) for word in plain_words(surroundings) if rarity(word)}
    is_short = len(weights) <= _FEW_TERMS or (incidental and sum(weights.values()) < _SELF_SUFFICIENT)
    has_more_to_go_by = sum(weight for term, weight in around.items() if not _is_label(term)) >= UNUSUAL
    telling = [term for term, weight in weights.items() if weight >= EVERYDAY and not _is_label(term)]
    return Symptom(
        wording=phrasing(plain_words(message)).split(),
        weights=weights,
        extras={term: weight for term, weight in around.items() if term not in weights}
        | dict.fromkeys(incidental, 1.0),
        subjects=subjects,
        essentials=telling if is_short and not has_more_to_go_by else [],
        cause=_cause(message, weights),
        signatures=[] if re.search(_ABSENCE, message) else _signatures(symptom),
    )


def codes(symptom: str) -> list[str]:
    """The words by which people refer to an error: `EADDRINUSE`, `TS2307`, `externally-managed-environment`."""
    shaped = words(" ".join(re.findall(_CODE, symptom)))
    named = [word for word in words(symptom) if word not in shaped and error_classes(word)]
    return [word for word in (*shaped, *named) if rarity(word) >= UNUSUAL]


def _signatures(symptom: str) -> list[str]:
    """The symptom's error codes, as terms. One in quotes is left out, since it names some thing."""
    return [terms(code.lower())[0] for code in re.findall(_SIGNATURE, re.sub(_QUOTED, " ", symptom))]


def _terms_of(text: str) -> set[str]:
    return {term for word in plain_words(text) for term in terms(word)}


def _split(symptom: str) -> tuple[str, str]:
    """What stands around the message, and the message: its first sentence, unless that says too little by itself."""
    heading = re.match(_HEADING, symptom)
    end = heading.end() if heading else 0
    rest = symptom[end:].lstrip(":!)] ")
    sentence, *afterword = re.split(_SENTENCE_END, rest, maxsplit=1)
    without_code, _, last = sentence.rpartition(" ")
    if last.isupper() and error_classes(last):  # `MODULE_NOT_FOUND` only says the message again.
        sentence, afterword = without_code, [last, *afterword]
    if len(words(sentence)) > _SHORTEST_MESSAGE:
        return " ".join((symptom[:end], *afterword)), sentence
    return (symptom[:end], rest) if len(words(rest)) >= _SHORTEST_MESSAGE else ("", symptom)


def _weights(message: str, advised: set[str]) -> dict[str, float]:
    outside_paths = set(plain_words(re.sub(_PATH, " ", message)))
    weights = {}
    for word in plain_words(message):
        volatile = word.isdigit() or (word not in outside_paths and terms(word)[0] not in advised)
        weights[terms(word)[0]] = min(rarity(word), _VOLATILE) if volatile else rarity(word)
    return weights


def _cause(message: str, weights: dict[str, float]) -> list[str]:
    preamble, _, cause = (phrasing(plain_words(part)).split() for part in message.rpartition(": "))
    return sorted({term for term in cause if preamble and term not in preamble and weights.get(term, 0) >= EVERYDAY})


def _incidental(message: str, advised: set[str], weights: dict[str, float]) -> set[str]:
    """The names that the lesson only happened to meet the error with, as in `database "shop" is in use`."""
    names = {terms(word)[0]: word for word in _names(message)}
    rest = sum(weight for term, weight in weights.items() if term not in names)
    unadvised = {term for term, word in names.items() if not _is_advised(word, advised)}
    if re.search(_ABSENCE, message) or rest < _SOME_WORDING:
        return unadvised if rest >= _SELF_SUFFICIENT else set()
    instances = {terms(word)[0] for name in re.findall(_INSTANCE, message) for word in plain_words(name)}
    if rest < _SELF_SUFFICIENT:
        unadvised -= {terms(word)[0] for word in plain_words(message)[-1:]}  # What it ends on is what it is about.
    return unadvised | instances


def _subjects(message: str, advised: set[str], weights: dict[str, float]) -> list[str]:
    names = [
        *_names(message),
        *(word for word in plain_words(message) if _is_proper(word) and _is_advised(word, advised)),
    ]
    codes_and_letters = re.findall(_ERROR_NUMBER, message) + re.findall(_OPTION_LETTER, message.lower())
    return sorted({terms(word)[0] for word in names}.union(codes_and_letters) & weights.keys())


def _is_advised(word: str, advised: set[str]) -> bool:
    """Whether the advice is about this word, as advice on `intl` is about `ext-intl`."""
    whole, *parts = terms(word)
    return whole in advised or (len(parts) <= 2 and any(part in advised and rarity(part) >= UNUSUAL for part in parts))


def _is_proper(word: str) -> bool:
    """Whether the word could be the name of a package, a tool or a symbol."""
    if unspaced(word) or _is_label(word) or word[0].isdigit() or word.endswith(_INFLECTIONS):
        return False
    return rarity(word) >= UNUSUAL or not (word.isalpha() or is_filler(word)) or is_tool(word)


def _names(message: str) -> list[str]:
    """What the message sets apart: in quotes, between colons, as a flag or as an identifier."""
    set_apart = [quoted for quoted in re.findall(_QUOTED, message) if "://" not in quoted]
    set_apart += [part for part in message.split(": ") if len(part.split()) == 1]
    names = [word for part in set_apart for word in plain_words(_last_name(part)) if not unspaced(word)]
    names += [word for word in plain_words(re.sub(_PATH, " ", message)) if word.startswith("-") or "_" in word]
    return [name for name in names if not (_is_label(name) or name[0].isdigit() or name == "localhost")]


def _last_name(part: str) -> str:
    """The last name of an absolute path, whose folders differ between machines. Other text stays as it is."""
    return re.split(r"[/\\]", part)[-1] if re.match(r"\s*(?:[/~]|\w:\\)", part) else part


def _is_label(word: str) -> bool:
    """Whether the word, as written or as stemmed, only labels a message, as `TypeError` does."""
    return word in _LABELS or word.endswith(("error", "exception", "except", "warning"))
