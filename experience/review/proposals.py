"""What an agent may offer: a lesson, or new text for one. A person decides on both."""

import sys
from collections.abc import Iterable

from attrs import evolve

from experience import clock, intake
from experience.errors import ExperienceError
from experience.intake import Admission, Proposal
from experience.lessons import lifecycle
from experience.lessons.lesson import Evidence, Lesson, Origin, Text
from experience.library import Id, Library
from gates.fingerprint import Fingerprint
from gates.redaction import hide_paths, redact
from gates.rules import judge_proposal
from gates.verdict import Verdict

MAX_CHARACTERS = 100_000


def propose(
    library: Library, text: Text, platform: str | None = "", fingerprint: Fingerprint | None = None
) -> Admission:
    """Through redaction, G5 to G8 and merging, to a candidate: by default for this platform, and with None for any."""
    text, platform = _redacted(library, text), sys.platform if platform == "" else platform
    verdicts = _judged(library, text)
    proposal = Proposal(text, Origin.AGENT, library.project, platform, fingerprint=fingerprint)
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
        lesson = open_to_proposals(library, lesson_id)
        text = lesson.as_offered.text
        new = _redacted(library, Text("", (), triggers=phrases)).triggers
        revised = evolve(text, triggers=tuple(dict.fromkeys(text.triggers + new)))
        if revised == text:
            return lesson
        proposed = evolve(lesson, revision=lifecycle.within(revised, library.settings.max_record_chars))
        return library.store.change(lesson, proposed, library.actor.name, "proposed", "trigger phrases")


def propose_text(library: Library, lesson_id: Id, text: Text) -> Lesson:
    """Through redaction and G5 to G7, to wait beside the lesson's text."""
    with library.store.writing():
        lesson, text = open_to_proposals(library, lesson_id), _redacted(library, text)
        must_pass(_judged(library, text))
        if (text := lifecycle.clean(text)) == lesson.text:
            raise ExperienceError(f"{lesson.id} says just that already.")
        return library.store.change(lesson, evolve(lesson, revision=text), library.actor.name, "proposed", "wording")


def open_to_proposals(library: Library, lesson_id: Id) -> Lesson:
    """The lesson, if it applies here and nobody has turned it down."""
    lesson = library.get(lesson_id)
    library.project.must_hold(lesson.id, lesson.project)
    if lesson.vetoed:
        raise ExperienceError(f"{lesson.id} was turned down by the user.")
    return lesson


def must_pass(verdicts: Iterable[Verdict]) -> None:
    if reasons := objections(verdicts):
        raise ExperienceError(f"It cannot be a lesson: {reasons}.")


def objections(verdicts: Iterable[Verdict]) -> str:
    """The reasons of the gates that refused, without their numbers. Empty if none did."""
    return "; ".join(dict.fromkeys(one.reason for one in verdicts if not one.ok))


def _judged(library: Library, text: Text) -> tuple[Verdict, ...]:
    others, limit = (*text.pitfalls, *text.triggers), library.settings.max_record_chars
    return judge_proposal(text.title, text.steps, text.symptom, others, limit)


def _redacted(library: Library, text: Text) -> Text:
    if sum(map(len, text.parts)) > MAX_CHARACTERS:
        raise ExperienceError(f"It is over the limit of {MAX_CHARACTERS:,} characters.")
    return text.rewritten(lambda part: hide_paths(redact(part.strip()), library.project.root))
