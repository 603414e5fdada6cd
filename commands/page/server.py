"""Serving the page on loopback, under an address that is new on every run."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import WSGIRequestHandler, make_server

from commands.page.app import create_app
from commands.page.guard import LOOPBACK
from commands.page.reviewer import Reviewer
from experience.errors import ExperienceError

_POLL_SECONDS = 0.1


class _Unlogged(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """Every path holds the token, and the terminal has no use for a request log."""


@contextmanager
def serving(reviewer: Reviewer, port: int = 0) -> Iterator[str]:
    """Serve from other threads until the block ends. Yields the inbox's address. Port 0 takes any that is free."""
    token = secrets.token_hex(16)
    # Bound here: Werkzeug would exit the process on a port in use, and would look our address up in the DNS.
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        app = create_app(reviewer, port, token)
        server = make_server(LOOPBACK, port, app, threaded=True, request_handler=_Unlogged, fd=listener.fileno())
    thread = threading.Thread(target=server.serve_forever, args=(_POLL_SECONDS,), daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{port}/{token}/"
    finally:
        server.shutdown()
        thread.join()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise ExperienceError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from None
