import pytest

from commands.page.actions import ACTIONS
from commands.page.app import MAX_REQUEST_BYTES
from tests.commands.page.conftest import ORIGIN, PORT, TOKEN

PAGES = (
    "/",
    "/problems",
    "/library",
    "/lessons/exp-1",
    "/lessons/exp-1/edit",
    "/lessons/exp-1/stop",
    "/static/base.css",
)


@pytest.fixture
def ask(app, add):
    """Sends a request that would approve a lesson, with headers of the test's choosing."""
    lesson = add()

    def ask(method, path, host=f"127.0.0.1:{PORT}", origin=ORIGIN):
        headers = {"Host": host} | ({} if origin is None else {"Origin": origin})
        form = {"id": lesson.id, "shown": lesson.text.digest}
        return app.test_client().open(path, method=method, headers=headers, data=form, query_string=form)

    return ask


@pytest.mark.parametrize("prefix", ["", "/wrong", f"/{TOKEN[:-1]}", f"/{TOKEN}0", "/令牌", f"/x/{TOKEN}"])
def test_without_this_runs_token_nothing_is_shown_or_changed(ask, library, prefix):
    answers = [*(ask("GET", prefix + page) for page in PAGES), ask("POST", f"{prefix}/approve")]

    assert {answer.status_code for answer in answers} == {403}
    assert all("experience ui" in answer.text and TOKEN not in answer.text for answer in answers)
    assert library.get(1).status == "candidate"


@pytest.mark.parametrize("host", [f"other.test:{PORT}", f"localhost.other.test:{PORT}", "127.0.0.1", "localhost:1"])
def test_another_host_name_is_refused_even_with_the_token(ask, library, host):
    assert ask("GET", f"/{TOKEN}/", host, origin=None).status_code == 403
    assert ask("POST", f"/{TOKEN}/approve", host, origin=f"http://{host}").status_code == 403
    assert library.get(1).status == "candidate"


@pytest.mark.parametrize("origin", [None, "null", "", "http://other.test", "http://127.0.0.1:1", f"{ORIGIN}0"])
def test_a_change_must_come_from_the_page_itself(ask, library, origin):
    assert ask("POST", f"/{TOKEN}/approve", origin=origin).status_code == 403
    assert library.get(1).status == "candidate"


def test_another_site_cannot_read_either(ask):
    assert ask("GET", f"/{TOKEN}/", origin="http://other.test").status_code == 403


@pytest.mark.parametrize("host", [f"127.0.0.1:{PORT}", f"localhost:{PORT}"])
def test_the_page_itself_is_let_through(ask, library, host):
    assert ask("GET", f"/{TOKEN}/", host, origin=None).status_code == 200
    assert ask("POST", f"/{TOKEN}/approve", host, origin=f"http://{host}").status_code == 200
    assert library.get(1).status == "verified"


def test_an_address_without_its_last_slash_leads_to_the_inbox(ask):
    assert ask("GET", f"/{TOKEN}").location.startswith(f"{ORIGIN}/{TOKEN}/")


def test_no_get_changes_anything(ask, library):
    before = list(library.store.db.iterdump())

    assert {ask("GET", f"/{TOKEN}{page}").status_code for page in PAGES} == {200}
    assert {ask("GET", f"/{TOKEN}/{action}").status_code for action in ACTIONS} == {405}
    assert list(library.store.db.iterdump()) == before


def test_looking_does_not_even_create_a_store(client, home):
    assert {client.get(page).status_code for page in ("/", "/problems", "/library")} == {200}
    assert not home.exists()


@pytest.mark.parametrize("page", [*PAGES, "/nowhere"])
def test_no_answer_may_be_framed_cached_or_load_from_elsewhere(client, add, page):
    add()

    headers = client.get(page).headers

    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"
    assert "Set-Cookie" not in headers


def test_a_huge_form_is_refused_unread(client, add):
    answer = client.post("/edit", data={"id": add().id, "title": "x" * MAX_REQUEST_BYTES})

    assert answer.status_code == 413
    assert "limit" in answer.json["error"]
