"""Secrets that are known by their shape alone, mostly by the prefix that their issuer gives them."""

import re

from gates.redaction.rule import MASK, WORD_START, Match, RedactionRule, is_words

PREFIXES = """
    npm_ pypi-AgE rubygems_ CLOJARS_ dckr_pat_ dckr_oat_ AKCp cmVmd hf_ api_org_ gsk_ xai- pplx- ABSK bedrock-api-key-
    glpat- glcbt- gldt- glffct- glft- glimt- glagent- gloas- glptt- glrt- glsoat- GR1348941 ATATT3 sgp_ squ_ sqp_ sqa_
    dop_v1_ doo_v1_ dor_v1_ LTAI HRKU- fo1_ fm1a_ fm1r_ fm2_ tk-us- sha256~ pscale_ sbp_ sb_secret_ pul- pnu_ ico-
    hvs. hvb. dp.pt. dp.st. ops_eyJ AGE-SECRET-KEY- tskey- glc_ glsa_ sntrys_ sntryu_ dt0c01. NRAK- NRII- PMAK-
    shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- EAAA EAAC EAAM FLWSECK duffel_ shippo_ EZAK EZTK SG. xkeysib-
    lin_api_ ntn_ rdme_ tfp_ fio-u- p8e- s-s4t2 sm_aat_ sm_pat_ sm_sat_ ZXlK
"""
"""A random run of characters after one of these is a token. Adding a service is adding its prefix."""
_PREFIX = "|".join(prefix.replace(".", r"\.") for prefix in PREFIXES.split())
_NAME = r"[a-z]{3,}(?:[A-Z][a-z]{2,})*|[A-Z]{3,}|\d+"


def _if_random(match: Match) -> str | None:
    """A prefix also starts names, as in `npm_config_registry` and `hf_hub_download_v2`."""
    start = match["body"][:24]
    pieces = re.split(r"[_./=+-]", start)
    is_name = len(pieces) > 1 and sum(len(one) for one in pieces if re.fullmatch(_NAME, one)) > len(start) / 2
    return None if is_name or len(start) < 16 else MASK


def _unless_words(match: Match) -> str | None:
    return None if is_words(match[0]) else MASK


def _shape(kind: str, cues: str, pattern: str, sample: str, then: str = "") -> RedactionRule:
    return RedactionRule(kind, cues=cues, then=then, pattern=pattern, mask=MASK, sample=sample)


_HEX = "0f1e2d3c4b5a6978"

# fmt: off
TOKENS = (
    RedactionRule("API key", cues="sk-", mask=_unless_words, pattern=rf"{WORD_START}sk-[\w-]{{12,}}+",
         sample="sk-ant-api03-{40}"),
    _shape("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
           r"(?:gh[pousr]_[A-Za-z0-9]{8}|github_pat_\w{12})\w*+", "ghp_{36}"),
    _shape("AWS access key", "akia asia abia acca a3t",
           r"(?:AKIA[A-Z0-9]{8}|ASIA[A-Z0-9]{16}|\b(?:ABIA|ACCA|A3T\w)[A-Z2-7]{16}\b)[A-Za-z0-9]*+",
           "AKIA" "Q7ZX4M2B{8}"),
    _shape("Slack token", "xox xapp-", r"(?:xox[abeoprs]|xapp)-[\w-]{10,}+", "xoxb-{12}-{24}"),
    _shape("Google key", "aiza ya29. gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}+", "AIza{35}"),
    _shape("Stripe key", "k_live_ k_test_ k_prod_ whsec_",
           rf"{WORD_START}(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{{10,}}+", "sk_live_{24}"),
    RedactionRule("service token", cues=PREFIXES.lower(), then=r"[\w+/=.-]{16}", mask=_if_random,
         pattern=rf"{WORD_START}(?:{_PREFIX})(?P<body>[\w+/=-]++(?:\.++[\w+/=-]++)*+)",
         sample="glpat-{20}"),
    _shape("service token", "sk key-", rf"{WORD_START}(?:SK|key-)[0-9A-Za-z]{{32}}(?![\w-])", "key-{32}"),
    _shape("Databricks token", "dapi", rf"{WORD_START}dapi[0-9a-f]{{32}}(?:-\d)?", f"dapi{_HEX * 2}"),
    _shape("Azure client secret", "q~", r"[\w~.-]{3}\dQ~[\w~.-]{31,}+", "abc8Q~{34}"),
    _shape("Terraform token", ".atlasv1.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}+", "{14}.atlasv1.{67}"),
    _shape("Telegram token", ":aa", r"(?<!\d)\d{6,16}+:AA[\w-]{30,}+", "bot123456789:AA{33}"),
    _shape("1Password key", "a3-", WORD_START + r"A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}+){4,5}",
           "A3-" "Q7ZX4M-2BQ7ZX-4M2BQ-7ZX4M-2BQ7Z-X4M2B"),
    _shape("Cloudflare key", "v1.0-", r"v1\.0-[0-9a-f]{24}-[0-9a-f]{100,}+", f"v1.0-{_HEX}01234567-{_HEX * 9}"),
    _shape("Octopus key", "api-", WORD_START + r"API-(?=[A-Z]{0,25}\d)[A-Z0-9]{26,}+",
           "API-" "Q7ZX4M2BQ7ZX4M2BQ7ZX4M2BQ7", r"\w{26}"),
    _shape("MaxMind key", "_mmk", WORD_START + r"[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk", "{6}_{29}_mmk"),
    _shape("Mailchimp key", "-us", WORD_START + r"[0-9a-f]{32}-us\d{1,2}\b", f"{_HEX * 2}-us14", r"\d"),
    _shape("service token", "pat sat.",
           WORD_START + r"(?:pat[A-Za-z0-9]{14}\.[0-9a-f]{64}|[ps]at\.[\w-]{22}\.\w{24}\.\w{20})", "pat.{22}.{24}.{20}",
           r"\w{14}\.|\.?[\w-]{22}\."),
    _shape("code in a URL", "?code= &code=", r"[?&]code=(?P<hit>[\w.%/+=~-]{20,}+)",
           "https://example.com/cb?code={24}"),
    _shape("JWT", "eyj", rf"{WORD_START}eyJ[\w-]{{12,}}+(?:\.[\w-]++)*+", "eyJ{20}.eyJ{30}.{43}"),
    _shape("webhook", "hooks.slack.com /api/webhooks/ /webhookb2/",
           r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
           r"|office\.com/webhookb2)/(?P<hit>[\w/@-]{16,}+)", "https://hooks.slack.com/services/T0/B0/{24}"),
    _shape("password hash", "$1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2",
           r"\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w./+=,$]{20,}+", "root:$6${8}${43}:19000"),
)
# fmt: on
