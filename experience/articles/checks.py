"""The one gate before an article is written, whoever wrote the manuscript. Each rule yields its objections."""

import re
from collections.abc import Callable, Iterable, Iterator

from experience.articles import remarks
from experience.articles.manuscript import CITATION, SECTIONS, CardRole, Dossier, EvidenceCard, Flaw, Manuscript, quotes
from experience.articles.proof import LOOSENED, ran_no_test, why_no_fix
from experience.articles.records import RecordKind, SourceRecord
from experience.errors import ExperienceError
from gates.redaction import Hit
from gates.trace import Result

MOST_PROBLEMS = 3

Later = Callable[[int], Iterable[SourceRecord]]
"""The outlines of the records after a position, in order."""

_QUOTATION = re.compile(
    r"""(?mx) ^[ ]*(?P<fence>`{3,}+|~{3,}+).*\n (?P<block>[\s\S]*?) (?:^[ ]*(?P=fence).*$|\Z)
    | (?P<quoted>(?:^[ ]*>.*\n?)++)
    | (?P<ticks>`++)(?P<code>[^\n]{1,1000}?)(?P=ticks)
    | ["“「](?P<inline>[^"“”「」\n]++)["”」]"""
)
_SHORTEST_INLINE_QUOTATION = 25
_SHOWN_OF_A_QUOTATION = 60
_A_VERDICT = re.compile(r"(?i)\b\d+ (?:tests? )?pass")
_OTHER_SUCCESS = (
    "Cite another success, or leave the problem out. If the user can say now that the fix held, add their own words "
    "with `experience article prepare SOURCE --last-message -`, and go on from `status`."
)


class RefusalError(ExperienceError):
    def __init__(self, reasons: Iterable[str]) -> None:
        self.reasons = tuple(dict.fromkeys(reasons))
        super().__init__("No article was written:\n" + "\n".join(f"- {reason}" for reason in self.reasons))


class PrivacyError(RefusalError):
    def __init__(self, found: Iterable[Hit]) -> None:
        super().__init__(f"Privacy finding: {finding}. Take it out." for finding in found)


def objections(manuscript: Manuscript, dossier: Dossier, later: Later) -> list[str]:
    """Everything but privacy, which is checked on the finished page."""
    faults = [*_shape(manuscript), *_citations(manuscript, dossier)]
    if faults:
        return faults
    faults += _typed_quotations(manuscript, dossier)
    for number, problem in enumerate(manuscript.problems, 1):
        faults += (f"Problem {number}: {fault}" for fault in unproven(problem, dossier, later))
    return [*faults, _OTHER_SUCCESS] if any("no verified success" in fault for fault in faults) else faults


def misquoted(card: EvidenceCard, text: str) -> str:
    """`text` is that of the record that the card points to."""
    return "" if quotes(card.quote, text) else f"its quotation is not in the source at {card.at}"


def unproven(problem: Flaw, dossier: Dossier, later: Later) -> Iterator[str]:
    existed, action, success = map(dossier.record, (problem.problem, problem.action, problem.success))
    if existed.kind is RecordKind.AGENT:
        yield f"only the agent says that it existed (line {existed.line}). Cite a tool result or the user."
    if action.kind is RecordKind.AGENT and success.kind is not RecordKind.PERSON:
        yield f"only the agent says what was done (line {action.line}). Cite the edit or the command."
    is_unapplied = action.kind is RecordKind.EDIT and action.result is Result.FAILED
    if is_unapplied or action.result in (Result.REFUSED, Result.CANCELLED):
        yield f"the action at line {action.line} did not take effect."
    if fault := no_success(success, dossier.cards[problem.success].quote) or _no_proof(problem, dossier):
        yield f"no verified success: {fault} (line {success.line})."
    if not existed.position <= action.position <= success.position or existed == success:
        yield "conflicting evidence: the problem, the action and the success did not happen in that order."
    for record in (existed, action, success):
        if record.truncated:
            yield f"the key record at line {record.line} is truncated, so it cannot be relied on."
    if against := _contradiction(existed, action, success, later(success.position)):
        yield f"conflicting evidence: {against}."
    for name, card in dossier.cards.items():
        is_later = card.role is CardRole.CONFLICT and dossier.record(name).position >= success.position
        if is_later and name not in problem.unrelated:
            yield f"conflicting evidence: card {name} ({card.claim}). List it as unrelated only if it is."


def _shape(manuscript: Manuscript) -> Iterator[str]:
    if not manuscript.title.strip():
        yield "The title is missing."
    if not 1 <= len(manuscript.problems) <= MOST_PROBLEMS:
        yield f"An article covers 1 to {MOST_PROBLEMS} problems, and this one lists {len(manuscript.problems)}."
    for name, (english, chinese) in SECTIONS.items():
        if not manuscript.sections.get(name, "").strip():
            yield f"The section {english} ({chinese}) is missing or empty."


