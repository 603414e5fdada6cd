"""Choosing what fits: every injected character is paid for on each later request."""

MAX_LESSONS = 2
MAX_CHARACTERS = 1600
MAX_BRIEFING_CHARACTERS = 1200


def standing(relevance: float, rank: float, correction: bool) -> tuple[bool, float]:
    """A key that sorts matches, best last. Rank decides between similar ones, and cannot lift a weak one."""
    return correction, round(relevance * (1 + rank / 2), 3)


def fitting(sizes: list[int], most: int, room: int) -> list[int]:
    """The places of the first `most` sizes that fit together. One that is too large does not block those after it."""
    chosen: list[int] = []
    for place, size in enumerate(sizes):
        if len(chosen) < most and size <= room:
            chosen.append(place)
            room -= size
    return chosen
