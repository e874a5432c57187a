"""A stand-in for the model hub, on the loopback address."""

import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEIGHTS = 30_000_000  # bytes
SENT_AT_ONCE = 12_000_000
DRIP_SECONDS = 0.05


class Hub(ThreadingHTTPServer):
    """It has no files until it is `slow`. Then the weights start to come, and never end."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.slow = False
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if not self.server.slow:
            self.send_error(404)
            return
        _, revision, name = self.path.rsplit("/", 2)
        self.is_weights = name.endswith(".safetensors")
        self.send_response(200)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", f'"{hashlib.sha1(name.encode()).hexdigest()}"')
        self.send_header("Content-Length", str(WEIGHTS if self.is_weights else 2))
        self.end_headers()

    def do_GET(self):
        self.is_weights = False
        self.do_HEAD()
        with suppress(OSError):  # The app has hung up.
            self.wfile.write(bytes(SENT_AT_ONCE) if self.is_weights else b"{}")
            while self.is_weights and self.server.slow:
                self.wfile.write(b"\0")
                threading.Event().wait(DRIP_SECONDS)

    def log_message(self, *_):
        pass
