import html
import re
import shutil
from functools import cache

import pytest
from attrs import evolve
from flask.testing import FlaskClient

from commands.page.app import create_app
from commands.page.reviewer import Reviewer
from commands.page.server import serving
from experience import clock
from experience.actor import Actor
from experience.lessons.lesson import AuditEntry, Origin, Text
from experience.library import Library
from tests.support import need

PORT, TOKEN = 8377, "c0ffee"
ORIGIN = f"http://127.0.0.1:{PORT}"


class OwnClient(FlaskClient):
    """Asks as the page itself does."""

    def open(self, path, **options):
        return super().open(f"/{TOKEN}{path}", base_url=ORIGIN, headers={"Origin": ORIGIN}, **options)


@pytest.fixture
def library():
    with Library() as library:
        yield library


@pytest.fixture
def add(library):
    """Puts a lesson in this project's store, in any state. All are of one age, so the inbox keeps their order."""
    now = cache(clock.now)

    def add(title="Run the tests through uv", steps=("uv run pytest",), **fields):
        blank = library.store.blank(Text(title, tuple(steps)), Origin.IMPORTED, now())
        lesson = evolve(blank, **{"project": library.project.key} | fields)
        return library.store.add(lesson, AuditEntry(time=lesson.created, actor="a test", action="imported"))

    return add


@pytest.fixture
def visitor(home, project):
    return Reviewer(str(home), str(project), Actor.detect("review page"))


@pytest.fixture
def app(visitor):
    return create_app(visitor, PORT, TOKEN)


@pytest.fixture
def client(app):
    return OwnClient(app, app.response_class)


@pytest.fixture
def read(client):
    """A page's words, without its markup and its dialogs."""

    def read(path, **query):
        main = client.get(path, query_string=query).text.partition("<main>")[2].partition("</main>")[0]
        return " ".join(html.unescape(re.sub(r"(?s)<template>.*?</template>|<[^>]*>", "", main)).split())

    return read


@pytest.fixture
def listed(client):
    return lambda path, **query: re.findall(r'<article [^>]*?id="(exp-\d+)"', client.get(path, query_string=query).text)


@pytest.fixture(scope="module")
def chromium():
    """For one module only: Playwright keeps an event loop running, which other tests would trip over."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error as error:
            need(False, f"Chromium is needed: {error.message.splitlines()[0]}")
        yield browser


@pytest.fixture
def tab(chromium, visitor):
    """A tab whose relative addresses are the page's. A script error, an alert or a request elsewhere fails the test."""
    faults = []
    with serving(visitor) as address, chromium.new_context(base_url=address) as context:
        tab = context.new_page()
        tab.set_default_timeout(15_000)
        tab.on("pageerror", faults.append)
        tab.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
        tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield tab
    assert faults == []
