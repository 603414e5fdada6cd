"""Hearing a rule or fact in what a person tells the agent, and knowing what the rule forbids."""

from gates.correction.listener import Heard, Listener
from gates.correction.prohibitions import Forbidden, forbidden_by

__all__ = ["Forbidden", "Heard", "Listener", "forbidden_by"]
