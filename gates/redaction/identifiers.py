"""What is no secret, yet points to a person, a machine or a company, and so is kept out of what gets published."""

import re

from gates.redaction.rule import AFTER_ESCAPE, WIDE_PUNCTUATION, Match, RedactionRule, share_in_syllables

# Nothing in a URL says that it is private, so only those that look like public documentation stay.
_PUBLIC_SITES = """
    python.org pypa.io readthedocs.io readthedocs.org pytest.org astral.sh numpy.org
    pydata.org pytorch.org pydantic.dev palletsprojects.com djangoproject.com rust-lang.org docs.rs go.dev
    golang.org nodejs.org pnpm.io yarnpkg.com bun.sh deno.com typescriptlang.org eslint.org
    react.dev nextjs.org vuejs.org vite.dev vitest.dev jestjs.io playwright.dev ruby-lang.org php.net
    kotlinlang.org swift.org gradle.org apache.org spring.io cppreference.com llvm.org cmake.org gnu.org kernel.org
    man7.org debian.org archlinux.org brew.sh git-scm.com curl.se nginx.org kubernetes.io postgresql.org sqlite.org
    redis.io mozilla.org w3.org whatwg.org ietf.org rfc-editor.org json-schema.org wikipedia.org stackoverflow.com
    learn.microsoft.com cloud.google.com hexdocs.pm elixir-lang.org rubyonrails.org js.org angular.dev svelte.dev
    vitejs.dev biomejs.dev prettier.io expressjs.com tiangolo.com sqlalchemy.org scipy.org scikit-learn.org
    tensorflow.org matplotlib.org python-poetry.org pre-commit.com rust-lang.github.io serde.rs tokio.rs dart.dev
"""
_PRIVATE_HOST = r"""(?x)
    (?:^|[.-]) (?:internal|intranet|intra|corp|private|staging|local|localhost|lan|home|test) (?:$|[.-])
    | ^(?:admin|api|app|confluence|git|gitlab|github|jira|portal|wiki)\.
    | ^[^.]*$ | ^[\d.]+$ | ^docs\.(?:google|qq)\.com$"""

_THIS_MACHINE = r"(?:[\w-]+\.)*localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|host\.(?:docker|containers)\.internal"


def _url(match: Match) -> str | None:
    host, path = match["host"].lower(), match["path"]
    is_known = any(f".{host}".endswith(f".{site}") for site in _PUBLIC_SITES.split())
    is_manual = re.match(r"(?:docs?|developers?)\.", host) or re.match(r"/(?:docs?|documentation|manual)\b", path)
    return None if is_known or (is_manual and not re.search(_PRIVATE_HOST, host)) else "<url>"


def _remote_url(match: Match) -> str | None:
    return None if re.fullmatch(_THIS_MACHINE, match["host"].lower()) else _url(match)


def _host(match: Match) -> str | None:
    return None if re.fullmatch(_THIS_MACHINE, match[0]) else "<host>"


def _ipv4(match: Match) -> str | None:
    """The loopback and wildcard addresses are the same on every machine, and a fix often turns on them."""
    before = match.string[max(match.start() - 10, 0) : match.start()].lower()
    is_version = re.search(r"(?:version:? |[=<>~]=)$", before) or (
        re.search(r"[a-z]-$", before) and not match[0].startswith(("10.", "172.", "192.168."))
    )
    is_address = all(int(part) < 256 for part in match[0].split("."))
    return "<ip>" if is_address and not is_version and match[0] not in ("127.0.0.1", "0.0.0.0") else None


def _ipv6(match: Match) -> str | None:
    is_address = match[0].count(":") == 7 or match[0].count("::") == 1
    return "<ip>" if is_address and re.search(r"\d", match[0]) else None


def _base64(match: Match) -> str | None:
    """Encoded bytes are about 40% capitals and seldom spell syllables, unlike long names, paths and hashes."""
    run = match[0]
    capitals = sum(map(str.isupper, run)) / len(run)
    is_hash, is_plain = re.fullmatch(r"[0-9A-Fa-f]{1,128}", run), run.rstrip("=").isalnum()
    is_unbroken = is_plain and len(run) >= 100
    is_noise = capitals >= 0.2 and share_in_syllables(run) < 0.35 and (is_plain or run != run.upper())
    return "<base64>" if not is_hash and (is_unbroken or is_noise) else None


_URL_CHARACTER = rf"[^\s\"'`<>()\[\]\\.,;:{WIDE_PUNCTUATION}]"
_URL_PATH = rf"(?P<path>(?:[.,;:]{{0,3}}+(?:{_URL_CHARACTER}|<secret>))*+)"
_LATIN = r"\w\u00c0-\u024f"

