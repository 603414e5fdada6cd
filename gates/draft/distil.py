"""Turns an episode into the draft of a lesson. This is where text is redacted and private paths are hidden."""

from typing import NamedTuple

from attrs import evolve

from gates.draft.cleaning import Cleaner
from gates.draft.parts import example_of, remedy_of
from gates.draft.statement import fingerprint_of, statement_of, symptom_of
from gates.draft.stops import stops_for
from gates.draft.wording import sentence, steps_of, title_of
from gates.episodes.episode import Episode
from gates.fingerprint import Fingerprint
from gates.fix.analysis import Fix
from gates.problems.problem import Problem
from gates.remedy import Part, Remedy


class Draft(NamedTuple):
    title: str
    symptom: str
    fingerprint: Fingerprint
    steps: tuple[str, ...] = ()
    pitfalls: tuple[str, ...] = ()
    host_only: bool = False
    """Whether it is about one host's sandbox or tools."""
    remedy: Remedy | None = None
    fix: Fix | None = None
    """What the gates judge. Unlike the rest it is not redacted: never store or show it."""


def distil(episode: Episode) -> Draft:
    """The draft of what the episode itself shows. Without a remedy, it has no steps."""
    fix = Fix(episode, episode.success, episode.retry) if episode.success and episode.retry else None
    clean = Cleaner(episode.root, episode.runs)
    remedy = remedy_of(fix, statement_of(episode.problem, clean)) if fix else None
    return _draft(episode.problem, remedy, clean, fix)


def known_advice(episode: Episode, fix: Fix | None, is_sound: bool) -> Draft | None:
    """The draft of what the catalogue advises for the episode's problem, if it advises anything.

    If what the agent did instead `is_sound`, it is given as an example.
    """
    problem, known = episode.problem, episode.problem.known
    if not (known and known.advice):
        return None
    clean = Cleaner(episode.root, episode.runs)
    lead = Part("advice", new=problem.worded(known.advice, clean))
    is_same_work = fix is not None and fix.failed.stem == fix.passed.stem
    is_shown = known.proof is None or (
        fix and is_same_work and any(each.kind in known.proof for each in fix.all_differences)
    )
    got_there_otherwise = problem.is_typed and fix and (fix.interventions or fix.other_preparations)
    is_proved = episode.success and is_shown and not got_there_otherwise
    steps = [problem.worded(step, clean) for step in known.steps]
    if example := fix and is_sound and example_of(fix):
        steps = [*(steps or [sentence(lead.new)]), f"Here this passed: `{clean(example)}`"]
    remedy = Remedy(
        problem=statement_of(problem, clean),
        lead=lead,
        parts=(lead, *(Part("step", new=step) for step in steps)),
        command=problem.command if problem.run else "",
        doubt="" if is_proved else "no pass shows the advice at work",
    )
    return _draft(problem, remedy, clean, None)


def _draft(problem: Problem, remedy: Remedy | None, clean: Cleaner, fix: Fix | None) -> Draft:
    symptom, known = symptom_of(problem, clean), problem.known
    if remedy is None:
        return Draft(symptom, symptom, fingerprint_of(problem, clean), fix=fix)
    remedy = evolve(clean.remedy(remedy), symptom=symptom, stops=stops_for(problem, remedy, clean))
    return Draft(
        title=title_of(remedy),
        symptom=symptom,
        fingerprint=fingerprint_of(problem, clean, remedy),
        steps=steps_of(remedy),
        pitfalls=remedy.pitfalls,
        host_only=bool(known and (known.hosts or known.host_only)) or remedy.lead.kind == "escalation",
        remedy=remedy,
        fix=fix,
    )
