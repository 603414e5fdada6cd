"""What a shell line comes down to: the work it does, whether it only looks, and whether a tool could have done it."""

from functools import lru_cache

from attrs import field, frozen

from gates.patterns import vocabulary
from gates.shell import Invocation, invocations
from gates.shell.roles import ONLOOKERS, Role, job_of, role_of

STANDS_IN_FOR = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg"), "grep"),
    **dict.fromkeys(("find", "ls"), "glob"),
    **dict.fromkeys(("cat", "head", "tail", "sed", "awk"), "read"),
    "sed -i": "edit",
}
"""The tool's job that each program can do."""
LOOKERS = vocabulary("nl wc tree fd file stat Get-Content Get-ChildItem").union(STANDS_IN_FOR) - {"sed -i"}

_SCAFFOLDING = vocabulary("cd pushd popd pwd echo printf true : export set test [ [[ exit read") | {""}
_TRIMMERS = vocabulary("head tail grep egrep rg sed nl cat sort uniq")
"""A tool can give part of a result too. Anything else down the pipe needs the shell."""
_SCRIPT_FIRST = frozenset(("grep", "egrep", "fgrep", "rg", "sed", "awk"))
_SCRIPT_FLAGS = ("-e=", "-f=", "--regexp=", "--expression=", "--file=")
_FIND_BY_NAME = frozenset(("-name", "-iname", "-path", "-ipath"))
_FIND_LIKE_GLOB = _FIND_BY_NAME | {"-type", "-maxdepth", "-mindepth", "-not", "-o", "-a", "-prune", "-print"}
_FIND_ACTS = frozenset(("-delete", "-exec", "-execdir", "-ok"))
_BEYOND_TOOLS = {"tail": "fFc", "head": "c", "cat": "AevtET", "grep": "q", "rg": "q"}
"""Short flags for what no tool does: following, counting bytes, showing control characters, testing."""
_MOST_KEPT = 30


@frozen
class Habits:
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    looks: bool = False
    bypasses: dict[str, str] = field(factory=dict)
    """Each program that did a tool's job, with its part of the line."""


def habits_of(line: str) -> Habits:
    found = invocations(line)
    scripted = {each.command.parent for each in found if each.command.nesting == "script"}
    run = [each for each in found if each.command.nesting != "substitution" and each.command not in scripted]
    pipelines = [stages for stages in _pipelines(run) if stages[0].program not in _SCAFFOLDING or len(stages) > 1]
    leaders = [next((each for each in stages if each.program not in _SCAFFOLDING), stages[0]) for stages in pipelines]
    return Habits(
        commands=tuple(each.family for each in leaders[:_MOST_KEPT] if each.family),
        paths=tuple(path for each in leaders if _name(each) in LOOKERS for path in _files(each))[:_MOST_KEPT],
        looks=bool(pipelines) and all(map(_only_looks, pipelines)),
        bypasses={_name(stages[0]): stages[0].command.text for stages in pipelines if _needs_no_shell(stages)},
    )


@lru_cache(maxsize=1024)
def only_looks(family: str) -> bool:
    """Whether such a command, as `git diff`, is run for what it prints."""
    return all(role_of(each) in ONLOOKERS for each in invocations(family))


@lru_cache(maxsize=1024)
def is_a_check(family: str) -> bool:
    """Whether such a command tests, lints or builds, so that only its failing needs to be read."""
    return any(role_of(each) is Role.CHECK or job_of(each) for each in invocations(family))


def _pipelines(run: list[Invocation]) -> list[list[Invocation]]:
    pipelines: list[list[Invocation]] = []
    for each in run:
        if each.command.before == "|" and pipelines:
            pipelines[-1].append(each)
        else:
            pipelines.append([each])
    return pipelines


def _name(invocation: Invocation) -> str:
    in_place = invocation.program == "sed" and (_has_flag(invocation, "i") or "--in-place" in invocation.flags)
    return "sed -i" if in_place else invocation.program


def _has_flag(invocation: Invocation, letters: str) -> bool:
    short = (flag.partition("=")[0].partition(".")[0] for flag in invocation.flags if not flag.startswith("--"))
    return any(letter in flag for flag in short for letter in letters)


def _files(invocation: Invocation) -> tuple[str, ...]:
    operands = tuple(operand for operand in invocation.operands if operand not in ("", "-"))
    if invocation.program == "find":
        return operands[:1]
    scripted = invocation.program in _SCRIPT_FIRST and not any(f.startswith(_SCRIPT_FLAGS) for f in invocation.flags)
    return operands[1:] if scripted else operands


def _writes(invocation: Invocation) -> bool:
    return any(redirect.writes and not redirect.operator.startswith("2") for redirect in invocation.command.redirects)


def _only_looks(stages: list[Invocation]) -> bool:
    harmless = all(each.program in LOOKERS or each.program in ("sort", "uniq", "cut") for each in stages[1:])
    acts = any(map(_writes, stages)) or not _FIND_ACTS.isdisjoint(stages[0].flags)
    return _name(stages[0]) in LOOKERS and harmless and not acts


def _needs_no_shell(stages: list[Invocation]) -> bool:
    """Whether a read, search or edit tool could have done all that the pipeline does."""
    first, command = stages[0], stages[0].command
    if first.program not in STANDS_IN_FOR or first.wrappers or command.keyword:
        return False  # Another user or machine, a loop or a condition: that is scripting.
    if any(map(_writes, stages)) or any(redirect.operator.startswith("<<") for redirect in command.redirects):
        return False
    if any(_has_flag(each, _BEYOND_TOOLS.get(each.program, "")) for each in stages):
        return False
    if any(word.commands for word in first.arguments):
        return False
    if not all(_tool_could_too(first, each) for each in stages[1:]):
        return False
    if first.program == "find":
        return not _FIND_BY_NAME.isdisjoint(first.flags) and _FIND_LIKE_GLOB.issuperset(first.flags)
    searches_here = first.program in ("ls", "rg") or (first.program.endswith("grep") and _has_flag(first, "rR"))
    return searches_here or bool(_files(first)) or any(redirect.operator == "<" for redirect in command.redirects)


def _tool_could_too(first: Invocation, stage: Invocation) -> bool:
    """Whether the tool that stands in for `first` would also do this later stage of its pipeline."""
    if stage.wrappers:  # The search tool picks files by name itself.
        return stage.wrappers == ("xargs",) and STANDS_IN_FOR.get(stage.program) == "grep"
    counts_matches = stage.program == "wc" and STANDS_IN_FOR[first.program] == "grep"
    return counts_matches or (stage.program in _TRIMMERS and (stage.program != "uniq" or not stage.flags))
