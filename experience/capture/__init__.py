"""From transcripts to candidate lessons.

There is one path, for the stop hook and `watch` (`live`) as for `learn` (`learning`): `scanning.scan` finds what is new
in a transcript and judges it, and `saving.keep` stores the result.
"""

from experience.capture.learning import Learned, learn
from experience.capture.live import Latest, after_turn, catch_up, follow, latest
from experience.store.episodes import JudgedEpisode

__all__ = [
    "JudgedEpisode",
    "Latest",
    "Learned",
    "after_turn",
    "catch_up",
    "follow",
    "latest",
    "learn",
]
