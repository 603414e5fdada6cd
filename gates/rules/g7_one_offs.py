"""Slips of one occasion: the command was mistyped, or pointed at the wrong thing, and the next will be another."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import ARGUMENTS, SURROUNDINGS, Difference, DifferenceKind
from gates.fix.files import folder_name, is_scratch, name_of
from gates.output import causes
from gates.patterns import any_of, vocabulary
from gates.shell.roles import ONLOOKERS, Role
from gates.shell.runs import mentions

_FILE_COMMANDS = vocabulary("cp mv rm rmdir mkdir touch chmod")
_PICK_A_TEST = vocabulary("-k -t -run --test --tests -Dtest --grep --testNamePattern")
_KEYWORDS_OF_EVERY_SHELL = vocabulary("if do done then else fi esac")
_ONE_OFF = any_of(
    r"\s|[\[(|*]",  # a sentence, a query or a pattern
    r"/|::|\w\.[A-Za-z]\w{0,4}$",  # a path, an address or a test
    r"^#?[\da-f]*\d[\da-f]*$|-[a-z]*\d[a-z\d]{2,}|[@=]\d",  # a number, a generated name or a version
)
_POWERSHELL_ASSIGNMENT = r"(?:^|[;{\n]) *\$\w+ *= *"
_NO_SUCH_NAME = r"(?i)no such|unknown|not (?:found|exist|match)|(?:unable to|cannot|can't) (?:locate|find)"
_ABOUT_THE_MESSAGE = r"(?i)commit[- ]m(?:sg|essage)|commitlint|conventional|subject|title"


def is_typo(fix: Fix) -> bool:
    old, new = set(fix.failed.texts) - set(fix.passed.texts), set(fix.passed.texts) - set(fix.failed.texts)
    if fix.interventions or len(old) != 1 or fix.kinds & SURROUNDINGS:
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


def is_forgotten_flag(fix: Fix) -> bool:
    """Or `sudo`, which is about that one path."""
    forgotten = fix.kinds == {DifferenceKind.FLAG} or [change.new for change in fix.key_differences] == ["sudo"]
    return fix.failed.program in _FILE_COMMANDS and forgotten and fix.cause is not causes.NO_OPTION


def is_wrong_path(fix: Fix) -> bool:
    failed, passed = fix.failed, fix.passed
    if fix.kinds & {*SURROUNDINGS, DifferenceKind.SLASHES} or ("" in failed.texts) != ("" in passed.texts):
        return False  # GNU's `sed -i ''` takes the empty suffix for a file
    if fix.cause is not causes.NO_PATH:
        return fix.cause is causes.GLOB and DifferenceKind.QUOTING not in fix.kinds
    if failed.role in ONLOOKERS or fix.is_throwaway:
        return True
    handles_files = failed.program in _FILE_COMMANDS or failed.program == "git"
    if failed.texts != passed.texts and failed.operands == passed.operands and fix.kinds == {DifferenceKind.FOLDER}:
        handles_files |= fix.failure.symptom.startswith(
            f"{failed.program}: "
        )  # the path was mended along with the folder
    if DifferenceKind.FOLDER in fix.kinds and (failed.texts == passed.texts or not handles_files):
        return is_scratch(failed.folder(fix.episode.failed_call) + "/", fix.episode.root)
    return handles_files or _only_the_path_was_mended(fix)


def _only_the_path_was_mended(fix: Fix) -> bool:
    if fix.interventions:
        return all(intervention.makes_a_path for intervention in fix.interventions)
    if fix.failure.unusable:
        is_a_script = "." in fix.failed.program  # where a tool lives is worth knowing
        return is_a_script and fix.failed.program == fix.passed.program and "/" in fix.passed.texts[0]
    paths = [text for text in fix.failed.texts[1:] if "/" in text]
    return any(fix.failure.names(path) or fix.failure.names(name_of(path)) for path in paths)


def is_other_place(fix: Fix) -> bool:
    """It passed in another checkout, or in another part of the project than the one it had been sent to."""
    move = next((change for change in fix.key_differences if change.kind is DifferenceKind.FOLDER), None)
    if move is None or not fix.episode.root:
        return False
    is_outside = any(folder_name(folder, fix.episode.root).startswith(("/", "..")) for folder in (move.old, move.new))
    is_beside = not f"{move.old}/".startswith(f"{move.new}/") and not move.new.startswith(f"{move.old}/")
    was_sent = bool(fix.failed.moves) and fix.cause not in (causes.NO_OPTION, causes.NO_PATH, causes.SETUP)
    return is_beside and (is_outside or was_sent)


def is_in_a_throwaway(fix: Fix) -> bool:
    """In a script that was written for this once, or in the grammar of the line itself."""
    if fix.words and is_scratch(fix.words.new, fix.episode.root) and "." in fix.words.new:
        return not fix.kinds & SURROUNDINGS and not fix.failure.unusable
    if fix.cause is causes.SHELL_SYNTAX:
        return not _is_the_shells_dialect(fix)
    if len(re.findall(_POWERSHELL_ASSIGNMENT, fix.episode.failed_call.command[:2000])) > 1:
        return True
    program = fix.failed.program
    if program in _KEYWORDS_OF_EVERY_SHELL or program in ("sleep", "echo") or program.startswith(tuple("-{}()[],")):
        return True  # the line fell apart
    if not fix.is_throwaway or not (fix.words or fix.heredoc_changed):
        return False
    if fix.cause is causes.NO_PACKAGE:
        return not fix.interventions and fix.kinds <= ARGUMENTS  # it made do without the package
    return not fix.failure.outside_code and fix.failed.program != "sed"


def _is_the_shells_dialect(fix: Fix) -> bool:
    """As against an unclosed quote or loop, which no shell would take."""
    offender = fix.failure.offender
    is_a_feature = offender.isidentifier() or offender.startswith(("&&", "||", "${"))
    if DifferenceKind.SYNTAX in fix.kinds and is_a_feature and offender not in _KEYWORDS_OF_EVERY_SHELL:
        return True
    was_bare = any(
        change.kind is DifferenceKind.QUOTING and change.old[0] not in "'\"" for change in fix.key_differences
    )
    return not fix.words and (was_bare or DifferenceKind.WRAPPER in fix.kinds)


def is_other_value(fix: Fix) -> bool:
    """Another test, another query, or other input for one of the project's own scripts."""
    swaps = [
        change for change in fix.key_differences if change.kind is DifferenceKind.FLAG and change.old and change.new
    ]
    if fix.interventions or not swaps or swaps != fix.key_differences:
        return False
    is_own_script = "." in fix.failed.family and not fix.failure.outside_code
    elsewhere = fix.failure.in_code and any("/" in change.old + change.new for change in swaps)
    wrong_name = not fix.failure.outside_code and any(_is_a_generated_name(change, fix) for change in swaps)
    if is_own_script or elsewhere or wrong_name:
        return True
    return all(change.name in _PICK_A_TEST or "{" in change.old for change in swaps)


