"""The ways in which a fix can be real and still teach nothing. Whatever is none of these is taken to be reusable."""

import re
from collections.abc import Callable

from gates import causes
from gates.files import is_test, name_of
from gates.fix import Fix
from gates.roles import Role
from gates.runs import mentions

_SURROUNDINGS = frozenset({"escalation", "variable", "wrapper"})
_MAKES_A_PATH = frozenset({"mkdir", "touch"})


def _detour(fix: Fix) -> bool:
    return fix.episode.detour


def _red_to_green(fix: Fix) -> bool:
    wrote_a_test = any(is_test(edit.path) for edit in fix.episode.earlier_edits[-3:])
    return wrote_a_test and fix.cause is causes.ASSERTION and any(not is_test(edit.path) for edit in fix.source_edits)


def _source_bug(fix: Fix) -> bool:
    """The code was edited, and nothing shows that something else was what helped."""
    if not fix.source_edits:
        return fix.goal.in_code and any(deed.brings_code for deed in fix.deeds)
    if fix.goal.in_code:
        return True
    kinds = {change.kind for change in fix.changes if change.new}
    if fix.outside_code and fix.cause is not causes.NO_PATH:
        blamed = any(change.old and fix.goal.names(change.name) for change in fix.changes)
        prepared = fix.cause in (causes.NO_PACKAGE, causes.UNFORMATTED, causes.NO_SERVICE) and any(
            deed.run for deed in fix.deeds
        )
        return not (kinds - {"words", "flag"} or blamed or prepared or any(map(fix.explains, fix.deeds)))
    accused = any(mentions(fix.output, name_of(edit.path)) for edit in fix.source_edits)
    return accused or not kinds & _SURROUNDINGS


def _own_mistake(fix: Fix) -> bool:
    """A config file was mended where the agent had itself just written it."""
    if fix.changes and fix.changes[0].kind != "words":
        return False
    mended = [deed.edit for deed in fix.deeds if deed.edit]
    for edit in mended:
        taken_out = _statements(edit.removed) - _statements(edit.added)
        for earlier in fix.episode.earlier_edits:
            if earlier.path == edit.path and (not earlier.removed or taken_out & _statements(earlier.added)):
                return True
    return any(name_of(edit.path) in fix.failed.operands for edit in mended)


def _statements(text: str) -> set[str]:
    return {line.strip() for line in text[:20_000].splitlines() if len(line.strip()) > 3}


def _typo(fix: Fix) -> bool:
    old, new = set(fix.failed.texts) - set(fix.passed.texts), set(fix.passed.texts) - set(fix.failed.texts)
    if fix.deeds or len(old) != 1 or len(new) != 1 or any(change.kind in _SURROUNDINGS for change in fix.changes):
        return False
    return _is_slip(old.pop(), new.pop())


def _is_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or one wrong, missing or doubled. `python3`, `gsed` and `pnpm` are other programs."""
    start = next((at for at, pair in enumerate(zip(typed, meant, strict=False)) if pair[0] != pair[1]), None)
    if start is None:
        start = min(len(typed), len(meant))
    one, other = typed[start:], meant[start:]
    if len(one) > 1 and one[1::-1] + one[2:] == other:
        return True
    differing = one[:1] + other[:1] if one[1:] == other[1:] else one[:1] if one[1:] == other else other[:1]
    one_edit = one[1:] == other[1:] or one[1:] == other or one == other[1:]
    return one_edit and start > 0 and len(meant.lstrip("-")) > 3 and differing.isalpha()


def _wrong_path(fix: Fix) -> bool:
    kinds = {change.kind for change in fix.changes}
    if fix.cause not in (causes.NO_PATH, causes.GLOB) or kinds & _SURROUNDINGS:
        return False
    if fix.cause is causes.GLOB:
        return "quoting" not in kinds
    if "" in set(fix.failed.texts) ^ set(fix.passed.texts):
        return False  # the empty suffix of BSD's `sed -i ''`, which GNU takes for a file
    if fix.failed.role not in (Role.CHECK, Role.WORK, Role.PREPARE) or fix.failed.program in ("cp", "mv", "rm", "git"):
        return True
    if "folder" in kinds and fix.failed.folder(fix.episode.failure).startswith("/tmp/") != fix.episode.root.startswith("/tmp/"):
        return True  # the line itself had gone off to a scratch folder
    if fix.deeds:
        return all(deed.run and deed.run.program in _MAKES_A_PATH for deed in fix.deeds)
    typed = [text for text in fix.failed.texts if fix.goal.names(text) or fix.goal.names(name_of(text))]
    is_program = typed == [fix.failed.texts[fix.failed.program_at]] and fix.failed.program != fix.passed.program
    return kinds <= {"words", "quoting"} or (
        bool(typed) and not is_program and "folder" not in kinds and "/" in typed[0]
    )


def _other_words(fix: Fix) -> bool:
    """Only the operands changed, and they are this occasion's: a script, a query, a pattern, a number, a file."""
    if fix.deeds or {change.kind for change in fix.changes} - {"folder"} != {"words"}:
        return False
    change = fix.changes[-1]
    if fix.failed.role in (Role.LOOK, Role.ASK, Role.SCRIPT, Role.PLUMBING, Role.EDIT):
        return "" not in set(fix.failed.texts) ^ set(fix.passed.texts)
    differing = set(fix.failed.texts) ^ set(fix.passed.texts)
    if fix.goal.in_code or any(" " in text or "\n" in text or re.fullmatch(r"#?[\da-f]*\d[\da-f]*", text) for text in differing):
        return True
    return bool(change.old and change.new) and "." in name_of(change.old)[1:] and name_of(change.old) not in change.new


def _own_script(fix: Fix) -> bool:
    if any(change.kind == "words" and re.match(r"(?:/private)?/tmp/\S+\.\w+$", change.new) for change in fix.changes):
        return True
    if fix.cause is causes.SHELL_SYNTAX:
        kinds = {change.kind for change in fix.changes}
        return "words" in kinds or not kinds & {"quoting", "wrapper"}
    rewritten = fix.failed.invocation.command.heredoc != fix.passed.invocation.command.heredoc
    rewritten = rewritten or any(change.kind == "words" for change in fix.changes)
    return (
        fix.failed.role in (Role.SCRIPT, Role.EDIT)
        and rewritten
        and not fix.outside_code
        and fix.failed.program != "sed"
    )


ORDINARY: dict[str, Callable[[Fix], bool]] = {
    "a wrong turn on the way to another fix": _detour,
    "a test was written red and turned green": _red_to_green,
    "an ordinary bug, fixed in the source": _source_bug,
    "a slip in a file that the agent had just written": _own_mistake,
    "a typo": _typo,
    "a wrong guess at a path": _wrong_path,
    "a slip in a throwaway script": _own_script,
    "only this occasion's operands changed": _other_words,
}


def why_ordinary(fix: Fix) -> str:
    return next((reason for reason, applies in ORDINARY.items() if applies(fix)), "")
