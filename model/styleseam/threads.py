"""Keeps the thread pools of BLAS, OpenMP and torch within the threads that the user allowed.

Each library sizes its pool by the host's cores or by the environment, and knows nothing of ours.
"""

import functools
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from styleseam.batching import map_batches

T = TypeVar("T")
R = TypeVar("R")
POOL_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@contextmanager
def limited(threads: int | None) -> Iterator[None]:
    """Limits every library's pool to `threads`, or to the CPU quota, until the block ends.

    This is for commands, which own their process. Libraries that are loaded already are told
    directly, and those that load later read the environment.
    """
    count = threads or _quota()
    settings = dict.fromkeys(POOL_VARIABLES, str(count)) | {"TOKENIZERS_PARALLELISM": "false"}
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        with _pools().limit(limits=count):
            yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def single_blas(threads: int | None) -> Iterator[None]:
    """Gives BLAS one thread until the block ends, if the caller of the Python API gave `threads`.

    BLAS has one setting for the whole process. Only one of the caller's threads changes it at a
    time, because a second would take our setting for the caller's, and put that back.
    """
    with ExitStack() as stack:
        if threads is not None and _CHANGING_BLAS.acquire(blocking=False):
            stack.callback(_CHANGING_BLAS.release)
            stack.enter_context(_pools().select(user_api="blas").limit(limits=1))
        yield


def map_batches_within(
    threads: int | None,
    work: Callable[[list[T]], Sequence[R]],
    items: Iterable[T],
    *,
    size: Callable[[T], int],
    limit: int,
) -> Iterator[R]:
    """Runs `map_batches` for the Python API, within `threads` if the caller gave them.

    BLAS is limited only while the caller waits for a result, so that their own code between two
    results runs with their own settings.
    """
    if threads is None:
        yield from map_batches(work, items, size=size, limit=limit)
        return
    turns = threading.Semaphore(max(1, threads))

    def bounded_work(batch: list[T]) -> Sequence[R]:
        with turns, _SINGLE_TORCH.held():
            return work(batch)

    results = map_batches(bounded_work, items, size=size, limit=limit)
    while True:
        with single_blas(threads):
            following = list(itertools.islice(results, 1))
        if not following:
            return
        yield following[0]


class _SingleTorch:
    """A limit of one torch thread in each of our workers.

    Torch keeps a count for each thread, but a new thread starts with the last that any has set. So
    the caller's count is noted by the first worker to enter, and put back by the last to leave.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers_inside = 0
        self._callers_count = 1

    @contextmanager
    def held(self) -> Iterator[None]:
        torch: Any = sys.modules.get("torch")
        if not hasattr(torch, "set_num_threads"):  # it is not loaded, or is still loading
            yield
            return
        with self._lock:
            if not self._workers_inside:
                with ThreadPoolExecutor(1) as fresh:  # this worker may still have our own count
                    self._callers_count = fresh.submit(torch.get_num_threads).result()
            # A thread's first use of torch resets its count, so that has to come first.
            torch.get_num_threads()
            self._workers_inside += 1
            torch.set_num_threads(1)
        try:
            yield
        finally:
            with self._lock:
                self._workers_inside -= 1
                if not self._workers_inside:
                    torch.set_num_threads(self._callers_count)


_SINGLE_TORCH = _SingleTorch()
_CHANGING_BLAS = threading.Lock()


def _quota() -> int:
    """Returns the number of cores that this process may use."""
    # joblib imports numpy, which would start a thread for each of the host's cores.
    with limited(1):
        import joblib

    return int(joblib.cpu_count())


def _pools() -> ThreadpoolController:
    return _find_pools(len(sys.modules))


@functools.lru_cache(1)
def _find_pools(module_count: int) -> ThreadpoolController:
    """Searches the loaded libraries for thread pools.

    That takes milliseconds, so it is redone only when an import has changed `module_count`.
    """
    return ThreadpoolController()