def _is_a_generated_name(change: Difference, fix: Fix) -> bool:
    """Of a session, a pod or the like, which was not found."""
    value = change.new[len(change.name) + 1 :].strip("'\"")
    return fix.blames(change) and bool(re.search(_NO_SUCH_NAME, fix.failure.symptom) and re.search(r"\d{3}", value))


def is_other_operands(fix: Fix) -> bool:
    """What the command was pointed at changed, and nothing shows that anything else about it mattered."""
    if (
        fix.interventions
        or fix.kinds - ARGUMENTS - {DifferenceKind.FOLDER}
        or any(map(fix.points_at, fix.key_differences))
    ):
        return False
    if DifferenceKind.MESSAGE in fix.kinds and not fix.kinds & {DifferenceKind.FLAG, DifferenceKind.WORDS}:
        return not re.search(_ABOUT_THE_MESSAGE, fix.output)
    if fix.words is None or _were_beside_the_point(fix.words, fix):
        return False
    if fix.failure.in_code or fix.failed.reads_files or fix.is_throwaway or fix.failed.role is Role.PLUMBING:
        return True
    if not fix.words.new and fix.blames(fix.words) and "not exist" in fix.failure.symptom:
        return True
    if not (fix.words.old and fix.words.new):
        only_added = DifferenceKind.FLAG in fix.kinds and not fix.words.old and "/" not in fix.words.new
        return fix.failed.role in ONLOOKERS and not only_added
    return not _is_a_lasting_name(fix.words, fix)


def _were_beside_the_point(words: Difference, fix: Fix) -> bool:
    """A folder or a flag changed too, and the symptom does not blame the operands."""
    is_a_pattern = fix.cause is causes.NO_OPTION and fix.failed.reads_files and "--" not in fix.passed.texts
    of_the_machine = fix.failure.outside_code and fix.cause is not causes.NO_PATH and not is_a_pattern
    return not fix.blames(words) and (
        DifferenceKind.FOLDER in fix.kinds or (DifferenceKind.FLAG in fix.kinds and of_the_machine)
    )


def _is_a_lasting_name(words: Difference, fix: Fix) -> bool:
    """A service, package or branch that the project calls something else, as against this occasion's input."""
    if fix.failure.outside_code and words.old.strip("'\"") in words.new[1:-1]:
        return True  # it was wrapped, as a command for `ssh` is in `bash -lc`
    differing = set(fix.failed.invocation.operands) ^ set(fix.passed.invocation.operands)
    if any(_ONE_OFF().search(text.removeprefix("origin/").partition("..")[0]) for text in differing):
        return False
    return (
        not fix.blames(words) or mentions(fix.output, words.new) or bool(re.search(_NO_SUCH_NAME, fix.failure.symptom))
    )
