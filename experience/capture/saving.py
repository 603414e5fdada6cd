"""The second half of capture: a scan goes into the store, whole or not at all. Keeping it again adds nothing."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from attrs import evolve

from experience import intake
from experience.capture import outcomes, recipes
from experience.capture.judging import proposal_of
from experience.capture.scanning import Scan
from experience.capture.weighing import weigh
from experience.intake import Proposal
from experience.lessons.lesson import Lesson, Origin, Stop, Text
from experience.library import Library
from experience.projects import Project
from experience.store import cursors, episodes, failures, project_names, roots
from experience.store.episodes import JudgedEpisode
from experience.store.failures import FailedCall
from gates.fingerprint import Fingerprint
from gates.redaction import redact
from gates.stops.pattern import first_match, parse
from gates.verdict import Verdict


class Kept(NamedTuple):
    findings: list[JudgedEpisode]
    corrections: list[str]
    """The ids of the new ones."""
    recipes: list[str]


def keep(library: Library, *scans: Scan, limited: bool) -> Kept:
    """Store the scans in one transaction, and weigh once each lesson that they touch. `limited` is `dailyLimit`."""
    kept = Kept([], [], [])
    touched: dict[tuple[int, str], Project | None] = {}
    with library.store.writing():
        for scan in scans:
            for number in _save(library, scan, limited, kept):
                touched[number, scan.project.key] = scan.project if scan.project.key else None
        for (number, _), project in touched.items():
            weigh(library, library.get(number), project)
    return kept


def _save(library: Library, scan: Scan, limited: bool, kept: Kept) -> list[int]:
    """Store one scan and add to `kept`. Return the lessons for or against which it has news."""
    store = library.store
    if scan.cursor:  # A replay has none, and does not look at the disk.
        project_names.identify(store.db, scan.session.folder, scan.session.remote)
    root = _root_of(library, scan)
    failed = [failure._replace(session=root) for failure in scan.failures]
    for failure in failed:
        failures.record(store, failure)
        _recognise(library, failure)
    passes = {redact(shape): passed for shape, passed in scan.passes.items()}
    failures.record_passes(store, root, scan.project.key, scan.session.platform, passes)
    findings = []
    for finding in scan.findings:
        known = episodes.find(store, finding.key)  # Another process may have been quicker.
        if not (known and known.settles(resolved=finding.pass_call is not None, again=scan.again)):
            findings.append(_decide(library, finding._replace(session=root), limited))
    kept.findings.extend(findings)
    touched = _count_failures(library, scan, failed) | _spoken_against(library, scan)
    if scan.corrections:
        kept.corrections.extend(_hear(library, scan, root))
    if scan.turns and scan.project.key:
        kept.recipes.extend(recipes.keep(library, scan, root, limited))
    for observation in scan.observations:
        outcomes.record(library, scan.session, observation)
    if scan.cursor:
        cursors.save(store, scan.path, scan.cursor)
    return sorted(touched.union(library.get(one.lesson).number for one in findings if one.lesson))


def release(library: Library, limited: bool) -> list[JudgedEpisode]:
    """Admit the lessons that `dailyLimit` held back, oldest first, as far as it now allows."""
    released = []
    while episodes.first_deferred(library.store):
        with library.store.writing():
            waiting = episodes.first_deferred(library.store)
            finding = waiting and _decide(library, waiting.no_longer_deferred(), limited)
        if not finding or finding.outcome == "deferred":
            break
        released.append(finding)
    return released


def _root_of(library: Library, scan: Scan) -> str:
    """The session that the scan counts for. One that shares its calls may have been stored since the scan."""
    store = library.store
    stored = chain(
        (episodes.find(store, finding.key) for finding in scan.findings),
        (failures.find(store, failure.key) for failure in scan.failures),
    )
    kin = scan.shares_calls_with or next((known.session for known in stored if known), "")
    return roots.root_of(store, scan.session, kin)


def _decide(library: Library, finding: JudgedEpisode, limited: bool) -> JudgedEpisode:
    """Make a lesson of what passed the gates, and keep the verdicts either way."""
    if finding.failed_gates == ["G4"] and _is_in_a_second_session(library, finding):
        met = Verdict("G4", True, "a second session has met this known problem")
        finding = finding._replace(verdicts=tuple(met if one.gate == "G4" else one for one in finding.verdicts))
    if finding.failed_gates:
        finding = finding.decided("refused", None, [intake.veto(library, proposal_of(library.store, finding))])
    else:
        _join_its_like(library, finding)
        admission = intake.admit(library, proposal_of(library.store, finding), finding.evidence, limited)
        if admission.outcome == "created" and admission.lesson:
            _add_earlier_failures(library, admission.lesson, finding)
        finding = finding.decided(admission.outcome, admission.lesson, admission.verdicts)
    episodes.record(library.store, finding)
    return finding


def _add_earlier_failures(library: Library, lesson: Lesson, finding: JudgedEpisode) -> None:
    proposal = proposal_of(library.store, finding)
    earlier = (
        failures.of_problem(library.store, lesson.fingerprint.digest, proposal.project, lesson.platform)
        if lesson.fingerprint
        else []
    )
    for failure in earlier:
        intake.count_towards(library, proposal._replace(host=failure.host), failure.evidence)
    weigh(library, library.get(lesson.id), proposal.project)


def _is_in_a_second_session(library: Library, finding: JudgedEpisode) -> bool:
    if not (finding.remedy and finding.remedy.lead.kind == "advice" and finding.fingerprint):
        return False
    met = failures.of_problem(
        library.store, finding.fingerprint.digest, proposal_of(library.store, finding).project, finding.platform
    )
    return len({failure.session for failure in met}) > 1


def _recognise(library: Library, failure: FailedCall) -> None:
    """File a lesson under today's name for its problem, if earlier rules counted this call for it."""
    for lesson in library.store.with_evidence(failure.session, failure.call):
        _also_about(library, lesson, failure.problem, "its evidence was read again")


