"""What is no secret, yet points to a person, a machine or a company, and so is kept out of what gets published."""

import re

from gates.redaction.rule import AFTER_ESCAPE, WIDE_PUNCTUATION, Match, Rule

# Nothing in a URL says that it is private, so only those that look like public documentation stay.
_PUBLIC_SITES = """
    python.org pypi.org pythonhosted.org pypa.io readthedocs.io readthedocs.org pytest.org astral.sh numpy.org
    pydata.org pytorch.org pydantic.dev palletsprojects.com djangoproject.com rust-lang.org docs.rs crates.io go.dev
    golang.org nodejs.org npmjs.com npmjs.org pnpm.io yarnpkg.com bun.sh deno.com typescriptlang.org eslint.org
    react.dev nextjs.org vuejs.org vite.dev vitest.dev jestjs.io playwright.dev ruby-lang.org rubygems.org php.net
    kotlinlang.org swift.org gradle.org apache.org spring.io cppreference.com llvm.org cmake.org gnu.org kernel.org
    man7.org debian.org archlinux.org brew.sh git-scm.com curl.se nginx.org kubernetes.io postgresql.org sqlite.org
    redis.io mozilla.org w3.org whatwg.org ietf.org rfc-editor.org json-schema.org wikipedia.org stackoverflow.com
    learn.microsoft.com
"""
_PRIVATE_HOST = r"""(?x)
    (?:^|[.-]) (?:internal|intranet|intra|corp|private|staging|local|localhost|lan|home|test) (?:$|[.-])
    | ^[^.]*$ | ^[\d.]+$ | ^docs\.(?:google|qq)\.com$"""


def _url(match: Match) -> str | None:
    host, path = match["host"].lower(), match["path"]
    is_known = any(f".{host}".endswith(f".{site}") for site in _PUBLIC_SITES.split())
    is_manual = re.match(r"(?:docs?|developers?)\.", host) or re.match(r"/(?:docs?|documentation|manual)\b", path)
    return None if is_known or (is_manual and not re.search(_PRIVATE_HOST, host)) else "<url>"


def _ipv4(match: Match) -> str | None:
    """The loopback and wildcard addresses are the same on every machine, and a fix often turns on them."""
    before = match.string[max(match.start() - 10, 0) : match.start()].lower()
    is_version = re.search(r"(?:version:? |[=<>~]=|[a-z]-)$", before)
    is_address = all(int(part) < 256 for part in match[0].split("."))
    return "<ip>" if is_address and not is_version and match[0] not in ("127.0.0.1", "0.0.0.0") else None


def _ipv6(match: Match) -> str | None:
    is_address = match[0].count(":") == 7 or match[0].count("::") == 1
    return "<ip>" if is_address and re.search(r"\d", match[0]) else None


def _base64(match: Match) -> str | None:
    """Encoded bytes are about 40% capitals and seldom spell syllables, unlike long names, paths and hashes."""
    run = match[0]
    capitals = sum(map(str.isupper, run)) / len(run)
    is_hash = re.fullmatch(r"[0-9A-Fa-f]{1,128}", run)
    is_unbroken = len(run) >= 100 and run.rstrip("=").isalnum()
    syllables = sum(len(word) for word in re.findall(r"[a-z]{3,}", run) if re.search("[aeiouy]", word)) / len(run)
    is_noise = capitals >= 0.2 and syllables < 0.35 and run != run.upper()
    return "<base64>" if not is_hash and (is_unbroken or is_noise) else None


_URL_CHARACTER = rf"[^\s\"'`<>()\[\]\\.,;:{WIDE_PUNCTUATION}]"

# fmt: off
IDENTIFIERS = (
    Rule("private URL", cues="://", mask=_url,
         pattern=rf"(?:(?<![A-Za-z0-9+])|{AFTER_ESCAPE})(?!file:)[A-Za-z][A-Za-z0-9+]{{1,20}}+://(?:[^\s/@]{{1,200}}+@)?"
                 r"(?P<host>[\w-]++(?:\.[\w-]++)*+|\[[\da-fA-F:]++\])"
                 rf"(?P<path>(?:[.,;:]{{0,3}}+(?:{_URL_CHARACTER}|<secret>))*+)",
         sample="https://wiki.acme.com/{12}"),
    Rule("private URL", cues="git@", mask="<url>",
         pattern=r"git@[\w.-]++:[\w./~-]++",
         sample="git@github.com:acme/{12}.git"),
    Rule("e-mail address", cues="@", mask="<email>",
         pattern=r"(?<![\w.%+-])[\w.%+-]++@(?!\dx\.)(?:[A-Za-z0-9-]++\.(?=[A-Za-z0-9]))++[A-Za-z]{2,}+",
         sample="{8}@example.com"),
    Rule("private host", cues=".internal .corp .intranet .lan", mask="<host>",
         pattern=r"(?<![\w.-])(?:[A-Za-z0-9-]++\.){1,6}(?:internal|corp|intranet|lan)(?![\w(-]|\.\w)",
         sample="{8}.acme.internal:5432"),
    Rule("UUID", cues="-", mask="<uuid>",
         pattern=r"[0-9a-fA-F]{8}-(?:[0-9a-fA-F]{4}-){3}[0-9a-fA-F]{12}",
         sample="0199a3c4-7b1e-4c2d-9f3a-5e6d7c8b9a01"),
    Rule("IP address", cues=".", mask=_ipv4,
         pattern=rf"(?=\d{{1,3}}\.\d)(?:(?<![\w.])|{AFTER_ESCAPE})\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?!\w|\.\d)",
         sample="10.20.30.40:5432"),
    Rule("IP address", cues=":", mask=_ipv6,
         pattern=rf"(?=\w{{4}}:)(?:(?<![\w:])|{AFTER_ESCAPE})"
                 rf"[0-9a-fA-F]{{4}}(?:::?[0-9a-fA-F]{{1,4}}+){{1,7}}+(?!\w)",
         sample="2001:db8::8a2e:370:7334"),
    Rule("long base64", cues="", mask=_base64,
         pattern=r"(?<![\w+/-])[\w+/-]{40,}+={0,2}",
         sample="{80}=="),
)
# fmt: on
