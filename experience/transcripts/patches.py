"""The edits in a patch of the `apply_patch` tool, which Codex and OpenCode share."""

import re

from gates.trace import Edit

_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)


def edits_in(patch: str) -> tuple[Edit, ...]:
    _, *parts = _PATCHED_FILE.split(patch)
    files = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return tuple(edit_of(path.strip(), body, deleted=action == "Delete") for action, path, body in files)


def edit_of(path: str, hunks: str, deleted: bool) -> Edit:
    lines = hunks.split("\n")
    removed = "\n".join([line[1:] for line in lines if line[:1] == "-"])
    added = "\n".join([line[1:] for line in lines if line[:1] == "+"])
    return Edit(path=path, removed=removed, added=added, deleted=deleted, patch=hunks)
