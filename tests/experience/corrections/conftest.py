import pytest

from experience import CorrectionLogger


@pytest.fixture
def logger():
    return CorrectionLogger()


@pytest.fixture
def file(home):
    """Where corrections.md goes by default. Its folder exists, and it does not."""
    (home.parent / "self-improving").mkdir()
    return home.parent / "self-improving" / "corrections.md"
