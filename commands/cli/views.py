"""How lessons look, wherever a verb shows one."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from attrs import evolve

from commands.cli.reply import Line, Span, Styled, Table, bold, count, dim, mark
from experience import clock, projects
from experience.lessons import ageing, notation, wording
from experience.lessons.lesson import Lesson, Origin, Status, Stop, Text
from gates.verdict import Verdict

if TYPE_CHECKING:
    from experience.capture import JudgedEpisode
    from experience.diagnosis import Diagnosis
    from experience.diagnosis.stops import StopExplanation
    from experience.library import Library
    from experience.review.inbox import Inbox
    from experience.store.health import Check

_NAMED = 20
_LAYERS_IN_WORDS = (
    "To reach the model, a lesson must be 1 stored, 2 usable here, 3 a match, 4 sent and 5 received.",
    "Two checks look closer at step 2: whether it is approved (2.5), and how it has aged (2.6).",
)
_COLOURS = {
    Status.CANDIDATE: "yellow",
    Status.AUTO_VERIFIED: "cyan",
    Status.VERIFIED: "green",
    Status.REJECTED: "red",
    Status.SUPERSEDED: "red",
}


def status(lesson: Lesson) -> Span:
    return Styled(lesson.status, _COLOURS[lesson.status])


def marks(lesson: Lesson) -> list[str]:
    holds = {
        "correction": lesson.correction is not None,
        "held": lesson.waits and bool(lesson.held),
        "stops": lesson.stop is not None and lesson.stop.armed and lesson.status is Status.VERIFIED,
        "pinned": lesson.pinned,
        "dormant": ageing.standing(lesson, clock.now()).dormant,
        "archived": lesson.archived,
        "rule": bool(lesson.rule_in),
        "vetoed": lesson.vetoed and lesson.status is Status.CANDIDATE,
        "review": bool(lesson.concern or lesson.revision),
    }
    return [name for name, held in holds.items() if held]


def scope(lesson: Lesson) -> str:
    return ", ".join(filter(None, (projects.name_of(lesson.project), lesson.platform, lesson.host)))


def listing(lessons: list[Lesson], with_project: bool = False) -> Table:
    def row(lesson: Lesson) -> list[Span]:
        source = [] if lesson.origin in (Origin.AUTO, Origin.MANUAL) else [lesson.origin]
        title = " ".join([lesson.title, *(f"[{name}]" for name in (*source, *marks(lesson)))])
        where = [dim(projects.name_of(lesson.project))] if with_project else []
        return [bold(lesson.id), status(lesson), dim(_making(lesson)), *where, title]

    return Table((), [row(lesson) for lesson in lessons])


def _making(lesson: Lesson) -> Origin:
    """Auto or manual. Of a lesson from elsewhere, only the traces of capture tell."""
    if lesson.origin in (Origin.IMPORTED, Origin.SHARED):
        return Origin.AUTO if lesson.fingerprint or lesson.sessions else Origin.MANUAL
    return Origin.MANUAL if lesson.origin is Origin.MANUAL else Origin.AUTO


def heading(lesson: Lesson) -> Line:
    facts = [scope(lesson), *marks(lesson)]
    if lesson.origin is not Origin.AUTO:
        facts.insert(0, lesson.origin)
    if lesson.sessions:
        facts.append(count(lesson.sessions, "session"))
    return bold(lesson.id), " ", status(lesson), dim(f" ({', '.join(facts)})")


def offer(lesson: Lesson) -> list[Line]:
    """A lesson as a person approves it: the exact text that the agent would get, and what would call it up."""
    return wording_of(lesson.as_offered)


def wording_of(lesson: Lesson) -> list[Line]:
    """The same for the text that it has now, whatever new text waits beside that."""
    given = wording.render(lesson)
    said = (lesson.title, lesson.symptom, *lesson.steps, *lesson.pitfalls)
    if f"show {lesson.id})" in given or any(wording.inert(part) not in given for part in said):
        why = dim("  The agent is given a shortened form first, and can read all of this:")
        return [heading(lesson), why, *quoted(notation.to_page(lesson.text)), *stop_lines(lesson.stop)]
    triggers = [dim(f"  Also recalled by: {'; '.join(lesson.triggers)}")] if lesson.triggers else []
    return [heading(lesson), *quoted(given), *triggers, *stop_lines(lesson.stop)]


def stop_lines(stop: Stop | None) -> list[Line]:
    again = dim(" (a second try goes through)" if stop and stop.once else "")
    return [(bold("  Stops "), wording.stop_summary(stop), again)] if stop else []


def stop_explanations(found: "list[StopExplanation]") -> list[Line]:
    return [
        f"{one.id} {'stops' if one.stops else 'does not stop'} it, by `{one.pattern}`: {one.reason}." for one in found
    ]


def is_withheld(library: "Library", lesson: Lesson) -> bool:
    """Whether the reader is an agent, and the lesson's advice is none that recall could give it."""
    is_allowed = lesson.status is Status.AUTO_VERIFIED and library.settings.allow_auto_verified
    return not (library.actor.is_person or lesson.status is Status.VERIFIED or is_allowed)


