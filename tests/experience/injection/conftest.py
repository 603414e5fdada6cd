import pytest
from attrs import evolve

from experience import clock
from experience.injection.context import Context
from experience.lessons.lesson import Origin, Status, Text


@pytest.fixture
def known(library):
    """Adds a lesson to this project, verified unless the test says otherwise."""

    def known(title, symptom="", steps=("Do it properly",), pitfalls=(), **standing):
        with library.store.writing():
            blank = library.store.blank(Text(title, tuple(steps), symptom, tuple(pitfalls)), Origin.AUTO, clock.now())
            usual = {"status": Status.VERIFIED, "project": library.project.key, "sessions": 1}
            return library.store.add(evolve(blank, **usual | standing))

    return known


@pytest.fixture
def context(home, project):
    def context(session="a", agent="", folder=project, host="claude-code", **details):
        return Context(str(home), str(folder), host, session, agent, **details)

    return context
