"""Made-up libraries of any size. Their lessons share tools, wording and errors, as those of a real one do."""

import random
from collections.abc import Iterable, Iterator

from attrs import evolve

from experience import clock
from experience.lessons.lesson import Correction, Origin, Status, Text
from experience.library import Library

_TOOLS = ("pytest", "npm", "cargo", "docker", "gradle", "pip", "git", "make", "terraform", "psql", "bundler", "vite")
_VERBS = ("build", "test", "install", "deploy", "migrate", "release", "lint", "start", "update", "generate")
_THINGS = ("service", "package", "module", "database", "image", "client", "worker", "plugin", "schema", "cache")
_SYLLABLES = ("ba", "cor", "dex", "fi", "gan", "hul", "jo", "kri", "lom", "mu", "nep", "pra", "quo", "ris", "tav", "zu")
_SYMPTOMS = (
    "ModuleNotFoundError: No module named '{name}'",
    "Error: Cannot find module '{name}'",
    "{name}: command not found",
    "{tool}: error: unrecognized arguments: --{name}",
    "error: failed to {verb} {thing} `{name}`: permission denied",
    "KeyError: '{variable}'",
    "",
)


def made_up(count: int, seed: int = 0) -> Iterator[Text]:
    chance = random.Random(seed)
    for _ in range(count):
        name, other = ("".join(chance.choices(_SYLLABLES, k=4)) for _ in range(2))
        tool, verb, thing = map(chance.choice, (_TOOLS, _VERBS, _THINGS))
        variable = f"{name}_{thing}".upper()
        yield Text(
            title=f"The {name} {thing} needs {other} before {tool} can {verb} it",
            symptom=chance.choice(_SYMPTOMS).format(name=name, tool=tool, verb=verb, thing=thing, variable=variable),
            steps=(f"Set {variable} to the path of {other}", f"Run {tool} {verb} again from the project root"),
            pitfalls=(f"Clearing the {chance.choice(_THINGS)} does not help",),
        )


def stock(library: Library, texts: Iterable[Text], correction: Correction | None = None) -> list[str]:
    """Add verified lessons that hold everywhere, in one transaction, and return their ids."""
    store = library.store
    with store.writing():
        blanks = (store.blank(text, Origin.IMPORTED, clock.now()) for text in texts)
        return [store.add(evolve(blank, status=Status.VERIFIED, correction=correction)).id for blank in blanks]
