"""Finds the recipe that a turn repeats, and says whether a project's turns bear it out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from gates.fix.files import is_config, is_source, is_test
from gates.recipes.commands import has_a_setting, in_common, is_the_projects_own
from gates.recipes.turns import TurnRecord, Typed, Work

_LEAST_FOLLOWED = 0.6
"""Of the turns that were asked in a recipe's words, the share that must have followed it."""
_COMMON = 2 / 3
_EVERYDAY = 1 / 3
"""A part that more than this share of the other sessions have goes with any work."""
_LEAST_OF_A_TURN = 1 / 3
_CALLS_TO_FIND = 3
"""Commands that every agent went straight to need no recipe."""
_SESSIONS_BETWEEN = 2
_MOST_WORDS, _MOST_FILES, _MOST_COMMANDS, _MOST_CHECKS = 3, 6, 4, 2


class Recipe(NamedTuple):
    words: tuple[str, ...]
    work: Work
    written: dict[str, str]
    """Each command and check, by its name, with the arguments that it always had."""
    turns: tuple[TurnRecord, ...]
    """The green turns that did all of it, oldest first."""


class Precedents:
    """A project's turns. `asks_for` says whether a request's words ask for a phrase's, as recall would."""

    def __init__(
        self, turns: Iterable[TurnRecord], asks_for: Callable[[Collection[str], Collection[str]], bool]
    ) -> None:
        self._turns, self._asks_for = sorted(turns, key=lambda one: one.time), asks_for

    def asked(self, words: Collection[str]) -> list[TurnRecord]:
        return [one for one in self._turns if self._asks_for(one.words, words)]

    def wordings(self, turn: TurnRecord) -> list[tuple[str, ...]]:
        """The words that its request shares with each green turn of another session that did some of the same."""
        parts = turn.work.parts
        others = (one for one in self._turns if one.session != turn.session and one.work.is_green)
        shared = ((one, _in_both(turn.words, one.words)) for one in others if not parts.isdisjoint(one.work.parts))
        return sorted(
            {words for one, words in shared if all(self._asks_for(each.words, words) for each in (one, turn))}
        )

    def recipes_of(self, turn: TurnRecord, typed: Typed) -> list[Recipe]:
        """The sound recipes that a turn shares with turns of other sessions, the best attested first."""
        found = (self._in_common(words, turn, typed) for words in self.wordings(turn))
        sound = [recipe for recipe in found if recipe and not self.why_doubtful(recipe)]
        return sorted(sound, key=lambda one: (len(one.turns), len(one.work.parts), len(one.words)), reverse=True)

    def why_unfollowed(self, words: Collection[str], work: Work) -> str:
        """Why these words do not foretell this work, or ""."""
        asked = self.asked(words)
        followed = sum(one.work.follows(work) for one in asked)
        is_rare = followed < _LEAST_FOLLOWED * len(asked)
        return f"only {followed} of the {len(asked)} turns that asked in its words followed it" if is_rare else ""

    def why_doubtful(self, recipe: Recipe) -> str:
        """Why what these turns have in common is no recipe, or ""."""
        work = recipe.work
        if len({one.session for one in recipe.turns}) < 2:
            return "only one session has done it"
        spent = max(one.calls for one in recipe.turns) - len(work.commands) - len(work.checks)
        if not _took_finding_out(recipe) or not (work.files or spent >= _CALLS_TO_FIND):
            return "it holds nothing that took finding out"
        if not _is_a_procedure(work) and self._is_carried_on(recipe):
            return "it is one piece of work, carried on over several sessions"
        return self.why_unfollowed(recipe.words, work)

    def _in_common(self, words: tuple[str, ...], turn: TurnRecord, typed: Typed) -> Recipe | None:
        """What the green turns that were asked in these words did alike, and other work does not."""
        asked = self.asked(words)
        green = [one for one in asked if one.work.is_green and one.work.parts]
        counts = Counter(part for one in green for part in one.work.parts)
        common = {part for part in turn.work.parts if counts[part] >= max(2, _COMMON * len(green))}
        own = common and common - self._everyday({one.session for one in asked})
        files = tuple(name for name in turn.work.files if name in own)
        whole = [one for one in green if own <= one.work.parts]
        turns = tuple(one for one in whole if len(common) >= _LEAST_OF_A_TURN * len(one.work.parts))
        if not own or turn not in turns or len(files) > _MOST_FILES or len(own) - len(files) > _MOST_COMMANDS:
            return None
        commands = tuple(name for name in turn.work.commands if name in own)
        checks = tuple(name for name in turn.work.checks if all(name in one.work.checks for one in turns))
        work = Work(files, commands, checks[-_MOST_CHECKS:])
        written = {
            name: in_common(name, typed.get(name, name.split()), [one.arguments.get(name, ()) for one in turns])
            for name in (*commands, *work.checks)
        }
        return Recipe(words, work, written, turns)

    def _everyday(self, but_for: set[str]) -> set[str]:
        """The parts that many sessions have, leaving these sessions out."""
        done = {(one.session, part) for one in self._turns if one.session not in but_for for part in one.work.parts}
        most = max(1, _EVERYDAY * len({session for session, _ in done}))
        return {part for part, sessions in Counter(part for _, part in done).items() if sessions > most}

    def _is_carried_on(self, recipe: Recipe) -> bool:
        """Whether too little other work, which left its files alone, lies between its turns."""
        first, last, files = recipe.turns[0], recipe.turns[-1], set(recipe.work.files)
        between = [one for one in self._turns if first.time <= one.time <= last.time and one.work.files]
        on_it = {one.session for one in between if not files.isdisjoint(one.work.files)}
        return len({one.session for one in between} - on_it) < _SESSIONS_BETWEEN


def _in_both(words: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    """The first few words that both have in the same order. Scattered ones are shared by chance."""
    blocks = SequenceMatcher(None, words, others).get_matching_blocks()
    return tuple(word for block in blocks for word in words[block.a : block.a + block.size])[:_MOST_WORDS]


def _took_finding_out(recipe: Recipe) -> bool:
    """Whether it holds more than one file, its test or a well-known command. Source files alone must be three."""
    work = recipe.work
    if any(is_the_projects_own(name) or has_a_setting(recipe.written[name]) for name in work.commands):
        return True
    files = [name for name in work.files if not is_test(name)]
    least = 3 if not work.commands and all(map(is_source, files)) else 2
    return len(files) + len(work.commands) >= least


def _is_a_procedure(work: Work) -> bool:
    """Whether its commands are the point: it has no files, or they follow a manifest, or they are the project's own."""
    has_a_reason = not work.files or any(map(is_config, work.files)) or any(map(is_the_projects_own, work.commands))
    return bool(work.commands) and has_a_reason
