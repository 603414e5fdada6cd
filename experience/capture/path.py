"""The one path from a transcript to the store: episodes, gates, fingerprint, lesson."""

from attrs import evolve

from experience import intake
from experience.capture import findings, ledger
from experience.capture.findings import Finding
from experience.capture.reading import Reading
from experience.library import Library
from experience.outcomes import Observer
from gates.correction import Heard, Listener
from gates.episodes import Episode, Tracker


def capture(library: Library, reading: Reading) -> None:
    """Learn from what is new in one transcript. Reading any of it again adds nothing."""
    observer = Observer(library, reading.session)
    tracker = Tracker(reading.session, reading.project.root, library.settings.max_calls, observer.injected)
    listener = Listener()
    for entry, is_new in reading:
        episodes, corrections = tracker.feed(entry), listener.feed(entry)
        observer.feed(entry, episodes, is_new)
        if is_new:
            for episode in episodes:
                _learn(library, reading, episode)
            for heard in corrections:
                _hear(library, reading, heard)
    still_open = (tracker.oldest_open, listener.oldest_open)
    if not reading.cut_short:
        for episode in tracker.finish():
            _learn(library, reading, episode)
    observer.judge(at_the_end=not reading.cut_short)
    reading.mark(still_open)


def _learn(library: Library, reading: Reading, episode: Episode) -> None:
    if _is_settled(library, reading, episode):
        return
    finding = findings.examine(episode, reading, library.settings)
    with library.store.writing():
        if not _is_settled(library, reading, episode):  # Another process may have been quicker.
            reading.findings.append(store(library, finding, reading.live))


def store(library: Library, finding: Finding, live: bool) -> Finding:
    """Make a lesson of what passed the gates, and keep the verdicts either way. Call it while writing."""
    if finding.failed_gates:
        finding = finding.decided("refused", None, [intake.veto(library, finding.proposal)])
    else:
        admission = intake.admit(library, finding.proposal, finding.evidence, limited=live)
        finding = finding.decided(admission.outcome, admission.lesson, admission.verdicts)
    ledger.record(library.store, finding)
    return finding


def release(library: Library, live: bool) -> list[Finding]:
    """Admit the lessons that `dailyLimit` held back, oldest first, as far as it now allows."""
    released = []
    while ledger.first_deferred(library.store):
        with library.store.writing():
            waiting = ledger.first_deferred(library.store)
            finding = waiting and store(library, waiting.no_longer_deferred(), live)
        if not finding or finding.outcome == "deferred":
            break
        released.append(finding)
    return released


def _is_settled(library: Library, reading: Reading, episode: Episode) -> bool:
    """A failure is judged again only when its pass has turned up since, or when a person asks for that."""
    known = ledger.find(library.store, findings.key_of(episode))
    if known is None:
        return False
    reading.belongs_to(known.session)  # Only a fork or a resumed copy holds another session's call.
    if reading.again and known.outcome == "refused":
        return False
    return known.pass_call is not None or episode.success is None


def _hear(library: Library, reading: Reading, heard: Heard) -> None:
    if reading.rehearsal:  # A correction is also written to a file, outside the store.
        return
    from experience.corrections import hearing

    session = evolve(reading.session, id=reading.root)
    admission = hearing.keep(library, heard, session, reading.project if reading.project.key else None)
    if admission.lesson and admission.outcome == "created":
        reading.corrections.append(admission.lesson.id)