def _citations(manuscript: Manuscript, dossier: Dossier) -> Iterator[str]:
    cited = [name for problem in manuscript.problems for name in (problem.problem, problem.action, problem.success)]
    cited += (name for text in manuscript.sections.values() for name in CITATION.findall(_QUOTATION.sub("", text)))
    for name in cited:
        if name not in dossier.cards:
            yield f"There is no card {name}."
        elif fault := misquoted(dossier.cards[name], dossier.record(name).text):
            yield f"Card {name}: {fault}."


def _typed_quotations(manuscript: Manuscript, dossier: Dossier) -> Iterator[str]:
    for name, text in manuscript.sections.items():
        for quotation in map(_presented_as_evidence, _QUOTATION.finditer(text)):
            if quotation.strip() and not any(quotes(quotation, record.text) for record in dossier.records.values()):
                opening = " ".join(quotation.split())[:_SHOWN_OF_A_QUOTATION]
                yield (
                    f"A quotation in {SECTIONS[name][0]} is not in the source that the cards point to: {opening!r}. "
                    "Cite a card, or if the words are your own, write them as plain prose or inline code."
                )


def _presented_as_evidence(match: re.Match[str]) -> str:
    """Blocks, a runner's verdict, and longer words in quotation marks look like evidence. So they have to be."""
    inline = match["inline"] or ""
    if len(inline) >= _SHORTEST_INLINE_QUOTATION or _A_VERDICT.search(match["code"] or inline):
        return (match["code"] or inline).rstrip(".,。… ")
    return match["block"] or re.sub(r"(?m)^ *> ?", "", match["quoted"] or "")


def no_success(record: SourceRecord, quote: str) -> str:
    """Why the record cannot be a success, or "". `mark` asks this of a card, and `finalize` of a problem."""
    if record.kind is RecordKind.AGENT:
        return "the agent's own word is not evidence"
    if record.kind is RecordKind.PERSON:
        confirms = remarks.confirmation(quote) and remarks.confirmation(record.text)
        return "" if confirms else "the user does not confirm that it works"
    if record.kind is RecordKind.EDIT:
        return "an edit shows what was done, not that it worked"
    if record.kind is RecordKind.COMMAND and record.text.startswith("$ ") and not record.check:
        return "the command only prints the agent's own words"
    if ran_no_test(record.text):
        return "the passing run ran no test"
    return "" if record.result is Result.OK else f"the result of the call is {record.result}"


def _no_proof(problem: Flaw, dossier: Dossier) -> str:
    """Why a real pass, or the user's word, does not show that this action mended this problem; or ""."""
    existed, action, success = map(dossier.record, (problem.problem, problem.action, problem.success))
    is_a_run = success.kind is not RecordKind.PERSON
    own = dossier.proof(problem)
    for proof in dossier.proofs:
        if not (proof.is_rigged and existed.position <= proof.failures[-1] < (proof.passed or 0) <= success.position):
            continue
        is_excused = own and own.passed == proof.passed and not own.objection  # The test itself would not compile, say.
        is_its_pass = is_a_run and (proof is own or proof.check == success.check)
        is_its_change = proof.objection != LOOSENED and proof.failures[-1] < action.position <= (proof.passed or 0)
        if (is_its_pass or is_its_change) and not is_excused:
            return proof.objection
    if own and is_a_run:
        is_a_later_rerun = success.check == existed.check and success.position != own.passed
        is_too_early = own.passed is not None and success.position < own.passed
        if not is_a_later_rerun and (own.objection or is_too_early):
            return own.objection or "it was another command that passed"
    return "" if own and not own.objection else why_no_fix(action.text)


def _contradiction(
    existed: SourceRecord, action: SourceRecord, success: SourceRecord, later: Iterable[SourceRecord]
) -> str:
    """A failure after further edits is a new problem, unless it is the old symptom."""
    checks = {success.check, existed.check if action.kind is RecordKind.EDIT else ""} - {""}
    edited = moved_on = False
    for record in later:
        if record.result is Result.FAILED and record.check in checks:
            if record.symptom == existed.symptom or (record.check == success.check and not edited):
                return f"the same check fails again at line {record.line}"
        elif not existed.check and existed.symptom and record.symptom == existed.symptom:
            return f"the same error is back at line {record.line}"
        elif record.doubts and not moved_on:
            return f"the user says at line {record.line} that it still does not work"
        edited |= record.kind is RecordKind.EDIT
        moved_on |= record.kind is RecordKind.PERSON or (record.kind, record.result) == (
            RecordKind.COMMAND,
            Result.FAILED,
        )
    return ""
