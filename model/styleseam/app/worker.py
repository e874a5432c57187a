"""A process that reads users' files and runs the models, and the server's end of the pipe to it.

The work is kept out of the server, so that pages stay quick while a class runs, any job can be
cancelled, and a crash loses one job alone. Requests and replies are lines of JSON.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from styleseam.classroom.progress import Progress, unheard
from styleseam.errors import StyleseamError

GRACE = 1  # second that a stopped worker has to clear up, as after half a download
CRASHED = "the work ended unexpectedly, perhaps for lack of memory; try fewer or smaller files"


class WorkError(StyleseamError):
    """A request failed. `is_download` says that the backbone could not be fetched."""

    def __init__(self, message: str, *, is_download: bool = False) -> None:
        super().__init__(message)
        self.is_download = is_download


class Worker:
    """One worker process, which takes one request at a time."""

    def __init__(self) -> None:
        # -P keeps a stray script in the current folder from being imported. In a session of its
        # own, the process does not get the terminal's Ctrl-C, and the server stops it instead.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "styleseam.app.work"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="ascii",
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        self._replies = self._process.stdout

    @property
    def is_usable(self) -> bool:
        return not self._requests.closed and self._process.poll() is None

    def ask(
        self, request: Mapping[str, Any], on_progress: Callable[[Progress], None] = unheard
    ) -> Any:
        """Sends a request, and waits for its result."""
        with suppress(OSError, ValueError):  # The process has ended, or is being stopped.
            print(json.dumps(request, default=str), file=self._requests, flush=True)
            for line in self._replies:
                reply = json.loads(line)
                if "progress" in reply:
                    on_progress(Progress(**reply["progress"]))
                elif "fault" in reply:
                    raise WorkError(reply["fault"], is_download=reply["is_download"])
                else:
                    return reply["result"]
        self.stop()
        raise WorkError(CRASHED)

    def close(self) -> None:
        """Tells the process to end, whatever it is doing. Any thread may call this."""
        with suppress(OSError):
            self._requests.close()

    def stop(self) -> None:
        """Ends the process, and waits until it has gone."""
        self.close()
        try:
            self._process.wait(GRACE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
