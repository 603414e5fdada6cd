"""From the analysis of a fix to the parts of its remedy, and how far one episode proves them."""

import re

from gates.draft import paring
from gates.draft.wording import in_folder, step_of
from gates.episodes.retry import is_the_same_chore
from gates.fix.analysis import Fix
from gates.fix.command_diff import ARGUMENTS, Difference, DifferenceKind
from gates.fix.files import facts, folder_name, is_config, was_missing
from gates.fix.interventions import UNSEEN, Intervention
from gates.output.result import only_reads
from gates.remedy import EDITS, Part, Remedy
from gates.shell.roles import Role

_MOST_PITFALLS = 2
_SOON = 4
"""Whoever has found the remedy tries it within this many commands that do more than read."""
_REWRITES = (DifferenceKind.COMMAND, DifferenceKind.VARIABLE, DifferenceKind.FLAG, DifferenceKind.QUOTING)
_CHANGES_THE_MANIFEST = ("uv add", "poetry add", "pdm add", "cargo add", "go get", "bundle add", "composer require")
_NODE_INSTALLERS = ("npm", "pnpm", "yarn", "bun")


def remedy_of(fix: Fix, problem: str) -> Remedy | None:
    """None if nothing that a lesson could name was done. It is not redacted."""
    done = [_done(each, fix) for each in fix.interventions]
    changed = [_changed(each, fix) for each in fix.key_differences]
    if not (done or changed):
        return None
    lead = _done(fix.key_intervention, fix) if fix.key_intervention else (changed or done)[0]
    tried, guess = _tried(fix), _why_a_guess(fix)
    return Remedy(
        problem=problem,
        lead=lead,
        parts=(*done, *changed),
        command=paring.changed(fix.passed, fix.key_differences[: 1 if lead.kind == "escalation" else None], fix.failed),
        folder=_subfolder(fix),
        pitfalls=tuple(text for part, text in tried.items() if part not in (*done, *changed))[:_MOST_PITFALLS],
        in_vain=tuple(part.identity for part in tried if part.identity != lead.identity),
        doubt=guess or _why_once(fix, lead),
        is_guess=bool(guess),
    )


def example_of(fix: Fix) -> str:
    """The command that passed, with what was new in it; "" unless rewriting it was all that was done. Not redacted."""
    new = [each for each in fix.all_differences if each.new.strip("-") and each.kind in _REWRITES]
    is_soon = _acts_between(fix) <= (_SOON if fix.failed.stem == fix.passed.stem else 0)
    shows_how = any(each.kind is not DifferenceKind.COMMAND for each in new)
    had_help = fix.interventions or any(each.kind is DifferenceKind.ESCALATION for each in fix.all_differences)
    if not (is_soon and shows_how) or had_help or fix.passed.role is Role.SCRIPT:
        return ""
    return paring.changed(fix.passed, new, fix.failed).removeprefix(f"{paring.GAP} | ")


def _acts_between(fix: Fix) -> int:
    return sum(bool(call.command) and not only_reads(call.command) for call in fix.episode.between)


def _done(intervention: Intervention, fix: Fix) -> Part:
    if run := intervention.run:
        text = (
            f"{paring.whole(run.feeder)}{paring.whole(run).removeprefix(paring.GAP)}"
            if run.feeder
            else paring.whole(run)
        )
        is_elsewhere = run.moves not in ((), fix.failed.moves, fix.passed.moves)
        return Part("run", new=in_folder(folder_name(run.moves[-1], fix.episode.root) if is_elsewhere else "", text))
    assert intervention.edit is not None
    edit, path = intervention.edit, folder_name(intervention.edit.path.replace("\\", "/"), fix.episode.root)
    if edit.deleted or was_missing(edit, fix.failure.symptom):
        return Part("delete" if edit.deleted else "create", new=path)
    verb, names = facts(edit, fix.output) if is_config(edit.path) else ("Change", ())
    return Part(verb.lower(), " ".join(names), path)


def _changed(difference: Difference, fix: Fix) -> Part:
    kind, old, new = difference
    if kind is DifferenceKind.FOLDER:
        return Part(kind.value, new=folder_name(new, fix.episode.root))
    if kind is DifferenceKind.MESSAGE:
        return Part(kind.value, new=paring.subject_of(new))
    if kind is DifferenceKind.FLAG and "," in old and new:  # Of a list of fields, only those that differ.
        before, after = (re.split("[ =,]", side) for side in (old, new))
        return Part(
            "words",
            ",".join(one for one in before if one not in after),
            "".join([one for one in after if one not in before and any(one.startswith(lost) for lost in before)][:1]),
        )
    if kind is DifferenceKind.COMMAND and new == fix.episode.problem.name:
        new = fix.passed.texts[0]  # The point is where it lives.
    elif kind is DifferenceKind.COMMAND and fix.failed.family != fix.passed.family and not fix.passed.operands:
        new = paring.whole(fix.passed).removeprefix(f"{paring.GAP} | ")  # `od -c` says more than `od`.
    if kind is DifferenceKind.VARIABLE and " " in new and not re.search("['\"]", new):
        new = '{}="{}"'.format(*new.split("=", 1))
    if kind in (DifferenceKind.COMMAND, DifferenceKind.ESCALATION):
        return Part(kind.value, old, new)
    return Part(kind.value, paring.pared_text(old), paring.pared_text(new))


