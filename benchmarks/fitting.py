"""Fit the weights of `recall.match.topic`, and say how they do on samples that they were not fitted on.

    python -m benchmarks.fitting PROJECT...

Each PROJECT is a folder of real transcripts. The samples' lessons were written for none of their prompts, so those are
the examples of what should get nothing. Each task is also tried beside one of them, so that length alone does not tell
the two apart. It needs the `benchmark` extra.
"""

import random
import sys
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
from attrs import frozen
from sklearn.linear_model import LogisticRegression

from benchmarks.prompts import prompts_in
from benchmarks.relevance import KINDS, SAMPLES, Prompt, Sample
from benchmarks.table import Row, markdown
from recall.lesson.build import profile_of
from recall.lesson.profile import Profile
from recall.match import scoring, topic
from recall.query.query import Query

REAL_ANSWERED = 0.012
"""The bias is set so that this share of the real prompts gets a lesson, before any word counts as common."""

_KINDS = KINDS | {"buried": "tasks beside a real prompt that get their lesson", "real": "real prompts that get any"}
_CHATTER = range(100, 2000)
"""The length of the real prompts beside which tasks are put."""
_ROUNDS = 3


@frozen
class Case:
    sample: int
    kind: str
    settled: bool
    """A lesson that counts comes whatever the weights: by its symptom, say."""
    pairs: list[tuple[bool, np.ndarray]]
    """For each other lesson that shares words, whether it is relevant, and the features of each of its passages."""

    def best(self, weights: np.ndarray) -> float:
        """The highest score of a relevant lesson or, if none is relevant, of any."""
        counting = [passages for relevant, passages in self.pairs if relevant or self.kind in ("none", "real")]
        return np.inf if self.settled else max(((one @ weights).max() for one in counting), default=-np.inf)


def cases_of(real: list[str]) -> Iterator[Case]:
    chance, chatter = random.Random(0), [text for text in real if len(text) in _CHATTER]
    for number, sample in enumerate(map(Sample.read, SAMPLES)):
        lessons = {
            name: profile_of(one.title, one.symptom, one.steps, one.pitfalls) for name, one in sample.lessons.items()
        }
        buried = [
            Prompt("buried", "\n".join(chance.sample([task.text, chance.choice(chatter)], 2)), task.relevant)
            for task in sample.prompts
            if task.kind == "task"
        ]
        its_share = [Prompt("real", text, frozenset()) for text in real[number :: len(SAMPLES)]]
        yield from (_case(number, lessons, prompt) for prompt in (*sample.prompts, *buried, *its_share))


def _case(number: int, lessons: dict[str, Profile], prompt: Prompt) -> Case:
    query, settled, pairs = Query(prompt.text), False, []
    for name, lesson in lessons.items():
        with patch.object(topic, "compare", lambda *_: (0, [])):
            match = scoring.for_prompt(lesson, query)
        matches = match.score >= scoring.THRESHOLD
        settled |= matches and (name in prompt.relevant or not prompt.relevant)
        found = [] if matches or match.reason == scoring.LOOK_ALIKE else topic.candidates(lesson, query.prose)
        if passages := [[features[name] for name in topic.WEIGHTS] for features, _ in found]:
            pairs.append((name in prompt.relevant, np.array(passages, float)))
    return Case(number, prompt.kind, settled, pairs)


def fit(cases: list[Case]) -> tuple[np.ndarray, float]:
    """The weights and the bias. Nobody has labelled passages, so each round learns from the best ones of the last."""
    pairs = [pair for case in cases if case.kind != "paraphrase" for pair in case.pairs]
    weights = np.eye(len(topic.WEIGHTS))[0]
    for _ in range(_ROUNDS):
        best = [passages[(passages @ weights).argmax()] for _, passages in pairs]
        weights = LogisticRegression(C=3, max_iter=1000).fit(best, [relevant for relevant, _ in pairs]).coef_[0]
    real = [case.best(weights) for case in cases if case.kind == "real"]
    return weights, -np.quantile(real, 1 - REAL_ANSWERED, method="higher")


def held_out(cases: list[Case]) -> list[Row]:
    """Each sample is scored by weights that were fitted on the others."""
    results: dict[str, list[bool]] = {kind: [] for kind in _KINDS}
    for number in range(len(SAMPLES)):
        weights, bias = fit([case for case in cases if case.sample != number])
        for case in cases:
            if case.sample == number:
                results[case.kind].append(case.best(weights) + bias > 0)
    return [Row(_KINDS[kind], f"{sum(hits)}/{len(hits)}, {np.mean(hits):.1%}") for kind, hits in results.items()]


def report(real: list[str]) -> str:
    cases = list(cases_of(real))
    weights, bias = fit(cases)
    named = {name: round(float(weight), 2) for name, weight in zip(topic.WEIGHTS, weights, strict=True)}
    return f"BIAS = {bias:.2f}\nWEIGHTS = {named}\n\n{markdown(held_out(cases))}"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(report([prompt for project in sys.argv[1:] for prompt in prompts_in(project)]))
