"""How lessons age. Pure arithmetic, and free to import."""

HALF_LIFE_DAYS = {"candidate": 30, "auto-verified": 60, "verified": 180, "rejected": 30, "superseded": 30}
DORMANT_BELOW = 0.125
"""The rank of an untried lesson after two half-lives."""
CROWDED_FROM = 0.8


def freshness(days: float, status: str, ageless: bool = False) -> float:
    """A weight from 1 down to 0, `days` after the lesson was last approved, repeated or shown to help."""
    return 1.0 if ageless else float(0.5 ** (max(days, 0) / HALF_LIFE_DAYS[status]))


def utility(helped: int, harmed: int) -> float:
    return (1 + helped) / (2 + helped + harmed)


def rank(days: float, status: str, helped: int, harmed: int, ageless: bool = False) -> float:
    return freshness(days, status, ageless) * utility(helped, harmed)


def dormant(rank: float) -> bool:
    return rank < DORMANT_BELOW


def capacity(size: int, limit: int) -> str:
    if size >= limit:
        return "full"
    return "crowded" if size / limit >= CROWDED_FROM else "ok"


def to_archive(ranks: dict[str, float], size: int, limit: int) -> list[str]:
    """The lowest of the archivable lessons in `ranks`: as many as it takes for the library not to be crowded."""
    lowest = sorted(ranks, key=ranks.__getitem__)
    return [lesson for gone, lesson in enumerate(lowest) if capacity(size - gone, limit) != "ok"]
