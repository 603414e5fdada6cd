"""Whether the turns that were given a recipe in a replay went on to do what it says."""

from collections.abc import Iterable
from typing import NamedTuple

from experience.injection.log import Moment
from experience.library import Library
from experience.replay.player import Arrival
from experience.store import turns
from gates.recipes.turns import work_in


class RecipeUse(NamedTuple):
    given: int
    """The turns that got a recipe."""
    followed: int
    """Those of them that edited most of its files, or ran its commands."""


def recipe_use(library: Library, arrivals: Iterable[Arrival]) -> RecipeUse:
    followed = [
        any(turn.work.follows(work_in(lesson.fingerprint)) for turn in turns.begun_at(library.store, arrival.time))
        for arrival in arrivals
        if arrival.moment == Moment.PROMPT and (lesson := library.get(arrival.lesson)).is_recipe and lesson.fingerprint
    ]
    return RecipeUse(len(followed), sum(followed))
