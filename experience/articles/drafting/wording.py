"""The sentences of a draft. Each language has a file of them beside this one, with the same keys."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import CaseRemedy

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

    def about(self, trouble: str, aspect: str, **values: object) -> str:
        """What there is to say of a kind of trouble, or else of its family, or of trouble in general."""
        keys = (f"{kind}.{aspect}" for kind in (trouble, trouble.partition(".")[0], "other"))
        return self(next(key for key in keys if key in self.sentences), **values)

    def paragraph(self, *sentences: str) -> str:
        return self("join.sentences").join(filter(None, sentences))

    def listed(self, things: Sequence[str]) -> str:
        if len(things) > _MOST_LISTED + 1:
            things = [*things[:_MOST_LISTED], self("join.more", count=len(things) - _MOST_LISTED)]
        *first, last = things
        return self("join.last", first=self("join.items").join(first), last=last) if first else last

    def remedies(self, remedies: Sequence[CaseRemedy], exhibits: Exhibits) -> str:
        """As one instruction: "edit `a` and `b`, then run `c`"."""
        by_kind: dict[str, list[CaseRemedy]] = {}
        for remedy in dict.fromkeys(
            CaseRemedy(each.kind, *map(exhibits.clean, (each.new, each.old))) for each in remedies
        ):
            by_kind.setdefault(remedy.kind, []).append(remedy)
        steps = []
        for kind, alike in by_kind.items():
            new, old = (self.listed([exhibits.code(text) for text in texts]) for texts in _sides(alike))
            steps.append(self(f"remedy.{kind}", new=new, old=old))
        return self("join.steps").join(steps)


def _sides(remedies: Sequence[CaseRemedy]) -> tuple[list[str], list[str]]:
    return [remedy.new for remedy in remedies], [remedy.old for remedy in remedies]
