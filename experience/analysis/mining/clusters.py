"""Groups sessions by their mix of activities: k-means on cosine similarity, with no randomness."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import median_low

from attrs import frozen

from experience.analysis.mining.sequence import ToolSequence
from experience.errors import ExperienceError

_MOST_ROUNDS = 25
_MOST_SAMPLED = 200
_NEGLIGIBLE = 1e-9
_Vector = Mapping[str, float]


@frozen
class Cluster:
    description: str
    sessions: tuple[str, ...]
    typical: str
    """The session nearest to the cluster's centre."""


def cluster_sessions(sequences: Iterable[ToolSequence], clusters: int = 4) -> list[Cluster]:
    """At most `clusters` groups, the largest first. A session's subagents count as part of it."""
    if clusters < 1:
        raise ExperienceError("Ask for at least one cluster.")
    mixes: dict[str, Counter[str]] = defaultdict(Counter)
    for sequence in sequences:
        if sequence.activities:
            mixes[sequence.session].update(sequence.activities)
    if not mixes:
        return []
    # The square root keeps the commonest tool from deciding everything.
    vectors = {name: _unit({key: math.sqrt(n) for key, n in sorted(mixes[name].items())}) for name in sorted(mixes)}
    groups = _assign(vectors, _seeds(list(vectors.values()), clusters))
    for _ in range(_MOST_ROUNDS):
        before, groups = groups, _assign(vectors, [_centre(vectors[name] for name in group) for group in groups])
        if groups == before:
            break
    overall = _total(mixes.values())
    return [
        Cluster(_describe([mixes[name] for name in group], overall), tuple(group), _typical(group, vectors))
        for group in sorted(groups, key=lambda group: (-len(group), group))
    ]


def _seeds(vectors: list[_Vector], count: int) -> list[_Vector]:
    """Each time the session that brings the others nearest to a seed, so that no oddity gets a cluster of its own."""
    sample = vectors[:: math.ceil(len(vectors) / _MOST_SAMPLED)]
    likeness = [[_similarity(vector, other) for other in sample] for vector in sample]
    seeds: list[_Vector] = []
    nearest = [0.0] * len(sample)
    while len(seeds) < count:
        outcomes = [list(map(max, row, nearest)) for row in likeness]
        best = max(outcomes, key=sum)
        if sum(best) < sum(nearest) + _NEGLIGIBLE:
            break
        seeds.append(sample[outcomes.index(best)])
        nearest = best
    return seeds


def _assign(vectors: Mapping[str, _Vector], centres: list[_Vector]) -> list[list[str]]:
    groups: list[list[str]] = [[] for _ in centres]
    for name, vector in vectors.items():
        similarities = [_similarity(vector, centre) for centre in centres]
        groups[similarities.index(max(similarities))].append(name)
    return [group for group in groups if group]


def _typical(group: list[str], vectors: Mapping[str, _Vector]) -> str:
    centre = _centre(vectors[name] for name in group)
    return max(group, key=lambda name: _similarity(vectors[name], centre))


def _describe(mixes: list[Counter[str]], overall: Counter[str]) -> str:
    total = _total(mixes)
    size, everything = total.total(), overall.total()
    shares = {name: count / size for name, count in sorted(total.items())}
    commonest = sorted(shares, key=lambda name: -shares[name])[:3]
    text = "Mostly " + ", ".join(f"{name} ({shares[name]:.0%})" for name in commonest)
    text += f"; typically {median_low(mix.total() for mix in mixes)} steps"
    marked = max(shares, key=lambda name: shares[name] - overall[name] / everything)
    lift = shares[marked] / (overall[marked] / everything)
    return f"{text}; {marked} is {lift:.1f} times as common as overall" if lift >= 1.5 else text


def _total(mixes: Iterable[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for mix in mixes:
        total.update(mix)
    return total


def _centre(vectors: Iterable[_Vector]) -> _Vector:
    total: dict[str, float] = defaultdict(float)
    for vector in vectors:
        for name, weight in vector.items():
            total[name] += weight
    return _unit(total)


def _unit(vector: _Vector) -> _Vector:
    length = math.hypot(*vector.values())
    return {name: weight / length for name, weight in vector.items()}


def _similarity(vector: _Vector, other: _Vector) -> float:
    return sum(weight * other.get(name, 0.0) for name, weight in vector.items())
