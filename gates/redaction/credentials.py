"""Secrets, which are kept out of everything we write."""

import re

from gates.redaction.rule import SPANS_LINES, WIDE_PUNCTUATION, WORD_START, Match, RedactionRule, share_in_syllables

MASK = "<secret>"

_QUOTE = r"""(?:\\?["'`]|[“‘「])"""
_REFERENCE = r"""\$[{(]|\$[A-Za-z_:]++(?![a-z]*\d)|\$[A-Z][A-Z\d_]*+\b|\{|%\w++%|%[s(]|<[\w -]{1,40}>|\*\*\*|\.\.\.|…"""
_VALUE = rf"""(?x:
    (?P<quote>{_QUOTE})?+ (?!{_REFERENCE})
    (?P<hit>(?(quote)
        (?: (?<=")(?:[^"\\\n]|\\[^"\n])++ | (?<=')[^'\n]++ | (?<!["'])[^\s`”’」]++ )
      | (?![=:>|\[(]) (?: [^\s"'`\\&;,)}}<{WIDE_PUNCTUATION}] | [&;,](?=[^\s"'`\\&;,=:]++(?![=:])) )++
    )))"""
"""A quoted or bare value that is not a reference to one. `&`, `;` and `,` end it only before a space or another key."""

_SECRET_NAME = r"""(?x: (?=(?i:pa|pw|se|ss|si|to|cr|ap|ac|au|pr|en|ma|li|ke)|[密口令]) (?:
    (?i: pass(?:word|wd|phrase|code) | (?<=[_-])(?:pwd?|pass) | (?<=[;?&])pwd | secret(?:_key_base)? | token
       | (?:api|access|account|private|secret|signing|encryption|master|license|app|auth)[_-]?key | credentials?
       | (?<=[_"])auth | (?<=[?&])(?:key|sig) | (?<=[?&-])signature(?==) | sessionid(?==) )
    | (?<=[A-Z]_)(?:KEY|PAT) | SSHPASS | 密码 | 口令 | 密钥 | 令牌 ))"""
_SECRET_CUES = "pass pwd _pw secret token credential key auth sig session _pat 密码 口令 密钥 令牌"
_SIGN = r"=(?!>)|(?:\*\*)?[ \t]*+(?::=|=>|[:=：＝])(?:\*\*(?= )| ?&?(?i:str|string) = )?[ \t]*+"
"""What joins a name to its value, through Markdown's emphasis and a type annotation."""
_AMBIGUOUS_NAMES = ("token", "auth", "credential", "credentials", "key", "pass", "signature")
_NOT_A_VALUE = r"""(?ix) true|false|null|none|nil|undefined|yes|no|on|off|[01] | str|string|bytes|int|bool|boolean|any
    | required|optional|missing|invalid|expired|empty|unset|read|write|include|omit|same-origin|inherit | \W+"""
_CODE = r"""(?x) [A-Za-z_][\w.:]*+[(\[].* | [A-Za-z_]++(?:\.[A-Za-z_]++)++[!?]? | [a-z]++Token
    | (?:[A-Z][a-z]++)+(?:Token|Str|String) | &str | Option"""
"""A call, an attribute or a type."""
_FILE = r"(?:~|\.{1,2})/.*|/[a-z]++/[\w./-]*+"


def _is_words(value: str) -> bool:
    return re.fullmatch(r"[A-Z]?[a-z]{1,14}+(?:[_ -][a-z]{1,14}+)*+[.:]?", value) is not None


def _literal(match: Match) -> str | None:
    return None if re.fullmatch(_NOT_A_VALUE, match["hit"]) else MASK


def _assigned(match: Match) -> str | None:
    """Source code and error messages also put words after `token:`, so the looser the form, the more it takes."""
    name, value = match["name"].lower(), match["hit"]
    if not _literal(match) or re.fullmatch(_FILE, value) or (name == "pass" and re.fullmatch(r"\d{1,3}", value)):
        return None
    before = match.string[max(match.start() - 1, 0) : match.start()]
    if name in _AMBIGUOUS_NAMES and not before.isalnum() and before != "_" and match["sign"] != "=":
        return None if len(value) < 8 or _is_words(value) or re.fullmatch(_CODE, value) else MASK
    if name in ("key", "pat") and re.fullmatch(r"[A-Za-z_.:-]{1,19}", value):
        return None
    if match["quote"]:
        return MASK
    if re.fullmatch(_CODE, value) or (_is_words(value) and value.lower().endswith(name) and value.lower() != "secret"):
        return None
    sentence_goes_on = re.match(r" [A-Za-z]", match.string[match.end() : match.end() + 2])
    is_prose = (_is_words(value) and sentence_goes_on) or not value[0].isascii()
    return None if is_prose and match["sign"] != "=" else MASK


def _unless_words(match: Match) -> str | None:
    return None if _is_words(match["hit"]) or re.fullmatch(r"[A-Z_]{1,15}|\W+", match["hit"]) else MASK


