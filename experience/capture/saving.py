"""The second half of capture: a scan goes into the store, whole or not at all. Keeping it again adds nothing."""

from typing import NamedTuple

from experience import intake
from experience.capture import outcomes
from experience.capture.judging import proposal_of
from experience.capture.scanning import Scan
from experience.library import Library
from experience.store import cursors, episodes, project_names, roots
from experience.store.episodes import JudgedEpisode


class Kept(NamedTuple):
    findings: list[JudgedEpisode]
    corrections: list[str]
    """The ids of the new ones."""


def keep(library: Library, scan: Scan, limited: bool) -> Kept:
    """`limited` applies `dailyLimit`."""
    kept, store = Kept([], []), library.store
    with store.writing():
        project_names.identify(store.db, scan.session.folder, scan.session.remote)
        root = _root_of(library, scan)
        for finding in scan.findings:
            known = episodes.find(store, finding.key)  # Another process may have been quicker.
            if not (known and known.settles(resolved=finding.pass_call is not None, again=scan.again)):
                kept.findings.append(_decide(library, finding._replace(session=root), limited))
        if scan.corrections:
            kept.corrections.extend(_hear(library, scan, root))
        for observation in scan.observations:
            outcomes.record(library, scan.session, observation)
        if scan.cursor:
            cursors.save(store, scan.path, scan.cursor)
    return kept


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
    judged = (known.session for finding in scan.findings if (known := episodes.find(library.store, finding.key)))
    return roots.root_of(library.store, scan.session, scan.shares_calls_with or next(judged, ""))


def _decide(library: Library, finding: JudgedEpisode, limited: bool) -> JudgedEpisode:
    """Make a lesson of what passed the gates, and keep the verdicts either way."""
    if finding.failed_gates:
        finding = finding.decided("refused", None, [intake.veto(library, proposal_of(library.store, finding))])
    else:
        admission = intake.admit(library, proposal_of(library.store, finding), finding.evidence, limited)
        finding = finding.decided(admission.outcome, admission.lesson, admission.verdicts)
    episodes.record(library.store, finding)
    return finding


def _hear(library: Library, scan: Scan, root: str) -> list[str]:
    from experience.corrections import ways_in  # Few turns hold a correction.

    session, project = scan.session._replace(id=root), scan.project if scan.project.key else None
    admissions = [ways_in.keep(library, heard, session, project) for heard in scan.corrections]
    return [one.lesson.id for one in admissions if one.lesson and one.outcome == "created"]
