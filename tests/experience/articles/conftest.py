import json
from pathlib import Path

import pytest

from tests.experience.articles.scripted import cards_in, manuscript


@pytest.fixture
def article(run):
    """Runs a step of `experience article`, and gives its JSON."""

    def step(*words, code=0):
        ran = run("article", *words, "--json")
        assert ran.code == code, ran
        return json.loads(ran.out) if ran.out else ran.err

    return step


@pytest.fixture
def draft(article):
    """The text of the article on a story or a file."""

    def text(source, *options):
        path = source if isinstance(source, Path) else source.write()
        return Path(article("draft", path, *options)["path"]).read_text(encoding="utf-8")

    return text


@pytest.fixture
def refusal(article, project):
    """Why no article is drafted."""

    def reason(source):
        said = article("draft", source if isinstance(source, Path) else source.write(), code=2)
        assert not list(project.glob("session-knowledge/*.md"))
        return str(said)

    return reason


class Run:
    """A prepared run, with one well-behaved worker."""

    def __init__(self, article, scratch, source, *options):
        self._article, self._scratch = article, scratch
        self.prepared = article("prepare", source if isinstance(source, Path) else source.write(), *options)
        self.folder = Path(self.prepared["status"]["run"])

    def __call__(self, step, *words, code=0):
        return self._article(step, self.folder, *words, code=code)

    @property
    def pieces(self):
        chunks = sorted(self.folder.glob("chunks/*"))
        return [json.loads(line) for chunk in chunks for line in chunk.read_bytes().splitlines()]

    @property
    def text(self):
        return "\n".join(piece["text"] for piece in self.pieces)

    def mark(self, claim, answer, code=0):
        self._scratch.write_text(json.dumps(answer), encoding="utf-8")
        return self("mark", claim["claim"], self._scratch, code=code)

    def read(self, **quotes):
        """Hand in a card for each role's quotation, and give the ids of the cards by role."""
        while (claim := self("claim"))["claim"]:
            self.mark(claim, {"cards": cards_in(claim["file"], quotes.items())})
        return {card["role"]: name for name, card in self("status")["cards"].items()}

    def finalize(self, cards, code=0, change=lambda text: text, **sections):
        self._scratch.write_text(change(manuscript(cards, **sections)), encoding="utf-8")
        return self("finalize", self._scratch, code=code)


@pytest.fixture
def prepare(article, tmp_path):
    return lambda source, *options: Run(article, tmp_path / "answer", source, *options)