_URL = (
    rf"(?:(?<![A-Za-z0-9+])|{AFTER_ESCAPE})(?!file:)[A-Za-z][A-Za-z0-9+]{{1,20}}+://(?:[^\s/@]{{1,200}}+@)?"
    rf"(?P<host>[\w-]++(?:\.[\w-]++)*+|\[[\da-fA-F:]++\]){_URL_PATH}"
)

# fmt: off
_BESIDES_URLS = (
    RedactionRule("private URL", cues=".com/ .net/ .cn/", mask=_url,
         pattern=rf"(?<![\w./@-])(?P<host>(?:[\w-]++\.){{2,6}}(?:com|net|cn))(?=/){_URL_PATH}",
         sample="wiki.acme.com/{12}"),
    RedactionRule("escaped URL", cues=r":\/\/ %3a%2f%2f", mask="<url>",
         pattern=r"(?i:https?(?::\\/\\/|%3A%2F%2F))(?:[\w.%?=:-]|\\/)++",
         sample=r"https:\/\/acme.com\/{12}"),
    RedactionRule("private URL", cues="git@ .git", mask="<url>",
         pattern=r"git@[\w.-]++:[\w./~-]++|(?<![\w.-])[\w-]++(?:\.[\w-]++)++:(?:[\w.~-]++/)++[\w.-]++(?<=\.git)",
         sample="git@github.com:acme/{12}.git"),
    RedactionRule("e-mail address", cues="@ %40", then=r"[a-z0-9-]{1,63}+\.", mask="<email>",
         pattern=rf"(?<![{_LATIN}.%+-])(?:[{_LATIN}.+-]|%(?!40))++(?:@|%40)(?!\dx\.)"
                 r"(?:[A-Za-z0-9-]++\.(?=[A-Za-z0-9]))++[A-Za-z]{2,}+",
         sample="{8}@example.com"),
    RedactionRule("user and host", cues="@", mask="<user>",
         pattern=r"(?:(?P<ssh>ssh [^\n@|;&]{0,80}?)|(?<![\w.@/-]))(?P<hit>(?<![\w.-])[\w.-]++@[A-Za-z][\w-]*+)"
                 r"(?(ssh)|(?=:[~/]|:<path>))",
         sample="{8}@laptop:~$ ls"),
    RedactionRule("private host", cues=".internal .corp .intranet .lan .local", mask=_host,
         pattern=r"(?<![\w.-])(?:[A-Za-z0-9-]++\.){1,6}"
                 r"(?:internal|corp|intranet|lan|(?<=cluster\.)local|local(?=:\d{4}))(?![\w(-]|\.\w)",
         sample="{8}.acme.internal:5432"),
    RedactionRule("UUID", cues="-", then=r"[0-9a-f]{4}-", mask="<uuid>",
         pattern=r"[0-9a-fA-F]{8}-(?:[0-9a-fA-F]{4}-){3}[0-9a-fA-F]{12}",
         sample="0199a3c4-7b1e-4c2d-9f3a-5e6d7c8b9a01"),
    RedactionRule("IP address", cues=".", then=r"\d{1,3}\.\d{1,3}\.\d", mask=_ipv4,
         pattern=rf"(?=\d{{1,3}}\.\d)(?:(?<![\w.])|{AFTER_ESCAPE})\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?!\w|\.\d)",
         sample="10.20.30.40:5432"),
    RedactionRule("IP address", cues=":", then=r"(?<=[0-9a-f]{4}:):?[0-9a-f]", mask=_ipv6,
         pattern=rf"(?=\w{{4}}:)(?:(?<![\w:])|{AFTER_ESCAPE})"
                 rf"[0-9a-fA-F]{{4}}(?:::?[0-9a-fA-F]{{1,4}}+){{1,7}}+(?!\w)",
         sample="2001:db8::8a2e:370:7334"),
    RedactionRule("long base64", cues="", then=r"(?<![a-z0-9_+/-])[a-z0-9_+/-]{40}", mask=_base64,
         pattern=r"(?<![\w+/-])[\w+/-]{40,}+={0,2}",
         sample="{80}=="),
)
# fmt: on
IDENTIFIERS = (
    RedactionRule("private URL", cues="://", mask=_url, pattern=_URL, sample="https://wiki.acme.com/{12}"),
    *_BESIDES_URLS,
)
REMOTE_IDENTIFIERS = (
    RedactionRule("private URL", cues="://", mask=_remote_url, pattern=_URL, sample="https://wiki.acme.com/{12}"),
    *_BESIDES_URLS,
)
"""The same without the addresses of one's own machine, which work for whoever runs the command."""
