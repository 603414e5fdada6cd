import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from experience.transcripts.records import parse, quick_parser
from tests.fuzz.targets import STORIES, TARGETS, transcript

words = st.text(st.characters() | st.sampled_from("\ud83d\0\n"), max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner),
    max_leaves=5,
)


def slots(value):
    """Every place in which a value stands, as its container and key."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@settings(max_examples=300)
@given(st.sampled_from([one.records for one in STORIES]), st.lists(st.tuples(st.integers(0, 999), values), max_size=9))
def test_any_value_may_stand_in_any_field(original, changes):
    records = copy.deepcopy(original)
    places = list(slots(records))
    for number, value in changes:
        container, key = places[number % len(places)]
        container[key] = value

    transcript("\n".join(map(json.dumps, records)).encode())


@given(st.sampled_from(TARGETS["transcript"].seeds), st.integers(0, 9999), st.integers(0, 300), st.binary(max_size=9))
def test_any_bytes_may_take_the_place_of_any_others(content, at, length, others):
    at %= len(content)

    transcript(content[:at] + others + content[at + length :])


@given(st.dictionaries(words, values, max_size=3), st.binary(max_size=2))
def test_the_quick_parser_agrees_with_the_plain_one(record, noise):
    line = json.dumps(record).encode()

    for spelling in (line, line + noise, line[:3] + noise + line[3:]):
        assert quick_parser()(spelling) == parse(spelling)
