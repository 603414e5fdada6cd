"""Secrets on a command line, known by the option or the program that takes them."""

import re

from gates.redaction.rule import MASK, WIDE_PUNCTUATION, Match, RedactionRule, is_words
from gates.redaction.values import QUOTE, REFERENCE, VALUE, literal, looks_made_up

_SURE = (
    r"pass(?:word|wd|phrase|code)?|(?:store|key)pass|requirepass|pwd?|token|secret|mnemonic|seed-?phrase"
    r"|(?:api|access|account|secret|private|signing|encryption|master|license|auth)[_-]?key"
)
"""How the name of an option ends if its value is a secret."""
_UNSURE = r"keys?|auth|credentials?|creds|pat|seed|jwt"
_SWITCH = r"(?i)-+(?:no|ask|with|use|show|skip|prompt|reset|generate|print|max|one|two|first|second|single|multi)[_-].*"
_NEXT_IN_PROSE = r"-.*|[A-Z_]{1,15}|is|was|to|or|and|for|with|must|flag|option|argument|requires"
_SOURCE = r"(?:id|type|src|source)=.*|(?:env|file|fd|pass):.*|stdin"
"""Docker's and OpenSSL's ways to say where a secret comes from."""
_GROUPS = ("root", "wheel", "staff", "users", "nogroup", "nobody", "docker", "www-data")
_ORACLE = r"(?i)\b(?:sqlplus|sqlldr|expdp|impdp|rman|connect|thin:)(?: -\w+| target| userid=)* ?$"
_SAME_COMMAND = r"[^\n|;&]{0,160}?"


def _value(match: Match) -> str | None:
    """Not the next option, nor the next word of a sentence about the flag."""
    return None if re.fullmatch(f"{_NEXT_IN_PROSE}|{_SOURCE}", match["hit"]) else literal(match)


def _named_option(match: Match) -> str | None:
    option, value = match["option"], match["hit"]
    if re.fullmatch(_SWITCH, option) or re.search(r"(?i)(?:by|com)pass$|public[_-]?key$", option):
        return None
    if not re.search(rf"(?i)(?:{_SURE})$", option):
        is_random = looks_made_up(value) and len(value) >= 16 and not re.search(r":|[/=$].*[.-]", value)
        return _value(match) if is_random else None
    is_doubtful = not option.startswith("--") or option.lower().endswith(("pw", "pwd", "-pass"))
    is_plain = (is_words(value) and not re.search(r"(?i)passw|(?:store|key|^--)pass", option)) or len(value) < 3
    return None if is_doubtful and is_plain else _value(match)


def _after_a_user(match: Match) -> str | None:
    """`curl -u` takes a user and a password, and `docker -u` a user and a group."""
    before = match.string[max(match.start() - 300, 0) : match.start()]
    programs = re.findall(r"\b(?:(curl|wget|http)|docker|podman|nerdctl)\b", before)
    if programs and programs[-1]:
        return MASK
    is_group = match["hit"] in (match["user"], *_GROUPS) or (programs and is_words(match["hit"]))
    return None if is_group else MASK


def _oracle_login(match: Match) -> str | None:
    """`owner/repository@branch` has the same form."""
    before = match.string[max(match.start() - 40, 0) : match.start()]
    is_oracle = re.search(_ORACLE, before)
    return MASK if is_oracle or (looks_made_up(match["hit"]) and not re.search(r"[.-]", match["hit"])) else None


def _taken_by(programs: str, option: str, sample: str) -> RedactionRule:
    """The rule for programs whose `option`, a pattern, has too short a name to tell."""
    pattern = rf"(?:{'|'.join(programs.split())})\b{_SAME_COMMAND} (?:{option}){VALUE}"
    return RedactionRule("password option", cues=programs.lower(), pattern=pattern, mask=_value, sample=sample)


