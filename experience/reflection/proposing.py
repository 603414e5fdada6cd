"""What each kind of proposal does. It adds a candidate, or something that waits beside a lesson, and never more.

Each leaves a suggestion on its lesson, which review shows: what the agent wants, and what its citations bear out.
"""

import sys
from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from experience.corrections import ways_in
from experience.decisions import merging
from experience.decisions.stops import record_of
from experience.errors import ExperienceError, StoreError
from experience.intake import Admission
from experience.lessons import lifecycle
from experience.lessons.lesson import Correction, Lesson, Origin, Stop
from experience.lessons.suggestion import Suggestion
from experience.lessons.wording import inert, shortened
from experience.library import Library
from experience.reflection import citations
from experience.reflection.answers import AgentsProposal, read_proposal
from experience.reflection.sources import Citable, ProjectTranscripts
from experience.review import proposals
from experience.store import failures, reflection
from experience.store.failures import FailedCall
from gates.fingerprint import RECIPE, Fingerprint
from gates.output.result import real_result
from gates.recipes import wording
from gates.redaction import hide_paths, redact
from gates.rules import judge_proposal
from gates.stops.pattern import parse
from gates.trace import Result

MOST_PROPOSALS = 30
_LONGEST_WHY = 400

Cited = Sequence[Citable]
Noted = tuple[Lesson, Suggestion]
"""The lesson that a proposal made or is about, and what the person is told of it."""


@frozen
class Receipt:
    outcome: str
    """`waits` or `refused`."""
    lesson: str | None
    note: str
    """What review will show, or why it was refused."""


def propose_all(library: Library, written: object, session: str = "") -> list[Receipt]:
    """One receipt for each proposal of a JSON array, in order. One that is refused stores nothing."""
    if not isinstance(written, list) or len(written) > MOST_PROPOSALS:
        raise ExperienceError(f"Give a JSON array of at most {MOST_PROPOSALS} proposals.")
    transcripts = ProjectTranscripts(library, session)
    receipts = []
    for one in written:
        try:
            proposal = read_proposal(one)
            receipts.append(_take(library, proposal, [*map(transcripts.find, dict.fromkeys(proposal.cites))]))
        except StoreError:
            raise
        except ExperienceError as error:
            receipts.append(Receipt("refused", None, str(error)))
    return receipts


def _take(library: Library, proposal: AgentsProposal, cited: Cited) -> Receipt:
    with library.store.writing():
        lesson, found = _KINDS[proposal.kind](library, proposal, cited)
        why = shortened(" ".join(hide_paths(redact(proposal.why), library.project.root).split()), _LONGEST_WHY)
        suggestion = evolve(
            found,
            finding=inert(redact(found.finding)),
            why=inert(why),
            citations=inert(f"{citations.summary_of(cited)} {_mismatch(library, lesson, cited)}".strip()),
            patterns=tuple(inert(redact(pattern)) for pattern in found.patterns),
        )
        reflection.suggest(library.store, lesson, library.actor.name, suggestion)
    return Receipt("waits", lesson.id, suggestion.worded())


