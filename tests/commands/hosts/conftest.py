import pytest

from experience import clock, intake
from experience.hosts import HOSTS
from experience.lessons.lesson import Evidence, Origin, Text
from experience.library import Library
from tests.commands.hosts.stand_ins import STAND_INS, SYMPTOM


@pytest.fixture(params=HOSTS)
def host(request, project, tmp_path):
    """Every host in the table. A new one fails here until it has a stand-in."""
    return STAND_INS[request.param](project, tmp_path)


@pytest.fixture
def claude(project, tmp_path):
    return STAND_INS["claude-code"](project, tmp_path)


@pytest.fixture
def codex(project, tmp_path):
    return STAND_INS["codex"](project, tmp_path)


@pytest.fixture
def lesson():
    with Library() as library:
        return library.teach("pytest needs the project's environment", ["uv run pytest"], symptom=SYMPTOM)


@pytest.fixture
def candidate():
    """The id of a lesson that waits for approval."""
    text = Text("pytest needs the project's environment", ("uv run pytest",), SYMPTOM)
    with Library() as library:
        proposal = intake.Proposal(text=text, origin=Origin.AUTO, project=library.project)
        return intake.admit(library, proposal, Evidence(session="earlier", time=clock.now())).lesson.id