def _tried(fix: Fix) -> dict[Part, str]:
    """What was tried and left the symptom as it was, each with its wording as a pitfall."""
    tried = {}
    for each in fix.tried:
        if (each.prepares and each.run and not each.run.piped) or (each.edit and _is_a_try(each.edit.path, fix)):
            part = _done(each, fix)
            tried[part] = step_of(part)
    for attempt in fix.episode.attempts:
        if new := [each for each in fix.differences_in(attempt) if each.new and each.kind.is_deliberate]:
            part = _changed(new[0], fix)
            command = paring.changed(attempt.run, new, fix.failed)
            tried[part] = in_folder(part.new, command) if part.kind == "folder" else command
    return {part: text for part, text in tried.items() if part.kind != "escalation"}


def _is_a_try(path: str, fix: Fix) -> bool:
    return path != UNSEEN and (is_config(path) or not (fix.failure.in_code or fix.failure.unusable))


def _subfolder(fix: Fix) -> str:
    """The folder in which it both failed and passed, unless the problem is the machine's or the shell's."""
    before, after = fix.failed.folder(fix.episode.failed_call), fix.passed.folder(fix.success)
    name, known = folder_name(after, fix.episode.root), fix.episode.problem.known
    is_inside = before == after and name not in (after, ".")
    return name if is_inside and not (known and known.advice) and DifferenceKind.ESCALATION not in fix.kinds else ""


def _why_a_guess(fix: Fix) -> str:
    """Why the pass may have had nothing to do with the failure, or ""."""
    intervention, failed, passed = fix.key_intervention, fix.failed, fix.passed
    is_the_same_command = not intervention and failed.family == passed.family and fix.failure.unusable
    acts = _acts_between(fix)
    if acts > _SOON and not is_the_same_command:
        return "much else was done between the failure and the pass"
    if intervention:
        supplies = fix.episode.problem.lasts and intervention.run and not intervention.takes_away
        return "" if supplies or fix.explains(intervention) else "the error does not point at what was done"
    is_replaced = DifferenceKind.COMMAND in fix.kinds and failed.stem != passed.stem
    takes_over = len(fix.episode.between) <= 1 and not acts and bool(failed.operands & passed.operands)
    stands_in = is_the_same_chore(failed, passed) or (takes_over and not fix.is_throwaway)
    if is_replaced and not (fix.failure.unusable and stands_in):
        return "it was another program that passed"
    is_named = any(map(fix.points_at, fix.key_differences)) or any(map(fix.blames, fix.key_differences))
    is_all_that_changed = not (fix.failure.in_code or fix.other_preparations or fix.interventions)
    is_deliberate = DifferenceKind.ESCALATION in fix.kinds or (
        fix.kinds - ARGUMENTS and (is_all_that_changed or fix.failure.unusable)
    )
    return "" if is_named or is_deliberate else "the error does not point at what was changed"


def _why_once(fix: Fix, lead: Part) -> str:
    """Why a real remedy may never be needed again, or "". It takes a lasting cause, or one that is named."""
    intervention = fix.key_intervention
    if lead.kind in EDITS or (intervention and _is_done_once(intervention)):
        return "it is a one-time change, which is now in the repository"
    if (
        lead.kind == "folder"
        or (lead.kind == "words" and not fix.episode.problem.known)
        or lead.new == "sudo"
        or (lead.kind == "flag" and "." in fix.failed.family)
    ):
        return "it may have been a slip of that one command"
    is_named = not intervention and lead.kind != "flag" and fix.points_at(fix.key_differences[0])
    return "" if fix.episode.problem.lasts or is_named else "nothing shows yet that its cause lasts"


def _is_done_once(intervention: Intervention) -> bool:
    run = intervention.run
    if run is None:
        return True
    adds_a_package = run.program in _NODE_INSTALLERS and intervention.installs and bool(run.operands)
    return run.family.startswith(_CHANGES_THE_MANIFEST) or (adds_a_package and "-g" not in run.texts)
