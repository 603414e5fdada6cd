"""From transcripts to candidate lessons. The stop hook, `learn` and `watch` all go through `path.capture`."""

from experience.capture.findings import Finding
from experience.capture.history import Learned, Mistake, learn, most_repeated
from experience.capture.ledger import refused
from experience.capture.live import Latest, after_turn, catch_up, follow, latest

__all__ = [
    "Finding",
    "Latest",
    "Learned",
    "Mistake",
    "after_turn",
    "catch_up",
    "follow",
    "latest",
    "learn",
    "most_repeated",
    "refused",
]
