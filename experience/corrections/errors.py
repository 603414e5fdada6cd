"""The error codes that callers of `correction-logger` know."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from experience.errors import ExperienceError


class Code(StrEnum):
    UNKNOWN = "E001"
    CONFIGURATION = "E002"
    DEPENDENCY = "E003"


class CorrectionError(ExperienceError):
    def __init__(self, message: str, code: Code = Code.UNKNOWN) -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@contextmanager
def coded() -> Iterator[None]:
    """Give a code to any failure of the store or of an import."""
    try:
        yield
    except CorrectionError:
        raise
    except ImportError as error:
        raise CorrectionError(f"{error}. Reinstall experience-store.", Code.DEPENDENCY) from error
    except (ExperienceError, sqlite3.Error) as error:
        lacks_search = "no such module: fts5" in str(error)
        raise CorrectionError(str(error), Code.DEPENDENCY if lacks_search else Code.UNKNOWN) from error
