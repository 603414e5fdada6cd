"""How many real prompts get a lesson from a library that was written for none of them.

    python -m benchmarks.prompts LESSONS PROJECT...

LESSONS is a folder with a `lessons.jsonl` and a `queries.jsonl`. Each PROJECT is a folder of one project's transcripts.
Every prompt counts as a new session, so a lesson that would be held back as already given counts too.
"""

import sys
from pathlib import Path

from benchmarks.libraries import stock
from benchmarks.relevance import Sample
from benchmarks.table import Row, markdown
from benchmarks.timing import sandbox
from experience.injection import moments
from experience.library import Library
from experience.transcripts import NotATranscript, open_trace, transcripts_in
from gates.trace import Message, Speaker

MOST = 0.015


def prompts_in(project: str) -> list[str]:
    """What people typed in a folder of transcripts, oldest first."""
    typed = []
    for path in transcripts_in([project]):
        try:
            typed += [one for one in open_trace(path) if isinstance(one, Message) and one.speaker is Speaker.PERSON]
        except NotATranscript:
            continue
    return [message.text for message in sorted(typed, key=lambda message: message.time)]


def answered(sample: Sample, prompts: list[str]) -> tuple[int, int]:
    """How many of a project's prompts get a lesson: each as if it were the first, and all in their order."""
    with sandbox() as box, Library(box.home, box.project) as library:
        stock(library, sample.lessons.values())
        first = sum(bool(library.recall(prompt)) for prompt in prompts)
        context = moments.Context(library.home, str(box.project), "claude-code", session="")
        return first, sum(bool(moments.at_prompt(context, prompt)) for prompt in prompts)


def rows(sample: Sample, projects: list[list[str]]) -> list[Row]:
    total = sum(map(len, projects))
    first, in_order = map(sum, zip(*(answered(sample, prompts) for prompts in projects), strict=True))
    return [
        Row(
            "real prompts that get a lesson",
            f"{in_order / total:.2%} of {total:,}",
            f"{MOST:.1%}",
            in_order <= MOST * total,
        ),
        Row("the same, before a project's common words are known", f"{first / total:.2%}"),
    ]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(markdown(rows(Sample.read(Path(sys.argv[1])), list(map(prompts_in, sys.argv[2:])))))
