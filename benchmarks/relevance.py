"""How often a prompt gets the right lesson, and how often an irrelevant one gets any, in a small and a large library.

To score another folder of `lessons.jsonl` and `queries.jsonl`: `python -m benchmarks.relevance FOLDER`.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from attrs import frozen

from benchmarks.libraries import made_up, stock
from benchmarks.table import Row, markdown
from benchmarks.timing import sandbox
from experience.diagnosis.explain import explain
from experience.lessons.lesson import Text
from experience.library import Library

SAMPLES = sorted(folder for folder in (Path(__file__).parents[1] / "tests/recall/samples").iterdir() if folder.is_dir())
LARGE = 10_000
KINDS = {
    "error": "pasted errors that get their lesson",
    "task": "tasks that do",
    "cross": "prompts in the other language that do",
    "paraphrase": "paraphrases that do",
    "none": "irrelevant prompts that get any lesson",
}


@frozen
class Prompt:
    kind: str
    text: str
    relevant: frozenset[str]


@frozen
class Sample:
    lessons: dict[str, Text]
    prompts: list[Prompt]

    @classmethod
    def read(cls, folder: Path) -> "Sample":
        lessons, prompts = (
            map(json.loads, (folder / name).read_text(encoding="utf-8").splitlines())
            for name in ("lessons.jsonl", "queries.jsonl")
        )
        return cls(
            {
                one["id"]: Text(one["title"], tuple(one["steps"]), one["symptom"] or "", tuple(one["pitfalls"]))
                for one in lessons
            },
            [Prompt(one["kind"], one["query"], frozenset(one["relevant"])) for one in prompts],
        )


def hits(library: Library, sample: Sample) -> dict[str, list[bool]]:
    """By kind, whether each prompt got a relevant lesson or, if none is relevant, any. Changes nothing."""
    results = defaultdict(list)
    trial = library.rehearsal()
    names = dict(zip(stock(trial, sample.lessons.values()), sample.lessons, strict=True))
    for prompt in sample.prompts:
        got = {names.get(finding.id) for finding in explain(trial, prompt.text).chosen}
        results[prompt.kind].append(bool(got & prompt.relevant if prompt.relevant else got))
    return results


def measure(scale: float, folders: list[Path] = SAMPLES) -> list[Row]:
    samples, others = [Sample.read(folder) for folder in folders], round(LARGE * scale)
    with sandbox() as box, Library(box.home, box.project) as library:
        alone = [hits(library, sample) for sample in samples]
        stock(library, made_up(others))
        crowded = [hits(library, sample) for sample in samples]
    return [
        Row(work, f"{_tally(alone, kind)}; among {others:,} more lessons, {_tally(crowded, kind)}")
        for kind, work in KINDS.items()
    ]


def _tally(results: list[dict[str, list[bool]]], kind: str) -> str:
    of_kind = [hit for result in results for hit in result.get(kind, ())]
    return f"{sum(of_kind)}/{len(of_kind)}"


if __name__ == "__main__":
    print(markdown(measure(1, [Path(folder) for folder in sys.argv[1:]] or SAMPLES)))
