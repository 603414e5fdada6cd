"""The Flask application: its routes, its templates' vocabulary, and one boundary for errors."""

import traceback

from flask import Flask, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from commands.cli import views
from commands.cli.reply import count
from commands.page import actions, cards, pages, previews
from commands.page.guard import Guard
from commands.page.reviewer import Reviewer
from experience import clock, home, projects
from experience.errors import ExperienceError, StoreError
from experience.hosts import HOSTS
from experience.lessons import wording
from experience.lessons.lesson import Text
from experience.textfile import visible

MAX_REQUEST_BYTES = 2 << 20
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Windows keeps these in its registry, where a script is often text/plain, and a browser then refuses to run it.
_ASSET_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(reviewer: Reviewer, port: int, token: str) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    app.jinja_options = {"finalize": _legible, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        counted=count,
        day=views.day,
        stamp=clock.stamp,
        marks=views.marks,
        project_name=projects.name_of,
        stop_summary=wording.stop_summary,
        at=clock.at,
        host_title=lambda host: HOSTS[host].title if host in HOSTS else host,
        new_words=cards.new_words,
        hides_characters=_hides_characters,
    )
    app.jinja_env.globals.update(link=pages.link)
    app.url_value_preprocessor(lambda _, values: None if values is None else _introduce(reviewer, values))
    for rule, page in pages.ROUTES.items():
        app.get(rule)(page)
    app.post("/preview")(previews.injected)
    app.post("/preview/stop")(previews.stop_record)
    app.post(f"/<any({', '.join(actions.ACTIONS)}):action>")(actions.act)
    app.register_error_handler(Exception, lambda error: _answer_error(reviewer, error))
    app.after_request(_with_headers)
    app.wsgi_app = Guard(app.wsgi_app, port, token)  # type: ignore[method-assign]
    return app


def _introduce(reviewer: Reviewer, arguments: dict[str, object]) -> None:
    if request.endpoint != "static":
        arguments["reviewer"] = reviewer


def _legible(value: object) -> object:
    """Jinja passes all that a template prints through this, and then escapes it. Nothing can hide in a lesson."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _hides_characters(text: Text) -> bool:
    return any(visible(part) != part for part in text.parts)


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint == "static" and response.status_code == 200:
        response.mimetype = _ASSET_TYPES[request.path.rpartition(".")[2]]
    return response


def _answer_error(reviewer: Reviewer, error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 500
    elif isinstance(error, ExperienceError):
        message, status = str(error), 503 if isinstance(error, StoreError) else 400
    else:
        home.log(reviewer.home, "".join(traceback.format_exception(error)))
        message, status = f"This is a bug in experience. The details are in {home.LOG} in {reviewer.home}.", 500
    if request.method == "POST":
        return jsonify(said=[], undo=[], error=visible(message)), status
    return render_template("error.html", message=message), status
