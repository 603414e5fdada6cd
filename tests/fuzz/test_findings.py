"""The fuzzer's seeds, and the inputs with which it found faults."""

import pytest

from tests.fuzz.targets import TARGETS

FINDINGS = {}


@pytest.mark.parametrize("name", TARGETS)
def test_every_target_holds_for_its_seeds_and_findings(name):
    for content in (*TARGETS[name].seeds, *FINDINGS.get(name, ())):
        TARGETS[name].check(content)
