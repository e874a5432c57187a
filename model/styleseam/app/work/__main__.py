"""A worker process: it answers each line of JSON on its input, until that is closed."""

import _thread
import json
import logging
import os
import queue
import signal
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from styleseam.app.orders import Order
from styleseam.app.worker import GRACE
from styleseam.classroom.progress import Progress
from styleseam.errors import StyleseamError
from styleseam.formats.documents import read_document
from styleseam.formats.units import check_document
from styleseam.threads import limited
from styleseam.trunk.backbone import DownloadError

if TYPE_CHECKING:
    from styleseam.model.loader import Model


class Service:
    """The tasks that the server may ask for. The model is loaded once, for all of them."""

    def __init__(self, replies: TextIO) -> None:
        self._replies = replies
        self._writing = threading.Lock()
        self._model: Model | None = None

    def handle(self, request: dict[str, Any]) -> None:
        """Does one task, and sends its result or its fault."""
        tasks: dict[str, Any] = {"count": self.count, "answer": self.answer, "load": self.load}
        try:
            self._send(result=tasks[request.pop("task")](**request))
        except Exception as error:  # One job's failure must not end the others.
            self._send(fault=_explain(error), is_download=isinstance(error, DownloadError))

    def count(self, path: str) -> int:
        """Reads a file, and returns its number of words."""
        return len(check_document(read_document(Path(path)), "sentence").text.split())

    def load(self, model: dict[str, Any]) -> None:
        """Imports the library and opens the model, while the user is still choosing files."""
        import styleseam.app.work.dispatch  # noqa: F401
        from styleseam.model.loader import Model

        self._model = self._model or Model.load(**model)

    def answer(self, model: dict[str, Any], order: dict[str, Any], results: str) -> dict[str, Any]:
        """Does a job, and writes its files to the folder `results`."""
        from styleseam.app.work import dispatch, reporting

        self.load(model)
        assert self._model
        asked = Order.read(order)
        with reporting.first_use(self._show):
            answer = dispatch.ANSWERS[asked.form](asked, self._model.for_another_run(), self._show)
        notes = [asked.unplaced(note) for note in answer.notes]
        return {"files": answer.write(Path(results)), "notes": notes}

    def _show(self, progress: Progress) -> None:
        self._send(progress=asdict(progress))

    def _send(self, **reply: object) -> None:
        with self._writing:
            print(json.dumps(reply), file=self._replies, flush=True)


def _explain(error: Exception) -> str:
    if isinstance(error, StyleseamError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory; try fewer or smaller files"
    if isinstance(error, OSError) and error.strerror:
        return f"the app cannot use its temporary folder ({error.strerror})"
    traceback.print_exception(error)
    return f"a fault in styleseam ({type(error).__name__}); its terminal has the details"


def _take_streams() -> tuple[TextIO, TextIO]:
    """Returns the pipes to the server, out of reach of any library that prints or reads."""
    requests = os.fdopen(os.dup(0), encoding="ascii")
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _listen(requests: TextIO, waiting: "queue.Queue[str | None]") -> None:
    """Queues the requests. Once the server closes the pipe, or is killed, it ends the process."""
    for line in requests:
        waiting.put(line)
    _thread.interrupt_main()
    waiting.put(None)
    time.sleep(GRACE)
    os._exit(1)


def main() -> None:
    requests, replies = _take_streams()
    # A process that starts in the background ignores this signal, which `interrupt_main` needs.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The library's warnings are on the pages. A terminal may keep what it is sent.
    logging.getLogger("styleseam").addHandler(logging.NullHandler())
    waiting: queue.Queue[str | None] = queue.Queue()
    service = Service(replies)
    # The library has its own pool of threads.
    with suppress(KeyboardInterrupt, BrokenPipeError), limited(1):
        threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
        while line := waiting.get():
            service.handle(json.loads(line))
    os._exit(0)  # A normal exit would wait for the threads of a job that was interrupted.


if __name__ == "__main__":
    main()
