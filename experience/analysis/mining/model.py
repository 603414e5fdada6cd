"""A transition model: which activity follows which, how often, and how well a session keeps to that."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import cattrs
from attrs import frozen

from experience.analysis.mining.sequence import ToolSequence
from experience.errors import ExperienceError
from experience.textfile import parse_json

START, END = "(start)", "(end)"


@frozen
class Transition:
    source: str
    target: str
    count: int = 1
    probability: float = 1.0
    """The share of all steps from `source` that go to `target`."""


@frozen
class ProcessModel:
    transitions: tuple[Transition, ...]
    level: str = "tool"
    sequences: int = 0

    @property
    def mermaid(self) -> str:
        names = dict.fromkeys(name for step in self.transitions for name in (step.source, step.target))
        nodes = {name: f"n{number}" for number, name in enumerate(names)}
        lines = [f'    {node}["{_label(name)}"]' for name, node in nodes.items()]
        lines += [f"    {nodes[step.source]} -->|{step.count}| {nodes[step.target]}" for step in self.transitions]
        return "\n".join(["flowchart TD", *lines])

    def to_json(self) -> str:
        return json.dumps(cattrs.unstructure(self), indent=1)

    @classmethod
    def from_json(cls, text: str) -> "ProcessModel":
        try:
            return cattrs.structure(parse_json(text, "The text"), cls)
        except ExperienceError as error:
            cause = str(error)
        except (TypeError, cattrs.BaseValidationError) as error:
            cause = f"In its JSON: {cattrs.transform_error(error)[0]}."
        raise ExperienceError(f"That is no process model. {cause} Save one with: experience mine model --out FILE")


@frozen
class Conformance:
    session: str
    agent: str
    fitness: float
    """The share of the sequence's steps that the model has."""
    conforms: bool
    deviations: tuple[Transition, ...]


def discover_process_model(sequences: Iterable[ToolSequence], min_count: int = 1) -> ProcessModel:
    """Transitions seen fewer than `min_count` times are left out."""
    sequences = list(sequences)
    steps = Counter(step for sequence in sequences for step in _steps(sequence))
    common = tuple(step for step in _transitions(steps) if step.count >= min_count)
    return ProcessModel(common, sequences[0].level if sequences else "tool", len(sequences))


def check_conformance(sequences: Iterable[ToolSequence], model: ProcessModel) -> list[Conformance]:
    """The sequences that fit worst come first."""
    allowed = {(step.source, step.target) for step in model.transitions}
    results = []
    for sequence in sequences:
        if sequence.level != model.level:
            raise ExperienceError(f"The model is of the {model.level} level, and the sequences are not.")
        steps = Counter(_steps(sequence))
        strays = tuple(step for step in _transitions(steps) if (step.source, step.target) not in allowed)
        fitness = 1 - sum(step.count for step in strays) / steps.total()
        results.append(Conformance(sequence.session, sequence.agent, round(fitness, 4), not strays, strays))
    return sorted(results, key=lambda result: (result.fitness, result.session, result.agent))


def _steps(sequence: ToolSequence) -> Iterator[tuple[str, str]]:
    return pairwise((START, *sequence.activities, END))


def _transitions(steps: Counter[tuple[str, str]]) -> list[Transition]:
    leaving: Counter[str] = Counter()
    for (source, _), count in steps.items():
        leaving[source] += count
    ordered = sorted(steps.items(), key=lambda item: (-item[1], item[0]))
    return [Transition(source, target, count, round(count / leaving[source], 4)) for (source, target), count in ordered]


def _label(name: str) -> str:
    """Mermaid's entity codes keep a name from closing its box."""
    return "".join(letter if letter.isalnum() or letter in " _-.:()" else f"#{ord(letter)};" for letter in name)
