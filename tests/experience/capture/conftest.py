import json

import pytest

from experience import capture


@pytest.fixture
def learn(library):
    """Writes stories down and learns from them."""
    return lambda *stories, **options: capture.learn(library, [str(one.write()) for one in stories], **options)


@pytest.fixture
def stop(library):
    """Writes a story down, and its turn stops. Returns the outcomes."""
    return lambda told: [one.outcome for one in capture.after_turn(library, str(told.write()))]


@pytest.fixture
def configure(library):
    def change(**settings):
        for key, value in settings.items():
            library.configure(key, json.dumps(value))

    return change
