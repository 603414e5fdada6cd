import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_every_fuzz_target_holds_for_its_seeds(name):
    for content in TARGETS[name].seeds:
        TARGETS[name].check(content)
