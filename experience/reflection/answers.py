"""An agent's proposal as it is written: one JSON object, whose `kind` says which fields it has."""

import cattrs
from attrs import fields, frozen

from experience.errors import ExperienceError
from experience.lessons.lesson import Text

_MOST_ITEMS = 20
_LONGEST_FIELD = 2000

FIELDS = {
    "lesson": (("title", "steps"), ("symptom", "pitfalls", "phrases", "problems")),
    "recipe": (("title", "steps", "phrases"), ("pitfalls",)),
    "correction": (("said", "rule"), ()),
    "wording": (("lesson", "title", "steps"), ("pitfalls",)),
    "phrases": (("lesson", "phrases"), ()),
    "stop": (("lesson", "patterns"), ()),
    "merge": (("lesson", "into"), ()),
    "reject": (("lesson", "why"), ()),
}
"""For each kind, the fields that it needs and those that it may have. Every kind needs `cites`, and may have `why`."""


@frozen(kw_only=True)
class AgentsProposal:
    kind: str
    cites: tuple[str, ...] = ()
    why: str = ""
    title: str = ""
    steps: tuple[str, ...] = ()
    symptom: str = ""
    pitfalls: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    said: str = ""
    rule: str = ""
    lesson: str = ""
    into: str = ""
    patterns: tuple[str, ...] = ()

    @property
    def text(self) -> Text:
        return Text(self.title, self.steps, self.symptom, self.pitfalls, self.phrases)


def read_proposal(written: object) -> AgentsProposal:
    """The proposal that the JSON spells. Raises `ExperienceError`, with a message from which the agent can mend it."""
    if not isinstance(written, dict) or str(written.get("kind")) not in FIELDS:
        raise ExperienceError(f"A proposal is an object whose `kind` is one of: {', '.join(FIELDS)}.")
    given = {name: value for name, value in written.items() if value}
    needed, optional = FIELDS[given["kind"]]
    allowed = dict.fromkeys(("kind", "cites", *needed, *optional, "why"))
    if unknown := [name for name in given if name not in allowed]:
        raise ExperienceError(f"This kind has no `{unknown[0][:40]}`. Its fields are: {', '.join(allowed)}.")
    if missing := [name for name in ("cites", *needed) if name not in given]:
        raise ExperienceError(f"It needs `{'`, `'.join(missing)}`.")
    for name, value in given.items():
        is_list = getattr(fields(AgentsProposal), name).default == ()
        texts = value if isinstance(value, list) else [value]
        if is_list != isinstance(value, list) or not all(isinstance(text, str) for text in texts):
            raise ExperienceError(f"`{name}` must be {'a list of strings' if is_list else 'a string'}.")
        if len(texts) > _MOST_ITEMS or sum(map(len, texts)) > _LONGEST_FIELD:
            raise ExperienceError(f"`{name}` is over {_MOST_ITEMS} items or {_LONGEST_FIELD:,} characters.")
    return cattrs.structure(given, AgentsProposal)
