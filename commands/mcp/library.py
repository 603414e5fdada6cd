"""How a tool opens the library."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server.mcpserver.exceptions import ToolError

from experience.actor import Actor
from experience.errors import ExperienceError
from experience.library import Library
from experience.store import database


@contextmanager
def as_agent() -> Iterator[Library]:
    """Opened for one call, so that it sees the latest settings and holds no lock in between."""
    with Library(actor=Actor("agent (MCP)", is_person=False)) as library:
        try:
            yield library
        except sqlite3.Error as error:
            raise ToolError(str(database.explain(error, library.home))) from error
        except ExperienceError as error:
            raise ToolError(str(error)) from error
