"""G7's slips of one occasion: the command was mistyped or pointed at the wrong thing, and the next will be another."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import ARGUMENTS, DifferenceKind
from gates.output import causes
from gates.shell.roles import ONLOOKERS, Role

_A_NAME = r"[A-Za-z][A-Za-z_-]*(?:\.\.\.?HEAD)?"


def is_typo(fix: Fix) -> bool:
    """Whether one word differs, by a slip of the fingers."""
    old, new = set(fix.failed.texts) - set(fix.passed.texts), set(fix.passed.texts) - set(fix.failed.texts)
    if fix.interventions or len(old) != 1 or fix.has_new_surroundings:
        return False
    typed = old.pop().partition("=")[0]
    return any(_is_mistyped(typed, meant.partition("=")[0]) for meant in new)


def _is_mistyped(typed: str, meant: str) -> bool:
    """Two letters swapped, or one wrong, missing or extra. `python3`, `gsed` and `pnpm` are other programs."""
    pairs = enumerate(zip(typed, meant, strict=False))
    start = next((at for at, (one, other) in pairs if one != other), min(len(typed), len(meant)))
    one, other = typed[start:], meant[start:]
    if len(one) > 1 and one[1::-1] + one[2:] == other:
        return True
    may_be_renamed = typed.startswith("--") and not (one and other)  # to its plural
    if may_be_renamed or start == 0 or len(meant.lstrip("-")) <= 3:
        return False
    wrong = one[1:] == other[1:] and (one[:1] + other[:1]).isalpha()
    return wrong or (one[1:] == other and one[:1].isalpha()) or (one == other[1:] and other[:1].isalpha())


def is_wrong_path(fix: Fix) -> bool:
    """Whether a file was looked for where it is not, and then found or given a folder."""
    if fix.cause is not causes.NO_PATH or fix.has_new_surroundings or fix.episode.problem.known:
        return fix.cause is causes.GLOB and DifferenceKind.QUOTING not in fix.kinds
    if fix.interventions:
        return all(each.makes_a_path for each in fix.interventions)
    is_pointed_elsewhere = DifferenceKind.WORDS in {each.kind for each in fix.all_differences}
    return is_pointed_elsewhere or fix.failed.role in ONLOOKERS or fix.is_throwaway


def is_other_place(fix: Fix) -> bool:
    """Whether the folder was the fix, and not by going from the project's root down to where the command belongs."""
    lead = fix.key_differences[0] if fix.key_differences and not fix.key_intervention else None
    if lead is None or lead.kind is not DifferenceKind.FOLDER:
        return False
    root = fix.episode.root.replace("\\", "/")
    return bool(root) and not (lead.old in (root, "") and lead.new.startswith(f"{root}/"))


def is_in_a_throwaway(fix: Fix) -> bool:
    """Whether a script that was written for this once, or the grammar of the line itself, was corrected."""
    was_rewritten = not fix.interventions and fix.kinds <= ARGUMENTS
    fell_apart = fix.cause is causes.SHELL_SYNTAX or not fix.failed.program.lstrip("@._")[:1].isalpha()
    return fell_apart or (fix.is_throwaway and was_rewritten and not fix.failure.unusable)


def is_other_operands(fix: Fix) -> bool:
    """Whether what the command was pointed at changed, and nothing shows that anything else about it mattered."""
    if fix.interventions or fix.kinds - ARGUMENTS or fix.episode.problem.known:
        return False
    words = fix.words
    if words is None or any(map(fix.points_at, fix.key_differences)):
        return False
    if fix.failed.reads_files or fix.failed.role is Role.PLUMBING or fix.failure.in_code:
        return True
    has_a_new_flag = any(each.kind is DifferenceKind.FLAG and not each.old for each in fix.key_differences)
    is_a_wrong_name = fix.blames(words) and re.fullmatch(_A_NAME, words.new)  # Of a branch, a service or a package.
    return bool(words.old) and not (is_a_wrong_name or (has_a_new_flag and not fix.blames(words)))
