"""Streams work through in batches, keeping the encoder's threads busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
IN_FLIGHT = 2  # batches


def map_batches(
    work: Callable[[list[T]], Sequence[R]],
    items: Iterable[T],
    *,
    size: Callable[[T], int],
    limit: int,
) -> Iterator[R]:
    """Applies `work` lazily to batches of items, and yields the results in order.

    The sizes in a batch add up to about `limit`. Two batches are in flight, so that the Python of
    one (tokenising, counting, heads) runs while the other is being encoded.
    """
    with ThreadPoolExecutor(IN_FLIGHT) as pool:
        running: deque[Future[Sequence[R]]] = deque()
        for batch in batches(items, size, limit):
            running.append(pool.submit(work, batch))
            if len(running) == IN_FLIGHT:
                yield from running.popleft().result()
        for job in running:
            yield from job.result()


def batches(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Yields the items in order, ending each batch once its sizes add up to `limit`."""
    batch = []
    total = 0
    for item in items:
        batch.append(item)
        total += max(1, size(item))
        if total >= limit:
            yield batch
            batch = []
            total = 0
    if batch:
        yield batch
