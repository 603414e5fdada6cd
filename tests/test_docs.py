import json
import os
import re

import pytest

from commands import reference
from experience import settings
from tests import documents, example_history
from tests.support import REPOSITORY, need

FROM_HISTORY = ("README.md", "guide.md", "learning.md")


@pytest.mark.parametrize("page", list(filter(documents.blocks, documents.PAGES)), ids=lambda page: page.name)
def test_the_examples_do_what_the_page_says(page, project):
    need(hasattr(os, "openpty"), "POSIX only: pseudo-terminals")
    if page.name in FROM_HISTORY:
        example_history.write(os.environ["HOME"], project)
    else:
        assert documents.typed(f"experience import '{REPOSITORY / 'store.example.json'}' --trust")[0] == 0
    names = {}

    for language, block in documents.blocks(page):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
            continue
        for command, expected in documents.exchanges(block):
            code, printed = documents.typed(command)
            assert code == 0, f"$ {command}\n{printed}"
            assert documents.matches(expected, printed), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", documents.PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))

    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = documents.PAGES[0].read_text(encoding="utf-8")

    assert [page.name for page in documents.PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("name", reference.PAGES)
def test_generated_pages_are_current(name):
    written = (REPOSITORY / "docs" / name).read_text(encoding="utf-8")

    assert written == reference.PAGES[name](), "run: python -m commands.reference docs"


def test_the_example_settings_are_the_defaults():
    assert json.loads((REPOSITORY / "config.example.json").read_text()) == settings.Settings().as_dict()


def test_the_architecture_names_files_and_functions_that_exist():
    page = (REPOSITORY / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:commands|experience|gates|recall)/[\w/-]+\.(?:py|toml))`", page)

    assert len(paths) > 20
    assert [path for path in paths if not (REPOSITORY / path).exists()] == []
    for names, path in re.findall(r"(`\w+`(?: and `\w+`)?) in `([\w/]+\.py)`", page):
        for name in re.findall(r"`(\w+)`", names):
            assert re.search(rf"(?m)(?:def |class |^){name}\b", (REPOSITORY / path).read_text("utf-8")), (name, path)
