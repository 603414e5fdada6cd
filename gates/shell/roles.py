"""What a simple command is for: looking, checking, editing, preparing, or any other work."""

import re
from enum import Enum, auto

from gates.patterns import vocabulary
from gates.shell import Invocation
from gates.shell.programs import cmdlet_of
from gates.shell.tables import CMDLET_VERBS, SUBCOMMANDS


class Role(Enum):
    PLUMBING = auto()
    """Moves about, prints a heading or waits."""
    ASK = auto()
    """Asks a question, to which failing is one of the answers."""
    LOOK = auto()
    EDIT = auto()
    SCRIPT = auto()
    """A throwaway program, given on the command line."""
    CHECK = auto()
    PREPARE = auto()
    """Installs, starts, cleans or configures something for other commands."""
    WORK = auto()


ONLOOKERS = (Role.PLUMBING, Role.ASK, Role.LOOK)
ROUTINE = frozenset({"git add", "git commit", "git push", "git branch"})
"""These follow any piece of work, so that they followed a failure means nothing."""
TASK_RUNNERS = vocabulary("npm pnpm yarn bun make just task mise composer rake")

MOVES = vocabulary("cd pushd popd set-location push-location pop-location")
_PLUMBING = MOVES | vocabulary("echo printf true false : sleep wait exit set pwd clear read local")
_ASKS = vocabulary("which whereis where type command hash test [ [[ pgrep lsof ping nc cmp")
_LOOKS = vocabulary(
    """ls cat head tail less more nl wc grep egrep fgrep rg ag find fd tree stat file du df sed awk cut sort uniq tr
    column jq yq diff xxd od hexdump strings ps top ss netstat env printenv whoami id uname date basename dirname
    readlink realpath man tee bat dir findstr journalctl curl"""
)
_CMDLETS = {
    **{verb: Role[role.upper()] for role, verbs in CMDLET_VERBS.items() for verb in verbs.split()},
    **dict.fromkeys([*MOVES, "start-sleep", "set-strictmode", "get-location", "new-object"], Role.PLUMBING),
    **dict.fromkeys(["set-content", "add-content", "clear-content", "out-file"], Role.EDIT),
    **dict.fromkeys(["invoke-webrequest", "invoke-restmethod"], Role.LOOK),
    "get-command": Role.ASK,
    "invoke-pester": Role.CHECK,
}
"""By verb, and by name for those that their verb misleads about."""
_GIT_ASKS = vocabulary("rev-parse check-ignore merge-base show-ref symbolic-ref cat-file")
_GIT_LOOKS = vocabulary(
    """status log diff show blame grep ls-files ls-tree ls-remote rev-list reflog describe shortlog diff-index diff-tree
    diff-files for-each-ref count-objects fsck verify-pack name-rev"""
)
_GIT_EDITS = vocabulary("apply restore revert cherry-pick mv am")
_OF_FILES = r"^--$|^\.$|\w\.[a-z]{2,4}$"
"""Marks a `git checkout` that restores files, as against one that goes to a branch."""
_LOOKING_VERBS = vocabulary(
    "list ls show view describe status info logs ps inspect doc why search version env which tree"
)
_LOOKING_PREFIXES = ("list-", "describe-", "get-")
_NEW_VERSION = r"(?:pre)?(?:major|minor|patch|release)|v?\d+\.\d[\w.-]*"
_CHECKING = (
    r"(?:test|spec|lint|check|vet|verify|validate|audit|clippy|e2e|tsc|mypy|pyright|jest|mocha|phpunit|tox"
    r"|rubocop)s?\b"
)
_PREPARING = vocabulary(
    """install i ci add sync restore get download update upgrade tidy vendor fetch pull bundle uninstall remove
    init setup bootstrap generate gen codegen import migrate prepare seed createdb venv
    start up restart stop down kill pkill killall taskkill fuser
    clean prune rebuild reset format fmt fix black isort
    login use trust allow enable config configure link unset export source . activate eval
    chmod chown mkdir touch rm cp ln mv unlink rmdir"""
)
_INLINE_FLAGS = ("-c", "-e", "--eval", "-")
_INTERPRETERS = vocabulary("python node ruby perl php bun deno tsx elixir")
_WRITES = r"\.write\w*\(|writeFile|open\([^)\n]{0,200}['\"][wa]['\"]|file_put_contents"
_JOBS = {
    "test": r"test|spec\b|jest|mocha|phpunit|e2e",
    "types": r"\btsc\b|type.?check|check.types|mypy|pyright",
    "lint": r"lint|clippy|\bvet\b|ruff|rubocop|flake8|staticcheck|biome",
    "build": r"build|compile",
}


def job_of(run: Invocation) -> str:
    """`test`, `types`, `lint` or `build`, by whatever program; or ""."""
    named = " ".join([run.family, *(word for word in run.operands[:1] if "/" not in word and "." not in word)]).lower()
    return next((job for job, pattern in _JOBS.items() if re.search(pattern, named)), "")


def check_flag(run: Invocation) -> str:
    """The flag that tells a formatter only to complain, or ""."""
    return next((flag for flag in run.flags if flag == "--check" or flag.startswith("--check-")), "")


