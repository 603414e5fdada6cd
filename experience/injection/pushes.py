"""A `git push` that names no branch pushes the current one, so a stop on that branch has to see it spelled out."""

import os
import shlex
from itertools import pairwise

from experience.projects.checkouts import branch_in
from gates.shell import Invocation, invocations

_OTHER_REFS = frozenset(("--tags", "--delete", "-d"))
_NEW_BRANCH = frozenset(("-b", "-B", "-c", "-C"))


def with_branches(line: str, folder: str, powershell: bool = False) -> str:
    """The line, after a copy of each such push with its branch: `git push origin main` for `git push` on main."""
    spelled, branch = [], branch_in(folder)
    for run in invocations(line, powershell):
        words = [word.text for word in run.arguments]
        if run.program in ("cd", "pushd") and run.operands:
            folder = os.path.join(folder, os.path.expanduser(run.operands[0]))
            branch = branch_in(folder) if os.path.isdir(folder) else ""
        elif run.command.parent or words[:1] == ["-C"]:
            continue
        elif run.family in ("git checkout", "git switch") and "--" not in words:
            named = [word for flag, word in pairwise(words) if flag in _NEW_BRANCH] or run.operands
            branch = named[0] if len(named) == 1 else ""
        elif branch and _pushes_the_current_branch(run):
            typed = [word.raw for word in run.command.words if word.text != "HEAD"]
            spelled.append(" ".join([*typed, *["origin"] * (not run.operands), shlex.quote(branch)]))
    return "\n".join([*spelled, line])


def _pushes_the_current_branch(run: Invocation) -> bool:
    return run.family == "git push" and run.operands[1:] in ((), ("HEAD",)) and _OTHER_REFS.isdisjoint(run.flags)