# fmt: off
OPTIONS = (
    RedactionRule("password option", cues="pass pw token secret key mnemonic seed auth cred -pat jwt",
         then=r"[a-z-]{0,8}+ ", mask=_named_option,
         pattern=rf"(?<![\w-])(?P<option>--?(?i:(?:[a-z][\w.-]{{0,40}}?)??(?:{_SURE}|{_UNSURE}))) ++(?={VALUE})",
         sample="deploy --password {12}"),
    RedactionRule("password option", cues="pass:", mask=literal,
         pattern=rf"-pass\w{{0,4}}+ {QUOTE}?pass:{VALUE}",
         sample="openssl rsa -passin pass:{12}"),
    RedactionRule("password option", cues="-u --proxy-user -auth", mask=_after_a_user,
         pattern=rf"(?<!\S)(?:-u *+|--(?:proxy-user|user|(?:basic-)?auth)[ =]){QUOTE}?(?P<user>[\w.@-]*+):"
                 rf"(?!{REFERENCE}|\d{{1,5}}\b|//)(?P<hit>[^\s\"'`{WIDE_PUNCTUATION}]++)",
         sample="curl -u admin:{12} example.com"),
    RedactionRule("password option", cues="curl", mask=MASK,
         pattern=rf"curl {_SAME_COMMAND}(?:-u|--user) {QUOTE}?(?P<hit>[\w-]{{16,}}+):(?![^\s\"'])",
         sample="curl -u {24}: example.com"),
    RedactionRule("password option", cues="mysql mariadb 7z", mask=literal,
         pattern=rf"(?:mysql|mariadb|\b7z[az]? (?=[a-z] )){_SAME_COMMAND} -p{VALUE}",
         sample="mysql -u root -p{12} main"),
    RedactionRule("password option", cues="sshpass login mongo", mask=_value,
         pattern=rf"(?:sshpass|\w login|mongo(?:sh|dump|restore))\b(?: (?!-p)[^\s|;&]{{1,80}}+){{0,8}}+ -p *+{VALUE}",
         sample="docker login -u ci -p {12}"),
    _taken_by("redis-cli valkey-cli", "-a ++", "redis-cli -a {12} ping"),
    _taken_by("sqlcmd bcp zip ipmitool mosquitto_pub mosquitto_sub", "-P ++", "sqlcmd -U sa -P {12}"),
    _taken_by("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd -generic-password", "-w ++",
              "ldapsearch -x -w {12}"),
    _taken_by("twine cqlsh cypher-shell -keychain", "-p ++", "security unlock-keychain -p {12}"),
    _taken_by("openssl nuget", "-[kK] ++", "openssl enc -aes-256-cbc -k {12}"),
    _taken_by("ssh-keygen", "-[NP] ++(?![\"']{2})", "ssh-keygen -t ed25519 -N {12}"),
    _taken_by("signtool", "/p ++", "signtool sign /f app.pfx /p {12} app.exe"),
    _taken_by("smbclient rpcclient", r"-U [\w\\/.-]++%", "smbclient //files/a -U jane%{12}"),
    _taken_by("htpasswd", r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:[^\s|;&>]++ (?![|;&>-])){1,2}",
              "htpasswd -b users jane {12}"),
    _taken_by("ConvertTo-SecureString", "(?:-String )?(?=[\"'])", "ConvertTo-SecureString '{12}' -AsPlainText"),
    _taken_by("secret", r"set \w++ (?:-b|--body)[ =]", "gh secret set DEPLOY --body {12}"),
    RedactionRule("password option", cues="set config", then=r"x? ", mask=_value,
         pattern=rf"\b(?:setx?|config)(?: --?[a-z]{{1,12}}+){{0,2}}+ {QUOTE}?[\w.:/-]{{0,80}}?(?<![a-z])(?i:{_SURE})"
                 rf"{QUOTE}? (?=[\"']|\S{{0,40}}\d){VALUE}",
         sample="git config --global github.token {12}"),
    RedactionRule("password in a login", cues="@", mask=_oracle_login,
         pattern=rf"(?<![\w./@-])\w++/(?!{REFERENCE})(?P<hit>[^\s/@\"'<>]{{1,80}}+)"
                 r"@(?!v?\d++(?:\.\d++){0,2}+(?!\.\d)|(?:main|master|latest|HEAD|sha256)\b|[0-9a-f]{7,40}\b)(?=[\w/])",
         sample="sqlplus scott/{12}@orcl"),
    RedactionRule("password on stdin", cues="-stdin sudo chpasswd --with-token", mask=literal,
         pattern=rf"(?:echo(?: -n)?|printf) {VALUE}{QUOTE}? ?\| ?"
                 r"(?:sudo -S|chpasswd|[^\n|;&]{1,160}?--(?:password-stdin|with-token))",
         sample="echo {12} | docker login -u ci --password-stdin"),
)
# fmt: on