def role_of(run: Invocation) -> Role:
    program, *subcommands = run.family.lower().split() or [""]
    if not program:
        return Role.PREPARE if run.command.text.lower().startswith("$env:") else Role.PLUMBING
    if cmdlet := cmdlet_of(run):
        role = _CMDLETS.get(cmdlet) or _CMDLETS[cmdlet.partition("-")[0]]
        return Role.WORK if role is Role.LOOK and cmdlet.startswith("invoke") and _changes_something(run) else role
    if _edits(run, program):
        return Role.EDIT
    if program in _PLUMBING:
        return Role.PLUMBING
    if program in _ASKS or "--help" in run.flags or "--version" in run.flags or _asks_for_a_version(run):
        return Role.ASK
    if program in _LOOKS:
        return Role.WORK if _changes_something(run) else Role.LOOK
    if program == "git" and subcommands:
        return _role_in_git(run, subcommands)
    if _is_inline(run, program):
        return Role.EDIT if re.search(_WRITES, run.command.heredoc or run.command.text) else Role.SCRIPT
    return _role_by_verbs(run, program, subcommands)


def _asks_for_a_version(run: Invocation) -> bool:
    is_alone = len(run.arguments) == 1 and run.arguments[0].text in ("-h", "-v", "-V", "-version")
    return is_alone and not re.search(_CHECKING, run.program)


def _changes_something(run: Invocation) -> bool:
    return any(word.text in ("-delete", "Post", "POST", "PUT", "PATCH", "DELETE") for word in run.arguments)


def _role_by_verbs(run: Invocation, program: str, subcommands: list[str]) -> Role:
    """Programs that we have never heard of still name their subcommands in the usual way."""
    takes_a_task = program in SUBCOMMANDS and not subcommands  # such as `mix deps.get`, which is no file
    plain = [word.lower() for word in run.operands[:2] if "/" not in word and (takes_a_task or "." not in word)]
    named = " ".join([program, *subcommands, *plain])
    verbs = named.replace(":ci", "").replace(":", " ").replace(".", " ").split()
    if check_flag(run) or "--dry-run" in run.flags:
        return Role.CHECK
    if program in _PREPARING or "--fix" in run.flags or "--write" in run.flags:
        return Role.PREPARE
    if not run.operands and not subcommands and any(flag[2:] in _PREPARING for flag in run.flags):
        return Role.PREPARE  # as `gradle --stop`
    if program in ("kubectl", "gh") and ("get" in verbs or "api" in verbs):
        return Role.WORK if _changes_something(run) else Role.LOOK
    if "version" in verbs and any(re.fullmatch(_NEW_VERSION, word) for word in run.operands):
        return Role.WORK  # as `npm version patch`
    only_looks = named.endswith(" config") or any(verb.startswith(_LOOKING_PREFIXES) for verb in verbs)
    if only_looks or (subcommands and subcommands[-1] in _LOOKING_VERBS):
        return Role.LOOK
    is_check = re.fullmatch(_CHECKING, subcommands[-1]) if subcommands else _checks_by_name(program, plain)
    if not is_check and (not _PREPARING.isdisjoint(verbs) or program.endswith(("fmt", "format"))):
        return Role.PREPARE
    if not is_check and not _LOOKING_VERBS.isdisjoint(verbs):
        return Role.LOOK
    return Role.CHECK if is_check or re.search(_CHECKING, named) else Role.WORK


def _checks_by_name(program: str, operands: list[str]) -> bool:
    """What follows `pytest` is a folder, whatever it is called."""
    return bool(re.search(_CHECKING, program)) and operands[:1] not in (["install"], ["init"])


def _role_in_git(run: Invocation, subcommands: list[str]) -> Role:
    verb = subcommands[0]
    sets = len(run.operands) > 1 or any(flag.startswith("--unset") for flag in run.flags)
    if verb in _GIT_ASKS or (verb == "config" and not sets):
        return Role.ASK
    lists = subcommands in (["branch"], ["remote"], ["tag"]) and not run.operands
    if (
        verb in _GIT_LOOKS
        or lists
        or subcommands[-1] in _LOOKING_VERBS
        or subcommands[-1].startswith(_LOOKING_PREFIXES)
    ):
        return Role.LOOK
    if verb in _GIT_EDITS or (verb == "checkout" and any(re.search(_OF_FILES, word.text) for word in run.arguments)):
        return Role.EDIT
    prepares = subcommands[-1] in _PREPARING or subcommands[-1].startswith("set-")
    return Role.PREPARE if prepares and subcommands != ["add"] else Role.WORK


def _edits(run: Invocation, program: str) -> bool:
    if program in ("sed", "gsed", "perl"):
        return any(re.match(r"-[a-zE]{0,2}i|--in-place", flag) for flag in run.flags)
    if program in ("cat", "echo", "printf"):
        return any(redirect.writes for redirect in run.command.redirects)
    return program in ("apply_patch", "applypatch", "patch")


def _is_inline(run: Invocation, program: str) -> bool:
    if run.family != program or program not in _INTERPRETERS:
        return False
    flags = (*_INLINE_FLAGS, "-p") if program == "node" else _INLINE_FLAGS
    return run.command.heredoc is not None or any(word.text in flags for word in run.arguments)


def is_a_verb(word: str) -> bool:
    """Whether a word is a common subcommand, and so no operand of one occasion."""
    return word in _LOOKING_VERBS or word in _PREPARING
