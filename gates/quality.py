"""G7: the ways in which a fix can be real and still teach nothing. Any other fix is taken to be reusable."""

import re
from collections.abc import Callable

from gates import causes
from gates.changes import SURROUNDINGS, Change, Kind
from gates.files import facts, is_scratch, is_test, name_of
from gates.fix import Fix
from gates.roles import ONLOOKERS, Role
from gates.runs import mentions, terms_of
from gates.trace import Edit

_BRINGS_CODE = ("git checkout", "git switch", "git merge", "git rebase", "git reset", "git pull", "git stash")
_MOVES_FILES = frozenset({"cp", "mv", "rm", "rmdir", "git", "mkdir", "touch", "chmod"})
_ARGUMENTS = frozenset({Kind.FLAG, Kind.WORDS, Kind.QUOTING, Kind.MESSAGE, Kind.ORDER})
_ONE_OFF = r"\s|^#?[\da-f]*\d[\da-f]*$|-[a-z]*\d[a-z\d]{2,}|::|://|/|\w\.[A-Za-z]\w{0,4}$|[\[(|*]|[@=]\d"
"""A sentence, a number, a generated name, a test, an address, a file, a pattern or a version."""
_NO_SUCH_NAME = r"(?i)no such|unknown|not (?:found|exist|match)|unable to (?:locate|find)"
_ABOUT_THE_MESSAGE = r"(?i)commit[- ]m(?:sg|essage)|commitlint|conventional|subject|title"


def _red_to_green(fix: Fix) -> bool:
    wrote_a_test = any(is_test(edit.path) for edit in fix.episode.earlier_edits[-3:])
    return wrote_a_test and fix.cause is causes.ASSERTION and any(not is_test(edit.path) for edit in fix.source_edits)


def _source_bug(fix: Fix) -> bool:
    """The code was edited, and nothing shows that something else was what helped."""
    if not fix.source_edits:
        is_other_code = any(deed.run and deed.run.family.startswith(_BRINGS_CODE) for deed in fix.deeds)
        return is_other_code and fix.failed.program not in ("git", "gh") and not fix.goal.outside_code
    if fix.goal.in_code:
        return True
    if not fix.goal.outside_code or fix.cause in (causes.NO_PATH, *causes.PASSING):
        accused = any(mentions(fix.output, name_of(edit.path)) for edit in fix.source_edits)
        return accused or not any(change.kind in SURROUNDINGS and fix.points_at(change) for change in fix.changes)
    if any(_mends_the_symptom(edit, fix) for edit in fix.source_edits):
        return True
    moved = any(change.new and change.kind not in _ARGUMENTS for change in fix.changes)
    if moved or any(map(fix.blames, fix.changes)) or any(map(fix.explains, fix.deeds)):
        return False
    was_missing = any(mentions(fix.goal.symptom, name_of(edit.path).split(".")[0]) for edit in fix.source_edits)
    supplied = any(deed.run and deed.prepares and not deed.run.formats for deed in fix.deeds)
    return was_missing or not (supplied and fix.cause in (causes.NO_PACKAGE, causes.NO_SERVICE))


def _mends_the_symptom(edit: Edit, fix: Fix) -> bool:
    """The edited file is the one that complained, or it gained the option that was unknown."""
    options = re.findall(r"--\w[\w-]+", fix.goal.symptom) if fix.cause is causes.NO_OPTION else []
    return fix.goal.symptom.partition(":")[0].endswith(name_of(edit.path)) or any(
        each in edit.added for each in options
    )


def _state_of_the_moment(fix: Fix) -> bool:
    """A conflict, or a name that is taken, says nothing about the next time."""
    return fix.cause is causes.CONFLICT or (
        fix.cause is causes.TAKEN and not fix.deeds and not fix.kinds & SURROUNDINGS
    )


def _own_mistake(fix: Fix) -> bool:
    """A config file was mended where the agent had itself just written it, or it was the very thing that was checked."""
    if fix.chief_deed is None:
        return False
    for edit in (deed.edit for deed in fix.deeds if deed.edit):
        name = name_of(edit.path)
        only_adds = facts(edit, "")[0] == "Add" and terms_of(edit.removed) <= terms_of(edit.added)
        is_faulted = name in fix.failed.operands or fix.goal.symptom.partition(":")[0].endswith(name)
        if is_faulted or (fix.cause is causes.ASSERTION and not only_adds):
            return True
        taken_out = _statements(edit.removed) - _statements(edit.added)
        for earlier in fix.episode.earlier_edits:
            rewritten = not earlier.removed or taken_out & _statements(earlier.added)
            if earlier.path == edit.path and rewritten and not (only_adds and edit.removed):
                return True
    return False


def _statements(text: str) -> set[str]:
    return {line.strip() for line in text[:20_000].splitlines() if len(line.strip()) > 3}


def _typo(fix: Fix) -> bool:
    old, new = set(fix.failed.texts) - set(fix.passed.texts), set(fix.passed.texts) - set(fix.failed.texts)
    if fix.deeds or len(old) != 1 or fix.kinds & SURROUNDINGS:
        return False
    typed = old.pop()
    return any(_is_slip(typed.partition("=")[0], meant.partition("=")[0]) for meant in new)


