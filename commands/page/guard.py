"""Lets through only the browser that was given this run's address."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from attrs import frozen
from werkzeug.wrappers import Response

LOOPBACK = "127.0.0.1"
_NAMES = (LOOPBACK, "localhost")
_DEFAULT_PORT = 80
_READS = ("GET", "HEAD")


@frozen
class Guard:
    """WSGI middleware. The token is the first segment of every path: a cookie would go to every port of localhost."""

    app: WSGIApplication
    port: int
    token: str

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        token, slash, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if refusal := self._refusal(environ, token):
            return Response(f"{refusal}\n", 403, mimetype="text/plain")(environ, start_response)
        return self.app(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": slash + path}, start_response)

    def _refusal(self, environ: WSGIEnvironment, token: str) -> str:
        host, origin = environ.get("HTTP_HOST", "").lower(), environ.get("HTTP_ORIGIN")
        if host not in (name if self.port == _DEFAULT_PORT else f"{name}:{self.port}" for name in _NAMES):
            return f"This page answers only as {' or '.join(_NAMES)}, on its own port."
        if not secrets.compare_digest(token.encode(), self.token.encode()):
            return "Open the whole address that `experience ui` printed. It is new on every run."
        if origin != f"http://{host}" and (origin is not None or environ["REQUEST_METHOD"] not in _READS):
            return "This request did not come from the review page."
        return ""
