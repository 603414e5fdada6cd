"""Secrets, which are kept out of everything we write."""

import re

from gates.redaction.options import OPTIONS
from gates.redaction.rule import MASK, SPANS_LINES, WIDE_PUNCTUATION, Match, RedactionRule, is_words, share_in_syllables
from gates.redaction.tokens import TOKENS
from gates.redaction.values import QUOTE, REFERENCE, VALUE, literal, looks_made_up, unless_words

__all__ = ["MASK", "SECRETS"]

_SECRET_NAME = r"""(?x: (?=(?i:pa|pw|se|ss|si|to|cr|ap|ac|au|pr|en|ma|li|ke|mn|st)|[密口令]) (?:
    (?i: pass(?:word|wd|phrase|code) | (?<=[_.-])(?:pwd?|pass) | (?:store|key)pass | mnemonic
       | (?<=[;?&])pwd | secret(?:_key_base)? | token
       | (?:api|access|account|private|secret|signing|encryption|master|license|app|auth)[_-]?key | credentials?
       | (?<=[_"])auth | (?<=[?&])(?:key|sig) | (?<=[?&-])signature(?==) | sessionid(?==) )
    | (?<=[A-Z]_)(?:KEY|PAT) | (?<=[a-z])(?:Pass|Pwd) | SSHPASS | (?<=PG|DB)PASS | 密码 | 口令 | 密钥 | 令牌 ))"""
_SECRET_CUES = "pass pwd _pw secret token credential key auth sig session _pat mnemonic 密码 口令 密钥 令牌"
_SIGN = r"=(?!>)|(?:\*\*)?[ \t]*+(?::=|=>|[:=：＝])(?:\*\*(?= )| ?&?(?i:str|string) = )?[ \t]*+"
"""What joins a name to its value, through Markdown's emphasis and a type annotation."""
_AMBIGUOUS_NAMES = ("token", "auth", "credential", "credentials", "key", "pass", "signature")
_CODE = r"""(?x) (?:[A-Za-z_]++|[^\W_]*+[._:][\w.:]*+|[a-z]++\d++[a-z]*+)[(\[][^!#%^@~]*+ | [A-Za-z_]\w*+[(\[]
    | [A-Za-z_]++(?:\.[A-Za-z_]++)++[!?]? | [a-z]++Token
    | (?:[A-Z][a-z]++)+(?:Token|Str|String) | &str | Option"""
"""A call, an attribute or a type."""


def _assigned(match: Match) -> str | None:
    """Source code and error messages also put words after `token:`, so the looser the form, the more it takes."""
    name, value = match["name"].lower(), match["hit"]
    if not literal(match) or (name == "pass" and re.fullmatch(r"\d{1,3}", value)):
        return None
    before = match.string[max(match.start() - 1, 0) : match.start()]
    if name in _AMBIGUOUS_NAMES and not before.isalnum() and before != "_" and match["sign"] != "=":
        return None if len(value) < 8 or is_words(value) or re.fullmatch(_CODE, value) else MASK
    if name in ("key", "pat") and re.fullmatch(r"[A-Za-z_.:-]{1,19}", value):
        return None
    if match["name"] == "Pass" and not looks_made_up(value):  # `firstPass = scan` is as likely as `adminPass`.
        return None
    if match["quote"]:
        return MASK
    if re.fullmatch(_CODE, value) or (is_words(value) and value.lower().endswith(name) and value.lower() != "secret"):
        return None
    sentence_goes_on = re.match(r" [A-Za-z]", match.string[match.end() : match.end() + 2])
    is_prose = (is_words(value) and sentence_goes_on) or not value[0].isascii()
    return None if is_prose and match["sign"] != "=" else MASK


def _authorization(match: Match) -> str | None:
    """After a scheme that we do not know, it may as well be a sentence or source code."""
    if (match["scheme"] or "").lower() in ("bearer", "basic", "token", "bot", "apikey", "negotiate", "digest"):
        return literal(match)
    return unless_words(match) if re.search(r"\d|[A-Za-z]{16}", match["hit"]) and len(match["hit"]) >= 8 else None


def _near_its_name(match: Match) -> str | None:
    """Forms are endless, so this goes by the value: how random it has to look depends on how close the name stands."""
    value, is_next = match["hit"], not re.search(r"[A-Za-z]", re.sub("(?i)value", "", match["gap"]))
    if re.fullmatch(r"[0-9a-fA-F-]+", value):  # Hashes and ids stand near every kind of word.
        return MASK if is_next and len(value) >= 24 and "-" not in value and "\n" not in match["gap"] else None
    mixes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value))
    is_random = mixes >= 3 and value.lower() != value != value.upper() and share_in_syllables(value) < 0.4
    is_password = is_next and re.match(r"(?i)passw|passph|identified|密码|口令", match["name"])
    return MASK if is_random or (is_password and mixes and "\n" not in match["gap"] and "_" not in value) else None


def _key_tail(match: Match) -> str | None:
    return MASK if match["end"] else None


_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_BREAK = r"(?:\s|\\[nr])"
_QUOTED = r"""\\?"[^"\\\n]*+\\?\""""
_PARAMETER = rf"[\w-]++=(?:{_QUOTED}|[^\s,\"'=]++)"
_NEARBY_NAME = r"""(?x: (?=[pPsStTkKcCaAlLiI密口令])
    (?P<name>(?i: pass(?:word|wd|phrase)? | pwd | secret | token | key | credential | auth | cookie | sess(?:ion)?_?id
        | \bsid | signature | login | identified\ by ) | 密码 | 口令 | 密钥 | 令牌 ) (?:s?+(?![a-z])) )"""
