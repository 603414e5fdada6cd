"""The ways in for a correction: overheard in a session, logged by a program, proposed by an agent, or stated."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import evolve

from experience import clock, intake
from experience.corrections import drafting, sync
from experience.intake import Admission, Proposal
from experience.lessons import lifecycle
from experience.lessons.lesson import Correction, Evidence, Lesson, Origin, Status, Stop, Text
from experience.lessons.wording import shortened
from experience.projects import Project
from gates.correction import Heard
from gates.correction.grammar import Stance
from gates.correction.statements import Statement, rules_in
from gates.redaction import hide_paths, redact
from gates.shell import invocations
from gates.trace import Session

if TYPE_CHECKING:
    from experience.library import Library

_LONGEST_REMARK = 500


def keep(library: Library, heard: Heard, session: Session, project: Project | None) -> Admission:
    """Store an overheard rule as a candidate, or as evidence for one. `session.id` is the id that its forks share."""

    def private(text: str) -> str:
        return hide_paths(redact(text), project.root if project else "")

    rule, action = private(heard.rule), private(heard.action)
    said = private(heard.said) if len(heard.said) <= _LONGEST_REMARK else rule
    response = action or shortened(private(heard.response), _LONGEST_REMARK)
    correction = drafting.cleaned(
        Correction(said, response, rule, {"source": "refusal" if heard.refusal else "prompt"})
    )
    text = drafting.text_of(evolve(correction, user_input=""), action)  # The rule is already in the person's words.
    held = "" if heard.lasts else "it may only have steered one task"
    proposal = Proposal(
        text, Origin.AUTO, project, fingerprint=Statement.of(rule).fingerprint, correction=correction, held=held
    )
    sighting = Evidence(
        session=session.id,
        call=heard.occurrence,
        time=clock.at(heard.time),
        host=session.host,
        project=project.key if project else None,
        steps=text.steps,
    )
    return _admit(library, proposal, sighting)


def log(library: Library, correction: Correction) -> Lesson:
    """Store a correction as a candidate of its own, for every project, and append it to the file."""
    correction = drafting.cleaned(correction)
    proposal = Proposal(drafting.text_of(correction, correction.agent_response), Origin.AGENT, correction=correction)
    with library.store.writing():
        lesson = intake.admit(library, proposal, Evidence(session="", time=clock.now())).lesson
        assert lesson, "without a fingerprint or a limit, a correction is always created"
        sync.write(library, lesson, correction)
        return lesson


def propose(library: Library, correction: Correction) -> Admission:
    """Store an agent's report of being corrected. Only a rule that stands alone can be known again, or vetoed."""
    correction = drafting.cleaned(correction)
    text = drafting.text_of(correction, correction.agent_response)
    fingerprint = Statement.of(text.steps[0]).fingerprint if rules_in(text.steps[0], Stance.OBJECTION) else None
    proposal = Proposal(text, Origin.AGENT, library.project, fingerprint=fingerprint, correction=correction)
    return _admit(library, proposal, Evidence(session="", time=clock.now(), project=library.project.key))


def wording(library: Library, rule: str, action: str = "") -> Text:
    """What `state` would store."""
    rule = library.storable(Text(rule, (rule,))).steps[0]
    return evolve(drafting.text_of(Correction(rule, "", rule), redact(action)), steps=(rule,))


def stop_for(text: Text, action: str = "", once: bool = False) -> Stop | None:
    """What `state` would have stopped: what the rule forbids, or else the action that the person named with it."""
    stop, commands = lifecycle.stop_of_rule(text), [each.family for each in invocations(redact(action)) if each.program]
    if commands and not stop:
        stop = lifecycle.stop_of_rule(evolve(text, steps=(f"Never run `{commands[-1]}`, {text.steps[0]}",)))
    return stop and evolve(stop, once=stop.once or once)


def state(
    library: Library, rule: str, action: str = "", *, everywhere: bool = False, session: str = "", once: bool = False
) -> Lesson:
    """Store a person's own rule, verified at once. It replaces the words of a candidate that says the same."""
    library.actor.must_be_person()
    text = wording(library, rule, action)
    correction = drafting.cleaned(Correction(rule, action, rule))
    project = None if everywhere else library.project
    proposal = Proposal(
        text, Origin.MANUAL, project, fingerprint=Statement.of(text.steps[0]).fingerprint, correction=correction
    )
    sighting = Evidence(session=session, time=clock.now(), project=library.project.key)
    with library.store.writing():
        lesson = _admit(library, proposal, sighting).lesson
        if lesson and lesson.status is Status.VERIFIED and lesson.steps != text.steps:
            # Approved words are not overwritten on the strength of a likeness.
            same = [one for one in library.store.lessons(title=text.title, project=lesson.project) if one.correction]
            lesson = same[0] if same else _admit(library, proposal._replace(fingerprint=None), sighting).lesson
        assert lesson, "nothing is deferred without a limit"
        library.edit(lesson.id, evolve(text, pitfalls=tuple(dict.fromkeys(lesson.pitfalls + text.pitfalls))))
        lesson = library.approve(lesson.id, everywhere=everywhere)
        stop = stop_for(lesson.text, action, once)
        return library.set_stop(lesson.id, stop.patterns, stop.once) if stop and (once or not lesson.stop) else lesson


def _admit(library: Library, proposal: Proposal, sighting: Evidence) -> Admission:
    with library.store.writing():
        admission = intake.admit(library, proposal, sighting)
        if admission.lesson and admission.outcome == "created":
            sync.reflect(library, admission.lesson)
        return admission