def _flag_value(match: Match) -> str | None:
    """Not the next option, nor the next word of a sentence about the flag."""
    follows_in_prose = r"-.*|[A-Z_]{1,15}|is|was|to|or|and|for|with|must|flag|option|argument|requires"
    return None if re.fullmatch(follows_in_prose, match["hit"]) else _literal(match)


def _authorization(match: Match) -> str | None:
    """After a scheme that we do not know, it may as well be a sentence or source code."""
    if (match["scheme"] or "").lower() in ("bearer", "basic", "token", "bot", "apikey", "negotiate", "digest"):
        return _literal(match)
    return _unless_words(match) if re.search(r"\d|[A-Za-z]{16}", match["hit"]) and len(match["hit"]) >= 8 else None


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
    RedactionRule("API key", cues="sk-", mask=_unless_words,
         pattern=rf"{WORD_START}(?P<hit>sk-[\w-]{{12,}}+)",
         sample="sk-ant-api03-{40}"),
    RedactionRule("GitHub token", cues="ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", mask=MASK,
         pattern=r"(?:gh[pousr]_[A-Za-z0-9]{8}|github_pat_\w{12})\w*+",
         sample="ghp_{36}"),
    RedactionRule("AWS access key", cues="akia asia", mask=MASK,
         pattern=r"(?:AKIA[A-Z0-9]{8}|ASIA[A-Z0-9]{16})[A-Za-z0-9]*+",
         sample="AKIA" "Q7ZX4M2B{8}"),
    RedactionRule("Slack token", cues="xox xapp-", mask=MASK,
         pattern=r"(?:xox[abeoprs]|xapp)-[\w-]{10,}+",
         sample="xoxb-{12}-{24}"),
    RedactionRule("Google key", cues="aiza ya29. gocspx-", mask=MASK,
         pattern=r"(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}+",
         sample="AIza{35}"),
    RedactionRule("Stripe key", cues="k_live_ k_test_ whsec_", mask=MASK,
         pattern=rf"{WORD_START}(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{{12,}}+",
         sample="sk_live_{24}"),
    RedactionRule("service token", cues="npm_ hf_ gsk_ xai- dop_v1_ shpat_ sbp_ lin_api_ ntn_", mask=MASK,
         pattern=rf"{WORD_START}(?:npm_|hf_|gsk_|xai-|dop_v1_|shpat_|sbp_|lin_api_|ntn_)[A-Za-z0-9]{{24,}}+",
         sample="npm_{36}"),
    RedactionRule("service token", cues="glpat- pypi-age dckr_pat_ hvs. sg. age-secret-key-", mask=MASK,
         pattern=rf"{WORD_START}(?:glpat-|pypi-AgE|dckr_pat_|hvs\.|SG\.|AGE-SECRET-KEY-)[\w-]{{16,}}+(?:\.[\w-]++)*+",
         sample="glpat-{20}"),
    RedactionRule("service token", cues="sk key-", mask=MASK,
         pattern=rf"{WORD_START}(?:SK|key-)[0-9A-Za-z]{{32}}(?![\w-])",
         sample="key-{32}"),
    RedactionRule("code in a URL", cues="?code= &code=", mask=MASK,
         pattern=r"[?&]code=(?P<hit>[\w.%/+=~-]{20,}+)",
         sample="https://example.com/callback?code={24}"),
    RedactionRule("JWT", cues="eyj", mask=MASK,
         pattern=rf"{WORD_START}eyJ[\w-]{{12,}}+(?:\.[\w-]++)*+",
         sample="eyJ{20}.eyJ{30}.{43}"),
    RedactionRule("webhook", cues="hooks.slack.com /api/webhooks/", mask=MASK,
         pattern=r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<hit>[\w/-]{16,}+)",
         sample="https://hooks.slack.com/services/T0/B0/{24}"),
    RedactionRule("password in a URL", cues="@", mask=MASK,
         pattern=rf"://[^\s:/@\"']*+:(?!{_REFERENCE}|\d++/)"
                 r"(?P<hit>[^\s@\"']{1,200}+(?:@[^\s/@\"']{1,80}+(?=@)){0,4})@",
         sample="postgres://app:{12}@db/main"),
    RedactionRule("password in a URL", cues="@", mask=MASK,
         pattern=r"://(?P<hit>[\w-]{20,}+)@",
         sample="https://{32}@example.com/a.git"),
    RedactionRule("password in a URL", cues="@", mask=MASK,
         pattern=rf"(?<![\w.:/@-])(?!mailto:|npm:|jsr:)[\w.-]++:(?!{_REFERENCE})(?P<hit>[^\s:/@\"'<>]{{1,200}}+)"
                 r"@(?!sha\d|latest|v?\d++(?:\.\d++){0,2}+(?!\.\d))(?=\w)",
         sample="mysql app:{12}@tcp(db)/main"),
    RedactionRule("Authorization header", cues="authorization", mask=_authorization,
         pattern=rf"(?i:authorization){_QUOTE}?\]?[ \t]*+[:=：][ \t]*+{_QUOTE}?"
                 rf"(?:(?P<scheme>[A-Za-z]{{2,12}}+|AWS4-[\w-]++) ++)?+(?!{_REFERENCE})"
                 rf"(?P<hit>{_PARAMETER}(?:, *+{_PARAMETER})*+|[\w.~+/=:-]++)",
         sample="Authorization: Basic {24}"),
    RedactionRule("bearer token", cues="bearer", mask=_unless_words,
         pattern=r"(?i:bearer) ++(?P<hit>[\w.~+/=-]{8,}+)",
         sample="Bearer {32}"),
    RedactionRule("cookie", cues="cookie curl", mask=MASK,
         pattern=rf"(?:(?i:cookie){_QUOTE}?(?:[:：]| ?= ?)[ \t]*+|--cookie |curl [^\n|;&]{{0,160}}?(?<= )-b ){_QUOTE}?"
                 rf"(?P<hit>[\w.-]++=(?!{_REFERENCE})(?:(?<==){_QUOTED}|[^\n\"'\\{WIDE_PUNCTUATION}])++)",
         sample="Cookie: theme=dark; sid={24}"),
    RedactionRule("password option", cues="--pass --token --secret key -password -token -secret", mask=_flag_value,
         pattern=rf"--(?!no-)(?:[a-z]{{1,12}}-){{0,2}}"
                 rf"(?:pass(?:word|wd|phrase)?|token|secret|(?:api|access|secret)-?key) ++{_VALUE}",
         sample="deploy --password {12}"),
    RedactionRule("password option", cues="-u --proxy-user", mask=MASK,
         pattern=rf"(?<!\S)(?:-u *+|--(?:proxy-)?user[ =]){_QUOTE}?[\w.@-]++:(?!{_REFERENCE}|\d{{1,5}}\b|//|root\b)"
                 rf"(?P<hit>[^\s\"'`{WIDE_PUNCTUATION}]++)",
         sample="curl -u admin:{12} example.com"),
    RedactionRule("password option", cues="mysql mariadb", mask=_literal,
         pattern=rf"(?:mysql|mariadb)[^\n|;&]{{0,160}}? -p{_VALUE}",
         sample="mysql -u root -p{12} main"),
    RedactionRule("password option", cues="sshpass login mongo", mask=_flag_value,
         pattern=rf"(?:sshpass|\w login|mongo(?:sh|dump|restore))\b(?: (?!-p)[^\s|;&]{{1,80}}+){{0,8}}+ -p *+{_VALUE}",
         sample="docker login -u ci -p {12}"),
    RedactionRule("password option", cues="redis-cli", mask=_flag_value,
         pattern=rf"redis-cli[^\n|;&]{{0,160}}? -a ++{_VALUE}",
         sample="redis-cli -a {12} ping"),
    RedactionRule("password option", cues="sqlcmd zip ldap", mask=_flag_value,
         pattern=rf"(?:(?:sqlcmd|zip) [^\n|;&]{{0,160}}?-P|ldap[a-z]{{1,12}}+ [^\n|;&]{{0,160}}?-w) ++{_VALUE}",
         sample="sqlcmd -U sa -P {12}"),
    RedactionRule("password on stdin", cues="-stdin sudo chpasswd", mask=_literal,
         pattern=rf"(?:echo(?: -n)?|printf) {_VALUE}{_QUOTE}? ?\| ?"
                 r"(?:sudo -S|chpasswd|[^\n|;&]{1,160}?--password-stdin)",
         sample="echo {12} | docker login -u ci --password-stdin"),
    RedactionRule("password hash", cues="$1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2", mask=MASK,
         pattern=r"\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w./+=,$]{20,}+",
         sample="root:$6${8}${43}:19000"),
    RedactionRule("assigned secret", cues=_SECRET_CUES, then=r"\S{0,16}?[ \t]*+[:=：＝]", mask=_assigned,
         pattern=rf"(?P<name>{_SECRET_NAME}){_QUOTE}?\]?(?P<sign>{_SIGN}){_VALUE}",
         sample="PGPASSWORD={12} psql"),
    RedactionRule("assigned secret", cues="password passphrase secret token api 密码 口令 密钥 令牌",
         mask=_unless_words,
         then=r" is | key is |[是为]| '|(?<=_authtoken) |_access_key ",
         pattern=rf"(?:(?i:password|passphrase|secret|token|api key) is |(?:密码|口令|密钥|令牌)[是为] ?|PASSWORD (?=')"
                 rf"|(?:_authToken|secret_access_key) ){_QUOTE}?(?!{_REFERENCE})(?P<hit>[\w!#$%&*+/=?@^~-]{{6,}}+)",
         sample="the password is {12}"),
    RedactionRule("secret near its name", then=r"[\s\S]{0,100}?\d", mask=_near_its_name,
         cues=f"{_SECRET_CUES} cookie sid login identified",
         pattern=rf"{_NEARBY_NAME}(?={_GAP}{_WORD_WITH_A_DIGIT}(?![(]|\.[A-Za-z]))",
         sample="<password>Hunter{4}</password>"),
)
# fmt: on
