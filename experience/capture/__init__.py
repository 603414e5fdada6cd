"""From transcripts to candidate lessons.

There is one path, for the stop hook and `watch` (`live`) as for `learn` (`history`): `scanning.scan` finds what is new
in a transcript and judges it, and `keeping.keep` stores the result.
"""

from experience.capture.judged import Finding
from experience.capture.learning import Learned, learn
from experience.capture.ledger import refused
from experience.capture.live import Latest, after_turn, catch_up, follow, latest

__all__ = [
    "Finding",
    "Latest",
    "Learned",
    "after_turn",
    "catch_up",
    "follow",
    "latest",
    "learn",
    "refused",
]
