"""What a patch of the `apply_patch` tool would change. Codex and OpenCode share the tool."""

_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def patched_files(patch: str) -> tuple[str, ...]:
    headings = (line for line in patch.splitlines() if line.lstrip().startswith(_HEADINGS))
    return tuple(heading.partition(": ")[2].strip() for heading in headings)


def added_text(patch: str) -> str:
    return "\n".join(line[1:] for line in patch.splitlines() if line.startswith("+"))
