"""Serves the app on the loopback address until it is stopped, and then clears up."""

import _thread
import logging
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import waitress

from styleseam.app import storage
from styleseam.app.desk import Desk
from styleseam.app.guard import ADDRESS, Guard
from styleseam.app.limits import MOST_BYTES
from styleseam.app.views.site import create_site

log = logging.getLogger(__name__)
# Windows has no SIGHUP, which tells that the terminal was closed, and the others have no SIGBREAK.
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
THREADS = 8  # A browser opens up to six connections.


def serve(
    port: int, model: Mapping[str, Any], *, announce: Callable[[str], None], browser: bool
) -> None:
    """Runs the app. `announce` gets its link once that works, and `model` is for `Model.load`."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    _on_stop_signals(_interrupt)
    with suppress(KeyboardInterrupt), storage.private_folder() as folder, _listen(port) as listener:
        desk = Desk(folder, model)
        try:
            site = create_site(desk, stop=_thread.interrupt_main)
            guard = Guard(site, listener.getsockname()[1])
            server = waitress.create_server(
                guard,
                sockets=[listener],
                threads=THREADS,
                max_request_body_size=MOST_BYTES + 1,
                ident="styleseam",
            )
            announce(guard.link)
            if browser:  # This call may wait until the browser is closed.
                link = guard.single_use_link
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
            server.run()
        finally:
            desk.stop()


def _listen(port: int) -> socket.socket:
    """Listens on `port`, or on any free one if that is taken."""
    try:
        return socket.create_server((ADDRESS, port))
    except OSError:
        log.info("Port %d is taken, so the app uses another.", port)
        return socket.create_server((ADDRESS, 0))


def _interrupt(*_: object) -> None:
    """Stops the server. A second Ctrl-C is ignored, so that it cannot cut the clearing up short."""
    _on_stop_signals(lambda *_: None)
    raise KeyboardInterrupt


def _on_stop_signals(handler: Callable[..., None]) -> None:
    for name in STOP_SIGNALS:
        number = getattr(signal, name, None)
        is_under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not is_under_nohup:
            signal.signal(number, handler)
