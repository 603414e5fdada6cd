"""The one shell parser. It is on the hook path: quick to import, linear in time, and it never raises."""

from gates.shell.lines import invocations, parse
from gates.shell.model import Command, Invocation, Redirect, Word
from gates.shell.programs import peel

__all__ = ["Command", "Invocation", "Redirect", "Word", "invocations", "parse", "peel"]
