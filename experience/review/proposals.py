"""What an agent may offer: a lesson, or phrases that should recall one. A person decides on both."""

import sys

from attrs import evolve

from experience import clock, intake
from experience.errors import ExperienceError
from experience.intake import Admission, Proposal
from experience.lessons import lifecycle
from experience.lessons.lesson import Evidence, Lesson, Origin, Text
from experience.library import Id, Library
from gates.redaction import hide_paths, redact
from gates.rules import judge_proposal

MAX_CHARACTERS = 100_000


def propose(library: Library, text: Text) -> Admission:
    """Through redaction, G5 to G8 and merging, to a candidate."""
    text, limit = _redacted(library, text), library.settings.max_record_chars
    verdicts = judge_proposal(text.title, text.steps, text.symptom, (*text.pitfalls, *text.triggers), limit)
    proposal = Proposal(text, Origin.AGENT, library.project, sys.platform)
    if not all(verdict.ok for verdict in verdicts):
        return Admission("refused", None, (*verdicts, intake.veto(library, proposal)))
    sighting = Evidence(session="", time=clock.now(), project=library.project.key, steps=text.steps, verdicts=verdicts)
    with library.store.writing():
        admission = intake.admit(library, proposal, sighting)
        if admission.lesson and admission.outcome == "merged":
            admission = admission._replace(lesson=propose_triggers(library, admission.lesson.id, text.triggers))
        return admission._replace(verdicts=(*verdicts, *admission.verdicts))


def propose_triggers(library: Library, lesson_id: Id, phrases: tuple[str, ...]) -> Lesson:
    """They wait beside the lesson's text, and recall nothing until a person approves them."""
    with library.store.writing():
        lesson = library.get(lesson_id)
        library.project.must_hold(lesson.id, lesson.project)
        if lesson.vetoed:
            raise ExperienceError(f"{lesson.id} was turned down by the user.")
        text = lesson.as_offered.text
        new = _redacted(library, Text("", (), triggers=phrases)).triggers
        revised = evolve(text, triggers=tuple(dict.fromkeys(text.triggers + new)))
        if revised == text:
            return lesson
        proposed = evolve(lesson, revision=lifecycle.within(revised, library.settings.max_record_chars))
        return library.store.change(lesson, proposed, library.actor.name, "proposed", "trigger phrases")


def _redacted(library: Library, text: Text) -> Text:
    if sum(map(len, text.parts)) > MAX_CHARACTERS:
        raise ExperienceError(f"G6: it is over the limit of {MAX_CHARACTERS:,} characters.")
    return text.rewritten(lambda part: hide_paths(redact(part.strip()), library.project.root))