def _lesson(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    """A new candidate. One for open problems stands for them all, and takes their failures as evidence."""
    platform, text = _platform_of(cited), proposal.text
    if not proposal.problems:
        lesson = _created(proposals.propose(library, text, platform))
        return lesson, citations.tried("Proposes this lesson.", proposal.steps, cited)
    first, *others = problems = list(dict.fromkeys(proposal.problems))
    met = {problem: _failures_of(library, problem, cited) for problem in problems}
    symptom, failed = met[first][-1].symptom, [failure for some in met.values() for failure in some]
    fingerprint = Fingerprint(symptom, digest=first, aliases=tuple(others))
    is_everywhere = len({one.platform for one in failed} - {None}) > 1
    admission = proposals.propose(
        library, evolve(text, symptom=symptom), None if is_everywhere else platform, fingerprint
    )
    lesson = attested = _created(admission)
    for failure in failed:
        attested = library.store.attest(attested, failure.evidence)
    lesson = library.store.change(lesson, attested, library.actor.name, "repeated", "the failures of its problem")
    also = "".join(f' It would also come at "{shortened(met[one][-1].symptom, 80)}".' for one in others)
    which = f"{len(problems)} open problems" if others else "an open problem"
    return lesson, citations.tried(f"Proposes this for {which}.{also}", proposal.steps, cited)


def _failures_of(library: Library, problem: str, cited: Cited) -> list[FailedCall]:
    """The failures of a problem that has no lesson here. Raises `ExperienceError` unless a cited call is one."""
    met = failures.of_problem(library.store, problem, library.project, None)
    if not (met and citations.shows_problem(problem, cited)):
        raise ExperienceError(f"No cited call failed with {shortened(problem, 40)}. Cite a sighting's first call.")
    for lesson in library.store.about(problem):
        if library.project.holds(lesson.project) and lesson.platform in (None, _platform_of(cited)):
            proposals.open_to_proposals(library, lesson.id)
            raise _known_already(lesson)
    return met


def _recipe(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    """A new candidate, whose targets are the files and commands that both its steps and the cited calls have."""
    if (size := sum(map(len, (proposal.title, *proposal.steps, *proposal.pitfalls)))) > wording.MOST_CHARACTERS:
        raise ExperienceError(f"It has {size:,} characters, and a recipe has at most {wording.MOST_CHARACTERS}.")
    if not citations.calls_in(cited):
        raise ExperienceError("A recipe must cite the calls that did the task.")
    work = wording.named_in([*map(redact, proposal.steps)], citations.work_in(cited))
    task = Fingerprint(redact(proposal.title).casefold())
    fingerprint = wording.fingerprint_of(work) if work.parts else evolve(task, digest=RECIPE + task.digest)
    lesson = _created(proposals.propose(library, proposal.text, _platform_of(cited), fingerprint))
    return lesson, citations.tried("Proposes this recipe.", proposal.steps, cited)


def _platform_of(cited: Cited) -> str:
    return next((one.session.platform for one in cited if one.session.platform), sys.platform)


def _correction(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    if not citations.was_said(proposal.said, cited):
        raise ExperienceError("`said` must be the person's own words, exactly as a cited prompt has them.")
    said, rule = (hide_paths(redact(part), library.project.root) for part in (proposal.said, proposal.rule))
    proposals.must_pass(judge_proposal(rule, [rule], max_chars=library.settings.max_record_chars))
    lesson = _created(ways_in.propose(library, Correction(said, "", rule, {"source": "reflect"})))
    return lesson, Suggestion(f'Proposes this rule. You did say: "{shortened(said, _LONGEST_WHY)}".')


def _wording(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    old = proposals.open_to_proposals(library, proposal.lesson).as_offered
    text = evolve(old.text, title=proposal.title, steps=proposal.steps, pitfalls=proposal.pitfalls or old.pitfalls)
    lesson = proposals.propose_text(library, old.id, text)
    return lesson, citations.tried("Proposes new wording, which waits for approval.", text.steps, cited)


def _phrases(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    lesson = proposals.propose_triggers(library, proposal.lesson, proposal.phrases)
    if not lesson.revision:
        raise ExperienceError(f"{lesson.id} has those phrases already.")
    return lesson, Suggestion("Proposes phrases that would recall it.")


def _stop(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    """The lesson with a stop that is not armed. A correction, or a lesson that has a stop, gets only a note."""
    lesson = proposals.open_to_proposals(library, proposal.lesson)
    stop = Stop(lifecycle.stop_patterns(proposal.patterns), once=not lesson.correction)
    for pattern in stop.patterns:
        if not (stopped := citations.stopped_by(parse(pattern), cited)):
            raise ExperienceError(f"`{pattern}` matches none of the cited calls.")
        if not lesson.correction and any(real_result(call) is Result.OK for call in stopped):
            raise ExperienceError(f"`{pattern}` matches a cited call that passed.")
    record = record_of(library.store, library.project, lesson, stop)
    if record.passed and not lesson.correction:
        raise ExperienceError(f"A fix stops only what is wrong as written, and this {record}.")
    if lesson.stop or lesson.correction:
        finding = f"Proposes a stop, which {record}."
        return lesson, Suggestion(finding, action="stop", lessons=(lesson.id,), patterns=stop.patterns)
    lesson = library.store.change(lesson, evolve(lesson, stop=stop), library.actor.name, "proposed", "a stop")
    return lesson, Suggestion("Proposes a stop, which approval would arm.")


def _merge(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    other, kept = (proposals.open_to_proposals(library, name) for name in (proposal.lesson, proposal.into))
    merging.must_be_mergeable(kept, other)
    finding = f'Takes it for a repeat of "{shortened(kept.title, 80)}".'
    return other, Suggestion(finding, action="merge", lessons=(kept.id, other.id))


def _reject(library: Library, proposal: AgentsProposal, cited: Cited) -> Noted:
    lesson = proposals.open_to_proposals(library, proposal.lesson)
    action = "reject" if lesson.waits else "supersede"
    return lesson, Suggestion("Would turn it down.", action=action, lessons=(lesson.id,))


_KINDS: dict[str, Callable[[Library, AgentsProposal, Cited], Noted]] = {
    "lesson": _lesson,
    "recipe": _recipe,
    "correction": _correction,
    "wording": _wording,
    "phrases": _phrases,
    "stop": _stop,
    "merge": _merge,
    "reject": _reject,
}


def _created(admission: Admission) -> Lesson:
    proposals.must_pass(admission.verdicts)
    assert admission.lesson, "what no gate refused is stored"
    if admission.outcome != "created":
        raise _known_already(admission.lesson)
    return admission.lesson


def _known_already(lesson: Lesson) -> ExperienceError:
    return ExperienceError(f"{lesson.id} is about this already. If yours is better, propose a `wording`.")


def _mismatch(library: Library, lesson: Lesson, cited: Cited) -> str:
    """A warning if the lesson was captured from failed calls, and the agent cites none of them."""
    if lesson.origin is not Origin.AUTO or lesson.correction:
        return ""
    own = {one.call for one in library.store.evidence(lesson)}
    is_about_it = any(call.id in own for _, call in citations.calls_in(cited))
    return "" if is_about_it else "None of those is a failure that this lesson came from."
