"""G7: the ways in which a fix can be real and still teach nothing. Any other fix is taken to be reusable."""

import re
from collections.abc import Callable, Sequence

from gates.draft.distil import Draft
from gates.draft.paring import GAP
from gates.episodes.episode import Episode
from gates.fix.analysis import Fix
from gates.fix.command_diff import SURROUNDINGS
from gates.fix.files import facts, name_of
from gates.output import causes
from gates.patterns import vocabulary
from gates.rules import g7_one_offs
from gates.shell.runs import terms_of
from gates.trace import Edit

MOST_STEPS = 8
OF_THE_OCCASION = "what changed was this occasion's own"
WENT_ROUND = "what changed only went round the problem"
_SAYS_NOTHING = vocabulary(
    """please just then and fix fixed debug check try retry run rerun be careful more it that this work works the a
    again bug error errors issue problem code carefully todo tbd n"""
)


def _other_code(fix: Fix) -> bool:
    is_about_git = fix.failed.program in ("git", "gh")
    return fix.brought_code and not (is_about_git or fix.failure.outside_code or fix.kinds & SURROUNDINGS)


def _source_bug(fix: Fix) -> bool:
    """Whether code was edited, and nothing shows that something else was what helped."""
    if not fix.source_edits or fix.failure.in_code:
        return bool(fix.source_edits)
    if any(_is_at_fault(edit, fix) for edit in fix.source_edits) and fix.cause is not causes.UNFORMATTED:
        return True
    is_named = any(fix.explains(each) and not each.makes_a_path for each in fix.interventions) or any(
        map(fix.points_at, fix.key_differences)
    )
    was_supplied = any(each.new and not each.kind.is_of_the_arguments for each in fix.key_differences)
    return not (fix.episode.problem.lasts and (is_named or was_supplied))


def _is_at_fault(edit: Edit, fix: Fix) -> bool:
    return fix.failure.symptom.partition(":")[0].endswith(name_of(edit.path))


def _state_of_the_moment(fix: Fix) -> bool:
    """A conflict, or a name that is taken, says nothing about the next time."""
    only_went_round = not fix.interventions and not fix.kinds & SURROUNDINGS
    return fix.cause is causes.CONFLICT or (fix.cause is causes.TAKEN and only_went_round)


def _config_bug(fix: Fix) -> bool:
    return fix.key_intervention is not None and any(
        _corrects_itself(intervention.edit, fix) for intervention in fix.interventions if intervention.edit
    )


def _corrects_itself(edit: Edit, fix: Fix) -> bool:
    """The file was the very thing that was checked, or the agent has changed what it had itself just written."""
    if name_of(edit.path) in fix.failed.operands or _is_at_fault(edit, fix):
        return True
    if edit.removed and facts(edit, "")[0] == "Add" and terms_of(edit.removed) <= terms_of(edit.added):
        return False
    taken_out = _statements(edit.removed) - _statements(edit.added)
    earlier = [each for each in fix.episode.earlier_edits if each.path == edit.path]
    its_own = any(not each.removed or taken_out & _statements(each.added) for each in earlier)
    return its_own or (fix.cause is causes.ASSERTION and bool(edit.removed))


def _statements(text: str) -> set[str]:
    return {line.strip() for line in text[:20_000].splitlines() if len(line.strip()) > 3}


ORDINARY: dict[str, Callable[[Fix], bool]] = {
    "a wrong turn on the way to another fix": lambda fix: fix.episode.detour,
    "a later failure had the same fix": lambda fix: fix.episode.echoed,
    "an ordinary bug, fixed in the source": _source_bug,
    "it passed on other code": _other_code,
    "it was the state of that moment": _state_of_the_moment,
    "an ordinary mistake in a config file": _config_bug,
    "a typo": g7_one_offs.is_typo,
    "a wrong guess at a path": g7_one_offs.is_wrong_path,
    "the shell had been left in another folder": g7_one_offs.is_other_place,
    "a slip in a throwaway script": g7_one_offs.is_in_a_throwaway,
    "only this occasion's operands changed": g7_one_offs.is_other_operands,
}


def why_ordinary(fix: Fix) -> str:
    return next((reason for reason, applies in ORDINARY.items() if applies(fix)), "")


def why_no_remedy(episode: Episode, draft: Draft) -> str:
    """Whether what changed only went round a known problem, or was all of one occasion."""
    problem, remedy, fix = episode.problem, draft.remedy, draft.fix
    if remedy is None or fix is None:
        return ""
    lead, known = remedy.lead, problem.known
    if (
        lead.new.strip("'\"") == GAP
        or (lead.kind == "flag" and lead.new.endswith(GAP) and lead.old.startswith(lead.new[:-4]))
        or (lead.kind == "run" and lead.new.endswith(GAP) and fix.key_intervention and fix.key_intervention.takes_away)
    ):
        return OF_THE_OCCASION
    is_still_there = problem.is_typed and problem.name in fix.passed.texts and fix.passed.family == fix.failed.family
    only_drops = (
        lead.kind in ("flag", "words") and not lead.new and known and known.advice
    )  # The advice says more than that.
    spares_the_flag = problem.is_typed and problem.name.startswith("-") and problem.name not in fix.passed.texts
    is_beside_it = (is_still_there and lead.kind in ("flag", "words", "command")) or (
        spares_the_flag and lead.kind != "flag"
    )
    went_round = known and (lead.kind not in known.remedies or only_drops or is_beside_it)
    return WENT_ROUND if went_round else ""


def why_vague(title: str, steps: Sequence[str]) -> str:
    if not title.strip():
        return "it has no title"
    if not 1 <= len(steps) <= MOST_STEPS:
        return f"it has {len(steps)} steps, and a lesson has 1 to {MOST_STEPS}"
    words = re.findall(r"\w+", " ".join(steps).lower().replace("make sure", ""))
    if not all(step.strip() for step in steps) or _SAYS_NOTHING.issuperset(words):
        return "its steps are not concrete"
    return ""
