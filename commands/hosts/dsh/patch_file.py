"""Our rows in the user's `cordis.patch.yml`: a YAML or JSON list of patches, of which some `insert` rows.

The text is spliced, never loaded and dumped, so that comments, layout and the host's `!!js` expressions survive.
"""

import json
import re
import textwrap
from collections.abc import Collection, Mapping, Sequence

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

Row = Mapping[str, object]

_COMMENT = re.compile(r"(^|\s)#")


def add(text: str, rows: Sequence[Row]) -> str:
    patch = {"insert": list(rows)}
    if patch in patches(text):
        return text
    text = _without(text, [row["id"] for row in rows])
    listed = _parse(text)
    if listed is not None and listed.flow_style:
        return _appended_in_brackets(text, listed, json.dumps(patch, ensure_ascii=False))
    block = yaml.safe_dump([patch], sort_keys=False, allow_unicode=True, default_flow_style=None, width=2**16)
    end, indent = (listed.end_mark.index, listed.start_mark.column) if listed else (len(text), 0)
    head = text[:end]
    line_break = "\n" if head and not head.endswith("\n") else ""
    return head + line_break + textwrap.indent(block, " " * indent) + text[end:]


def remove(text: str, ids: Collection[object]) -> str:
    rest = _without(text, ids)
    if rest != text and rest.strip() and _parse(rest) is None:
        return f"{rest}[]\n"  # The host does not start on a file of nothing but comments.
    return rest


def patches(text: str) -> list[object]:
    """The patches as plain lists, dicts and strings."""
    listed = _parse(text)
    try:
        return [_plain(patch) for patch in listed.value] if listed else []
    except RecursionError:
        raise ValueError("an alias in it refers to itself") from None


def _parse(text: str) -> SequenceNode | None:
    if text.lstrip().startswith("["):
        text = text.replace("\t", " ")  # JSON may be indented with tabs, which the host accepts and PyYAML does not.
    try:
        document = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"it is not valid YAML: line {line}: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"it is not valid YAML: {error}") from error
    if document is None or (isinstance(document, ScalarNode) and not document.value):
        return None
    if not isinstance(document, SequenceNode):
        raise ValueError("it is not a list of patches")
    return document


def _plain(node: Node) -> object:
    if isinstance(node, MappingNode):
        return {str(key.value): _plain(value) for key, value in node.value}
    return [_plain(item) for item in node.value] if isinstance(node, SequenceNode) else node.value


def _field(node: Node, name: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for key, value in pairs if key.value == name), None)


def _without(text: str, ids: Collection[object]) -> str:
    while found := _find(_parse(text), ids):
        text = _cut(text, *found)
    return text


def _find(listed: SequenceNode | None, ids: Collection[object]) -> tuple[SequenceNode, Node] | None:
    """A list and the item to cut from it: a whole patch if all its rows are ours, and else one row."""
    if listed is None:
        return None
    for patch in listed.value:
        rows = _field(patch, "insert")
        if isinstance(rows, SequenceNode):
            ours = [row for row in rows.value if (name := _field(row, "id")) and name.value in ids]
            if ours:
                return (listed, patch) if len(ours) == len(rows.value) else (rows, ours[0])
    return None


def _cut(text: str, listed: SequenceNode, item: Node) -> str:
    start, end = item.start_mark.index, _end(item)
    if not listed.flow_style:
        dash = text.rindex("-", 0, start)
        return text[: text.rfind("\n", 0, dash) + 1] + text[end:].partition("\n")[2]
    before, after = text[:start].rstrip(), text[end:].lstrip()
    comma_may_be_in_a_comment = _COMMENT.search(before.rpartition("\n")[2])
    if before.endswith(",") and not comma_may_be_in_a_comment:
        return before[:-1] + text[end:]
    return text[:start] + (after[1:].lstrip(" ") if after.startswith(",") else text[end:])


def _end(node: Node) -> int:
    """Where the node's own text ends. The mark of a block runs on over the comments that follow it."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
    return int(node.end_mark.index)


def _appended_in_brackets(text: str, listed: SequenceNode, item: str) -> str:
    if not listed.value:
        end = listed.end_mark.index - 1
        return text[:end] + item + text[end:]
    last = listed.value[-1]
    end = _end(last)
    return f"{text[:end]},\n{' ' * last.start_mark.column}{item}{text[end:]}"