def _is_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or one wrong, missing or doubled. `python3`, `gsed` and `pnpm` are other programs."""
    pairs = enumerate(zip(typed, meant, strict=False))
    start = next((at for at, (one, other) in pairs if one != other), min(len(typed), len(meant)))
    one, other = typed[start:], meant[start:]
    if len(one) > 1 and one[1::-1] + one[2:] == other:
        return True
    if typed.startswith("--") and not (one and other):
        return False  # a flag may well have been renamed to its plural
    slips = {one[:1] + other[:1]: one[1:] == other[1:], one[:1]: one[1:] == other, other[:1]: one == other[1:]}
    return (
        start > 0 and len(meant.lstrip("-")) > 3 and any(fits and letters.isalpha() for letters, fits in slips.items())
    )


def _wrong_path(fix: Fix) -> bool:
    if fix.kinds & (SURROUNDINGS | {Kind.SLASHES}) or "" in set(fix.failed.texts) ^ set(fix.passed.texts):
        return False  # GNU's `sed -i ''` takes the empty suffix for a file
    if fix.cause is causes.GLOB:
        return Kind.QUOTING not in fix.kinds
    if fix.cause is not causes.NO_PATH:
        return False
    if fix.failed.role not in (Role.CHECK, Role.WORK, Role.PREPARE):
        return True
    if Kind.FOLDER in fix.kinds and (fix.failed.program not in _MOVES_FILES or fix.failed.texts == fix.passed.texts):
        return is_scratch(fix.failed.folder(fix.episode.failure) + "/", fix.episode.root)
    if fix.failed.program in _MOVES_FILES:
        return True
    if fix.deeds:
        return all(deed.run and deed.run.program in ("mkdir", "touch") for deed in fix.deeds)
    if fix.goal.unusable:
        return fix.failed.program == fix.passed.program and "/" in fix.passed.texts[0]
    return any(fix.goal.names(text) or fix.goal.names(name_of(text)) for text in fix.failed.texts[1:] if "/" in text)


def _own_script(fix: Fix) -> bool:
    words = [change for change in fix.differences if change.kind is Kind.WORDS]
    if any(is_scratch(change.new, fix.episode.root) and "." in change.new for change in words):
        return not fix.kinds & SURROUNDINGS and not fix.goal.unusable
    if fix.cause is causes.SHELL_SYNTAX:
        is_a_name = fix.goal.offender.isidentifier() or fix.goal.offender.startswith(("&&", "||", "${"))
        is_dialect = Kind.SYNTAX in fix.kinds and is_a_name and fix.goal.offender not in ("done", "fi", "then", "do")
        was_bare = any(change.kind is Kind.QUOTING and change.old[0] not in "'\"" for change in fix.changes)
        return not is_dialect and (bool(words) or not (was_bare or Kind.WRAPPER in fix.kinds))
    rewritten = bool(words) or fix.failed.invocation.command.heredoc != fix.passed.invocation.command.heredoc
    if fix.cause is causes.NO_PACKAGE:
        return fix.is_throwaway and rewritten and not (fix.deeds or fix.kinds - _ARGUMENTS)
    return fix.is_throwaway and rewritten and not fix.goal.outside_code and fix.failed.program != "sed"


def _other_operands(fix: Fix) -> bool:
    """What the command was pointed at changed, and nothing shows that anything else about it mattered."""
    if fix.deeds or fix.kinds - _ARGUMENTS - {Kind.FOLDER} or any(map(fix.points_at, fix.changes)):
        return False
    if Kind.MESSAGE in fix.kinds and not fix.kinds & {Kind.FLAG, Kind.WORDS}:
        return not re.search(_ABOUT_THE_MESSAGE, fix.output)
    words = next((change for change in fix.differences if change.kind is Kind.WORDS), None)
    if words is None or (Kind.FOLDER in fix.kinds and not fix.blames(words)):
        return False
    if Kind.FLAG in fix.kinds and fix.goal.outside_code and not fix.blames(words) and fix.cause is not causes.NO_PATH:
        return False
    if fix.goal.outside_code and not fix.failed.reads_files and words.old and words.old.strip("'\"") in words.new[1:-1]:
        return False  # it was wrapped, as a command for `ssh` is in `bash -lc`
    if fix.goal.in_code or fix.failed.reads_files or fix.is_throwaway or fix.failed.role is Role.PLUMBING:
        return True
    if not (words.old and words.new):
        return fix.failed.role in ONLOOKERS
    return not _is_a_lasting_name(words, fix)


def _is_a_lasting_name(words: Change, fix: Fix) -> bool:
    """A service, package or branch that the project calls something else, as against this occasion's input."""
    differing = set(fix.failed.invocation.operands) ^ set(fix.passed.invocation.operands)
    if any(re.search(_ONE_OFF, text.removeprefix("origin/").partition("..")[0]) for text in differing):
        return False
    return not fix.blames(words) or mentions(fix.output, words.new) or bool(re.search(_NO_SUCH_NAME, fix.goal.symptom))


def _forgotten_flag(fix: Fix) -> bool:
    return fix.failed.family in _MOVES_FILES and fix.kinds == {Kind.FLAG} and fix.cause is not causes.NO_OPTION


ORDINARY: dict[str, Callable[[Fix], bool]] = {
    "a wrong turn on the way to another fix": lambda fix: fix.episode.detour,
    "a later failure had the same fix": lambda fix: fix.episode.echoed,
    "a test was written red and turned green": _red_to_green,
    "an ordinary bug, fixed in the source": _source_bug,
    "it was the state of that moment": _state_of_the_moment,
    "a slip in a file that the agent had just written": _own_mistake,
    "a typo": _typo,
    "a flag of an everyday file command was forgotten": _forgotten_flag,
    "a wrong guess at a path": _wrong_path,
    "a slip in a throwaway script": _own_script,
    "only this occasion's operands changed": _other_operands,
}


def why_ordinary(fix: Fix) -> str:
    return next((reason for reason, applies in ORDINARY.items() if applies(fix)), "")
