import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from commands.hosts.dsh import patch_file

ROWS = [{"id": "ours", "name": "/Jane Doe/张三 (x)/plugin.mjs", "config": {"args": ["mcp"]}}, {"id": "tools"}]
IDS = ("ours", "tools")
OFF = {"id": "titles", "disabled": True}

LAYOUTS = {
    "block": "# Mine\n- id: titles   # noisy\n  disabled: true\n\n# The end\n",
    "indented": "  - id: titles\n    disabled: true\n",
    "flow items": "- {id: titles, disabled: true}\n",
    "expression": "- id: llm\n  config:\n    key: !!js process.env.KEY\n",
    "long text": "- id: persona\n  config:\n    text: |\n      Be brief.\n",
    "aliases": "- &off {id: titles, disabled: true}\n- *off\n",
    "document markers": "---\n- id: titles\n...\n",
    "other inserts": "- insert:\n    - id: theirs\n      name: ./theirs.js\n",
    "empty list": "# Nothing yet\n[]\n",
    "json": json.dumps([OFF], indent=2),
    "json with tabs": json.dumps([OFF], indent="\t"),
    "trailing comma": "[\n  {id: titles},\n]\n",
    "comment in brackets": "[\n  {id: titles}  # noisy\n]\n",
    "no file": "",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_our_rows_are_added_once_and_leave_no_trace_when_removed(text):
    added = patch_file.add(text, ROWS)

    assert patch_file.patches(added) == [*patch_file.patches(text), {"insert": ROWS}]
    assert patch_file.add(added, ROWS) == added
    assert patch_file.remove(added, IDS) == text


def test_a_json_file_stays_json():
    assert json.loads(patch_file.add(LAYOUTS["json"], ROWS)) == [OFF, {"insert": ROWS}]


def test_a_last_line_needs_no_line_end():
    assert yaml.safe_load(patch_file.add("- id: titles\n  disabled: true", ROWS)) == [OFF, {"insert": ROWS}]


def test_rows_of_an_older_installation_are_replaced():
    older = patch_file.add(LAYOUTS["block"], [{"id": "ours", "name": "/old/plugin.mjs"}])

    assert patch_file.add(older, ROWS) == patch_file.add(LAYOUTS["block"], ROWS)


def test_what_the_user_wrote_after_our_rows_is_kept():
    later = "# Added later\n- id: more\n"

    assert patch_file.remove(patch_file.add("", ROWS) + later, IDS) == later


@pytest.mark.parametrize(
    "text",
    ["- insert:\n  - id: ours\n  - id: theirs\n  - id: tools\n", "- insert: [{id: ours}, {id: theirs}, {id: tools}]\n"],
)
def test_a_row_that_the_user_put_among_ours_is_kept(text):
    assert yaml.safe_load(patch_file.remove(text, IDS)) == [{"insert": [{"id": "theirs"}]}]


def test_a_comment_that_ends_in_a_comma_swallows_nothing():
    text = "[{id: first},  # one,\n {insert: [{id: ours}]}, {id: last}]\n"

    assert yaml.safe_load(patch_file.remove(text, IDS)) == [{"id": "first"}, {"id": "last"}]


def test_a_file_is_never_left_with_only_comments_since_the_host_would_not_start():
    assert patch_file.remove("# Mine\n" + patch_file.add("", ROWS), IDS) == "# Mine\n[]\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- id: a\n- [b\n", "line 3"),
        ("id: titles\n", "not a list"),
        ("- a\n---\n- b\n", "line 2"),
        ("- \0\n", "not valid YAML"),
        ("- &a [*a]\n", "refers to itself"),
        ("[" * 5000, "not valid YAML"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        patch_file.add(text, ROWS)


values = st.recursive(st.text(max_size=8), lambda inner: st.lists(inner, max_size=3), max_leaves=4)
user_patches = st.lists(st.dictionaries(st.sampled_from(["id", "config", "insert"]), values), min_size=1, max_size=3)


@given(user_patches, st.sampled_from([True, False, None]))
def test_any_patches_survive_installing_and_uninstalling(patches, flow_style):
    text = yaml.safe_dump(patches, default_flow_style=flow_style)
    added = patch_file.add(text, ROWS)

    assert yaml.safe_load(added) == [*patches, {"insert": ROWS}]
    assert patch_file.remove(added, IDS) == text
