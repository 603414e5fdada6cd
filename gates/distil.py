"""Turns an episode into the draft of a lesson. This is where text is redacted and private paths are hidden."""

from attrs import field, frozen

from gates.episodes import Episode
from gates.fingerprint import Fingerprint
from gates.fix import Fix
from gates.identity import fingerprint_of
from gates.redaction import hide_paths, redact
from gates.steps import pitfalls_of, steps_of
from gates.symptom import LONGEST
from gates.titles import title_of


@frozen(kw_only=True)
class Draft:
    title: str
    symptom: str
    steps: tuple[str, ...] = ()
    pitfalls: tuple[str, ...] = ()
    fingerprint: Fingerprint
    host_only: bool = False
    """Whether it is about one host's sandbox or tool arguments."""
    fix: Fix | None = field(default=None, eq=False, repr=False)
    """What the gates judge. Unlike the rest it is not redacted: never store or show it."""


def distil(episode: Episode) -> Draft:
    def clean(text: str) -> str:
        return hide_paths(redact(text), episode.root)

    symptom = _shortened(clean(episode.symptom))
    if episode.success is None or episode.pair is None:
        return Draft(title=symptom, symptom=symptom, fingerprint=Fingerprint(symptom))
    fix = Fix(episode, episode.success, episode.pair)
    return Draft(
        title=clean(title_of(fix, symptom)),
        symptom=symptom,
        steps=tuple(map(clean, steps_of(fix))),
        pitfalls=tuple(map(clean, pitfalls_of(fix))),
        fingerprint=fingerprint_of(fix, symptom, clean),
        host_only=any(change.kind == "escalation" for change in fix.changes),
        fix=fix,
    )


def _shortened(symptom: str) -> str:
    """The end of a long line is kept too, as it often holds the reason."""
    if len(symptom) <= LONGEST:
        return symptom
    return f"{symptom[: LONGEST - 65].rstrip()}...{symptom[-60:].lstrip()}"