_GAP = r"(?P<gap>[^\n]{0,32}?|[^\n\w]{1,6}+\n[ \t]++(?:value: ++[\"']?)?|[\"']?\n[ \t]++value: ++[\"']?)"
"""A few words on the same line, or the way to a YAML value on the next."""
_WORD_WITH_A_DIGIT = (
    r"(?:(?<![\w+!#*/.\\%@$-])|(?<=%3D))(?P<hit>(?=[\w+!#*-]{0,40}?\d)\w[\w+!#*-]{7,}+(?:/[\w+/]{16,}+)?=*+)"
)

# fmt: off
SECRETS = (
    RedactionRule(SPANS_LINES, cues="-----begin", mask=MASK,
         pattern=rf"-----BEGIN {_KEY_LABEL}(?:(?:(?!-----(?:BEGIN|END))[\s\S])*+-----END {_KEY_LABEL}"
                 rf"|(?:{_BREAK}*+(?:[\w+/=]{{16,}}+|[\w+/=]++$|(?:Proc-Type|DEK-Info): \S++))*+)",
         sample="-----BEGIN RSA PRIVATE " "KEY-----\n{64}\n{20}==\n-----END RSA PRIVATE KEY-----"),
    RedactionRule(SPANS_LINES, cues="-----end", mask=_key_tail,
         pattern=rf"(?:[\w+/=]{{16,}}+{_BREAK}*+)++(?P<end>[\w+/=]*+{_BREAK}*+-----END {_KEY_LABEL})?",
         sample="{64}\n{20}==\n-----END PRIVATE KEY-----"),
    *TOKENS,
    RedactionRule("password in a URL", cues="@", mask=MASK,
         pattern=rf"://[^\s:/@\"']*+:(?!{REFERENCE}|\d++/)"
                 r"(?P<hit>[^\s@\"']{1,200}+(?:@[^\s/@\"']{1,80}+(?=@)){0,4})@",
         sample="postgres://app:{12}@db/main"),
    RedactionRule("password in a URL", cues="@", mask=MASK,
         pattern=r"://(?P<hit>[\w-]{20,}+)@",
         sample="https://{32}@example.com/a.git"),
    RedactionRule("password in a URL", cues="@", mask=MASK,
         pattern=rf"(?<![\w.:/@-])(?!mailto:|npm:|jsr:)[\w.-]++:(?!{REFERENCE})(?P<hit>[^\s:/@\"'<>]{{1,200}}+)"
                 r"@(?!sha\d|latest|v?\d++(?:\.\d++){0,2}+(?!\.\d))(?=\w)",
         sample="mysql app:{12}@tcp(db)/main"),
    RedactionRule("Authorization header", cues="authorization", mask=_authorization,
         pattern=rf"(?i:authorization){QUOTE}?\]?[ \t]*+[:=：][ \t]*+{QUOTE}?"
                 rf"(?:(?P<scheme>[A-Za-z]{{2,12}}+|AWS4-[\w-]++) ++)?+(?!{REFERENCE})"
                 rf"(?P<hit>{_PARAMETER}(?:, *+{_PARAMETER})*+|[\w.~+/=:-]++)",
         sample="Authorization: Basic {24}"),
    RedactionRule("bearer token", cues="bearer", mask=unless_words,
         pattern=r"(?i:bearer) ++(?P<hit>[\w.~+/=-]{8,}+)",
         sample="Bearer {32}"),
    RedactionRule("cookie", cues="cookie curl", mask=MASK,
         pattern=rf"(?:(?i:cookie){QUOTE}?(?:[:：]| ?= ?)[ \t]*+|--cookie |curl [^\n|;&]{{0,160}}?(?<= )-b ){QUOTE}?"
                 rf"(?P<hit>[\w.-]++=(?!{REFERENCE})(?:(?<==){_QUOTED}|[^\n\"'\\{WIDE_PUNCTUATION}])++)",
         sample="Cookie: theme=dark; sid={24}"),
    *OPTIONS,
    RedactionRule("assigned secret", cues=_SECRET_CUES, then=r"\S{0,16}?[ \t]*+[:=：＝]", mask=_assigned,
         pattern=rf"(?P<name>{_SECRET_NAME}){QUOTE}?\]?(?P<sign>{_SIGN}){VALUE}",
         sample="PGPASSWORD={12} psql"),
    RedactionRule("assigned secret", cues="password passphrase secret token api 密码 口令 密钥 令牌",
         mask=unless_words,
         then=r" is | key is |[是为]| '|(?<=_authtoken) |_access_key ",
         pattern=rf"(?:(?i:password|passphrase|secret|token|api key) is |(?:密码|口令|密钥|令牌)[是为] ?|PASSWORD (?=')"
                 rf"|(?:_authToken|secret_access_key) ){QUOTE}?(?!{REFERENCE})(?P<hit>[\w!#$%&*+/=?@^~-]{{6,}}+)",
         sample="the password is {12}"),
    RedactionRule("secret near its name", then=r"[\s\S]{0,100}?\d", mask=_near_its_name,
         cues=f"{_SECRET_CUES} cookie sid login identified",
         pattern=rf"{_NEARBY_NAME}(?={_GAP}{_WORD_WITH_A_DIGIT}(?![(]|\.[A-Za-z]))",
         sample="<password>Hunter{4}</password>"),
)
# fmt: on
