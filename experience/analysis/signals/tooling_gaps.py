"""Three steps that recur across sessions, and could be one script or skill."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from experience.analysis.engine import Engine
from experience.analysis.findings import Finding, Remedy, Tally, code, counted
from experience.analysis.habits import LOOKERS
from experience.analysis.rows import CallRow
from experience.analysis.sequences import threads

MOST_COMMAND_TRIGRAMS = 10
MOST_TOOL_TRIGRAMS = 5

_Step = tuple[str, CallRow]
_Trigram = tuple[str, ...]


def find(engine: Engine) -> Iterator[Finding]:
    of_commands: dict[_Trigram, Tally] = defaultdict(Tally)
    of_tools: dict[_Trigram, Tally] = defaultdict(Tally)
    for thread in threads(engine):
        for _, turn in groupby(thread, key=lambda call: call.turn):
            calls = list(turn)
            _count(calls, _commands, of_commands, scriptable=True)
            _count(calls, lambda call: [call.name], of_tools, scriptable=False)
    for trigram, tally in _best(of_commands, MOST_COMMAND_TRIGRAMS):
        yield tally.finding(
            f"{code(' → '.join(trigram))} is run step by step" if tally.wasted else f"{code(' → '.join(trigram))} recurs",
            f"These commands ran in this order {counted(tally.occurrences, 'time')}. "
            + (f"As one script they would have taken {tally.wasted} fewer." if tally.wasted else "Each time took one call."),
            Remedy.SKILL,
            f"Give the agent one script, or one step of a skill, that runs {code(' && '.join(trigram))}.",
            mild=not tally.wasted,
        )
    for trigram, tally in _best(of_tools, MOST_TOOL_TRIGRAMS):
        yield tally.finding(
            f"Tool sequence {code(' → '.join(trigram))}",
            f"These tools were used in this order {counted(tally.occurrences, 'time')}.",
            Remedy.SKILL,
            "If the evidence shows the same job each time, write its steps, with their files and commands, as a skill.",
            mild=True,
        )


def _commands(call: CallRow) -> list[str]:
    """What is read or edited differs each time, so it cannot be scripted and ends a sequence."""
    return ["" if name in LOOKERS or name == "apply_patch" else name for name in call.commands] or [""]


def _count(
    calls: list[CallRow], names: Callable[[CallRow], list[str]], tallies: dict[_Trigram, Tally], *, scriptable: bool
) -> None:
    steps: list[_Step] = []
    for call in calls:
        for name in names(call) if not (scriptable and call.error_class) else [""]:
            if not steps or name != steps[-1][0]:
                steps.append((name, call))
    for window in zip(steps, steps[1:], steps[2:], strict=False):
        trigram, involved = zip(*window, strict=True)
        if all(trigram) and len(set(trigram)) == 3:
            saved = len({call.step for call in involved}) - 1 if scriptable else 0
            lines = ", ".join(map(str, dict.fromkeys(call.line for call in involved)))
            tallies[trigram].add(involved[0], involved[0].input, saved, f"The steps are on line {lines}.")


def _best(tallies: dict[_Trigram, Tally], most: int) -> list[tuple[_Trigram, Tally]]:
    """Of trigrams that overlap, and so describe the same calls, only the best is kept."""
    recurring = [item for item in tallies.items() if len(item[1].sessions) > 1]
    recurring.sort(key=lambda item: (-len(item[1].sessions), -item[1].wasted, -item[1].occurrences, item[0]))
    kept, covered = [], set[_Trigram]()
    for trigram, tally in recurring:
        pairs = {trigram[:2], trigram[1:]}
        if not tally.wasted or covered.isdisjoint(pairs):
            kept.append((trigram, tally))
            covered |= pairs if tally.wasted else set()
    return kept[:most]
