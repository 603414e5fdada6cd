"""Hearing a lasting rule or fact in what a person tells the agent."""

from gates.correction.listener import Heard, Listener

__all__ = ["Heard", "Listener"]
