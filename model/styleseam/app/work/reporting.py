"""Turns what the library would print to a terminal into progress and notes."""

import io
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from styleseam.classroom.progress import OnProgress, Progress
from styleseam.trunk import backbone, onnx_backend

MEGABYTE = 1_000_000
DOWNLOADING = "Downloading the language model, this once. Megabytes"
PREPARING = "Preparing the language model, this once"


@contextmanager
def first_use(on_progress: OnProgress) -> Iterator[None]:
    """Reports the download of a backbone, and the building of its graphs, as progress."""

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False, mininterval=0, miniters=1)
            super().__init__(**options)

        def display(self, *_: object, **__: object) -> None:
            if (self.total or 0) >= MEGABYTE:
                on_progress(Progress(DOWNLOADING, self.n // MEGABYTE, self.total // MEGABYTE))

    backbone.download_bar = Bar
    # The back end logs only that it is building a graph.
    with _heard(onnx_backend.log, logging.INFO, lambda _: on_progress(Progress(PREPARING, 0, 0))):
        yield


@contextmanager
def warnings() -> Iterator[list[str]]:
    """Yields a list that gets each warning of the library."""
    messages: list[str] = []
    with _heard(logging.getLogger("styleseam"), logging.WARNING, messages.append):
        yield messages


@contextmanager
def _heard(logger: logging.Logger, level: int, hear: Callable[[str], None]) -> Iterator[None]:
    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            hear(record.getMessage())

    handler = Handler(level)
    logger.setLevel(level)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
