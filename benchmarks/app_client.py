"""Starts `styleseam app`, and makes the requests that its pages make. The tests use it too.

It needs the standard library alone, so that it can drive an app in another environment.
"""

import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

PATIENCE = 600  # seconds
PAUSE = 0.02  # seconds between two looks at a job


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


class RunningApp:
    """An app on a free port, whose temporary files lie in `scratch`."""

    def __init__(
        self,
        scratch: Path,
        options: Sequence[object] = ("--no-browser",),
        variables: Mapping[str, str] | None = None,
        python: Path | str = sys.executable,
    ) -> None:
        self.scratch = scratch
        scratch.mkdir(parents=True, exist_ok=True)
        self.process = subprocess.Popen(
            [python, "-P", "-m", "styleseam", "app", "--port", "0", *map(str, options)],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "TMPDIR": str(scratch), **(variables or {})},
        )
        assert self.process.stdout
        with self.process.stdout as printed:
            self.link = printed.readline().strip()
        self.host = urlsplit(self.link).netloc
        self.root = urlsplit(self.link).path

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE)

    def request(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Sends one request. A path that has no leading slash lies below the first page."""
        connection = http.client.HTTPConnection(self.host, timeout=PATIENCE)
        try:
            target = path if path.startswith("/") else self.root + path
            connection.request(method, target, body, dict(headers or {}))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, path: str) -> Reply:
        return self.request("GET", path)

    def post(self, path: str, values: Mapping[str, str] | None = None) -> str:
        """Submits a form, and returns the path that it leads to."""
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = self.request("POST", path, urlencode(values or {}).encode(), headers)
        return reply.headers.get("Location", "")

    def new_form(self, key: str) -> str:
        """Begins a form, and returns its path."""
        return str(self.get(f"new/{key}").headers["Location"])

    def upload(self, form: str, field: str, name: str, data: bytes) -> str | None:
        """Drops a file on a field, and returns the fault if it is refused."""
        reply = self.request("PUT", f"{form}/{field}/files?{urlencode({'name': name})}", data)
        return reply.json().get("fault")

    def status(self, job: str) -> dict[str, Any]:
        return dict(self.get(f"{job}/status").json())

    def wait(self, job: str) -> str:
        """Waits until a job has ended, and returns Done, Failed or Cancelled."""
        deadline = time.monotonic() + PATIENCE
        while not (status := self.status(job))["ended"]:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{job}: still at {status['text']}")
            time.sleep(PAUSE)
        return str(status["text"])

    def result(self, job: str) -> Any:
        """Waits for a job, and returns its JSON."""
        if self.wait(job) != "Done":
            raise RuntimeError(self.get(job).text)
        return self.get(f"{job}/files/result.json").json()