def for_reader(library: "Library", lesson: Lesson) -> Lesson:
    """The lesson for a view. An agent gets approved text, and of anything else only what it is about."""
    if is_withheld(library, lesson):
        lesson = evolve(lesson.worded(Text(subject(lesson), ())), stop=None)
    return lesson if library.actor.is_person else evolve(lesson, revision=None)


def title_for_reader(library: "Library", lesson_id: str) -> str:
    return for_reader(library, library.get(lesson_id)).title


def subject(lesson: Lesson) -> str:
    """What an unapproved lesson is about, as far as that can be said without giving its advice away."""
    if lesson.correction or lesson.origin is Origin.SHARED:
        return "a correction" if lesson.correction else "a lesson from the repository"
    # A captured lesson's title is its fix, in short. That of one which was turned down is wrong advice.
    choices = (lesson.symptom,) if lesson.fingerprint or lesson.vetoed else (lesson.title, lesson.symptom)
    safe = (choice for choice in choices if choice and not any(step in choice for step in lesson.steps))
    return wording.shortened(wording.inert(next(safe, "a lesson")), 120)


def inbox_for_agent(found: "Inbox") -> list[Line]:
    """What waits, named without its advice."""
    cards = found.waiting
    lines = [f"{one.lesson.id} ({one.lesson.status}): {subject(one.lesson)} ({one.note})" for one in cards[:_NAMED]]
    return [f"{len(cards)} waiting. Only the user can read and approve them, with `review`.", *lines]


def masked_steps(steps: list[str]) -> list[Line]:
    why = "A private path or address was masked, so this step will not run as it is written:"
    return [Styled(f"{why} {step}", "yellow") for step in steps]


def quoted(text: str) -> list[Line]:
    return [(dim("  | "), line) for line in text.rstrip("\n").split("\n")]


def verdicts(given: tuple[Verdict, ...]) -> list[str]:
    """Each refusal with its reason, then the gates that passed. Only `debug` names gates by number."""
    from gates.rules import GATES

    refusals = [f"{one.gate} {GATES[one.gate]} FAIL: {one.reason}" for one in given if not one.ok]
    return [*refusals, f"{' '.join(one.gate for one in given if one.ok)} PASS"]


def judgement(finding: "JudgedEpisode") -> dict[str, object]:
    names = ("title", "symptom", "session", "outcome", "lesson", "verdicts", "failed_gates")
    return {name: getattr(finding, name) for name in names}


def layers(found: "Diagnosis") -> list[Line]:
    lines: list[Line] = [(bold(f"[{one.step} {one.name}] "), mark(one.ok), f": {one.reason}") for one in found.layers]
    cause = [bold(f"The cause is at [{found.cause.step} {found.cause.name}].")] if found.cause else []
    return [*map(dim, _LAYERS_IN_WORDS), *lines, *cause]


def checks(made: Iterable["Check"]) -> list[Line]:
    lines: list[Line] = []
    for check in made:
        label = Styled("NOTE", "yellow") if check.ok and check.mend else mark(check.ok)
        lines.append((label, f" {check.what}"))
        if check.mend:
            lines.append(dim(f"     Next: {check.mend}") if check.ok else f"     To mend it: {check.mend}")
    return lines


def first_few(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def day(time: datetime) -> str:
    return time.date().isoformat()