def _join_its_like(library: Library, finding: JudgedEpisode) -> None:
    """File the problem under a lesson whose step mended one of its kind, as `uv run` does for any missing module."""
    lead, found, store = finding.remedy and finding.remedy.lead, finding.fingerprint, library.store
    supplies = lead and lead.kind in ("run", "wrapper", "variable")
    if not (supplies and found and ": " in found.symptom) or store.about(found.digest):
        return
    for lesson in store.with_step(finding.steps[0], project_names.named(store.db, finding.project), finding.platform):
        if lesson.fingerprint and lesson.fingerprint.symptom.partition(":")[0] == found.symptom.partition(":")[0]:
            _also_about(library, lesson, found.digest, "the same step mended a problem of the same kind")
            return


def _also_about(library: Library, lesson: Lesson, problem: str, reason: str) -> None:
    known = lesson.fingerprint
    if known and not lesson.correction and problem not in (known.digest, *known.aliases):
        widened = evolve(lesson, fingerprint=evolve(known, aliases=(*known.aliases, problem)))
        library.store.change(lesson, widened, "capture", "rekeyed", reason)


def _count_failures(library: Library, scan: Scan, failed: list[FailedCall]) -> set[int]:
    """Count each failed call towards the lesson on its problem, and return those lessons."""
    project, counted = scan.project if scan.project.key else None, set()
    for failure in failed:
        text, fingerprint = Text("", (), failure.symptom), Fingerprint("", digest=failure.problem)
        proposal = Proposal(text, Origin.AUTO, project, failure.platform, failure.host, fingerprint)
        if lesson := intake.count_towards(library, proposal, failure.evidence):
            counted.add(lesson.number)
    return counted


def _spoken_against(library: Library, scan: Scan) -> set[int]:
    """The lessons whose failing command or stop the scan shows passing, or whose step it shows to be gone."""
    store, project = library.store, scan.project if scan.project.key else None
    gone = [word for one in scan.failures if one.is_gone for word in one.command.split() if word[0].isalnum()]
    stopping = store.with_stops(project) if scan.passes else []
    met = {one.number for one in stopping if one.stop and _meets(one.stop, scan.passes)}
    return met.union(failures.lessons_touched(store, list(scan.passes), gone))


def _meets(stop: Stop, shapes: Iterable[str]) -> bool:
    patterns = [parse(text) for text in stop.patterns]
    return any(first_match(patterns, shape, powershell=True) for shape in shapes)


def _hear(library: Library, scan: Scan, root: str) -> list[str]:
    from experience.corrections import ways_in  # Few turns hold a correction.

    session, project = scan.session._replace(id=root), scan.project if scan.project.key else None
    admissions = [ways_in.keep(library, heard, session, project) for heard in scan.corrections]
    return [one.lesson.id for one in admissions if one.lesson and one.outcome == "created"]
