"""Keeps other users of this machine, and other sites, out of the app.

The token is the first part of every path. In a cookie it would also be sent to whatever else
listens on this machine, because cookies do not tell ports apart.
"""

import secrets
import threading
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Response
from werkzeug.datastructures import Headers
from werkzeug.utils import redirect

ADDRESS = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# A report holds users' texts and has inline styles. It may neither run nor request anything. It
# keeps its origin, so that the page around it can print it.
REPORT_POLICY = (
    "sandbox allow-same-origin allow-modals allow-downloads; default-src 'none'; "
    "style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'self'"
)
HEADERS = {
    "Cache-Control": "no-store",  # or the browser would keep the texts on disk
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, a form would send the Origin null.
    "X-Content-Type-Options": "nosniff",
}
FOREIGN = "styleseam answers only its own pages, on the computer that runs it."
NO_TOKEN = (
    "This link is incomplete, or is from an earlier run of styleseam. "
    "Open the link that `styleseam app` printed when it started."
)
TICKET_USED = (
    "This link works once, and has been used. If that was you, open the link that `styleseam app` "
    "printed. If it was not, stop styleseam and start it again."
)


class Guard:
    """Passes a request on only if it has the token, and its Host and Origin are the app's own."""

    def __init__(self, app: WSGIApplication, port: int) -> None:
        self._app = app
        self._hosts = (f"{ADDRESS}:{port}", f"localhost:{port}")
        self._token = secrets.token_urlsafe(24)
        self._ticket = secrets.token_urlsafe(24)
        self._ticket_use = threading.Lock()

    @property
    def link(self) -> str:
        """Returns the address of the first page."""
        return f"http://{self._hosts[0]}/{self._token}/"

    @property
    def single_use_link(self) -> str:
        """Returns an address that leads to the first page once.

        It is for starting a browser, whose command line other users can read while it runs.
        """
        return f"http://{self._hosts[0]}/{self._ticket}/"

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def with_headers(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            sent = Headers(headers)
            sent.update(HEADERS)
            sent.setdefault("Content-Security-Policy", POLICY)
            return start_response(status, sent.to_wsgi_list(), *error)

        return self._responder(environ)(environ, with_headers)

    def _responder(self, environ: WSGIEnvironment) -> WSGIApplication:
        host = environ.get("HTTP_HOST")
        own_origin = f"http://{host}"
        if host not in self._hosts or environ.get("HTTP_ORIGIN", own_origin) != own_origin:
            return _refusal(FOREIGN)
        given = (shift_path_info(environ) or "").encode()
        if secrets.compare_digest(given, self._token.encode()):
            return self._app
        if not secrets.compare_digest(given, self._ticket.encode()):
            return _refusal(NO_TOKEN)
        if self._ticket_use.acquire(blocking=False):
            return redirect(self.link, 303)
        return _refusal(TICKET_USED)


def _refusal(message: str) -> Response:
    return Response(message, 403, mimetype="text/plain")
