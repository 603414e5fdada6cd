"""The sentences of a draft. Each language has a file of them beside this one, with the same keys."""

import tomllib
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from experience.articles.drafting.cards import Exhibits
from gates.remedy import Part

_MOST_LISTED = 3


class Wording:
    def __init__(self, language: str) -> None:
        text = Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8")
        tables = tomllib.loads(text).items()
        self.sentences: dict[str, str] = {
            f"{name}.{key}": words for name, table in tables for key, words in table.items()
        }

    def __call__(self, key: str, **values: object) -> str:
        return self.sentences[key].format(**values)

    def paragraph(self, *sentences: str) -> str:
        return self("join.sentences").join(filter(None, sentences))

    def listed(self, things: Sequence[str]) -> str:
        if len(things) > _MOST_LISTED + 1:
            things = [*things[:_MOST_LISTED], self("join.more", count=len(things) - _MOST_LISTED)]
        *first, last = things
        return self("join.last", first=self("join.items").join(first), last=last) if first else last

    def steps(self, parts: Sequence[Part], exhibits: Exhibits) -> str:
        """The parts as one instruction: "edit `a` and `b`, then run `c`"."""
        steps = (
            self(f"part.{kind}", new=self.listed(list(dict.fromkeys(exhibits.code(part.new) for part in alike))))
            for kind, alike in groupby(parts, key=lambda part: part.kind)
        )
        return self("join.steps").join(steps)
