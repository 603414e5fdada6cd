import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience import quickjson

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10)


@given(values)
def test_it_agrees_with_json(value):
    assert quickjson.dumps(value) == json.dumps(value)
    assert quickjson.loads(json.dumps(value, indent=1, ensure_ascii=False) + "\n") == value
    assert quickjson.loads(f" {json.dumps(value)}") == value


@pytest.mark.parametrize("text", ["", "{", '{"a": 1} x', '{"a": "b', "[1,]"])
def test_what_is_no_json_gets_jsons_own_error(text):
    with pytest.raises(json.JSONDecodeError):
        quickjson.loads(text)
