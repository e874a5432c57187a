"""Streams work through in batches, keeping the encoder's threads busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def map_batches(
    work: Callable[[list[T]], Sequence[R]],
    items: Iterable[T],
    *,
    size: Callable[[T], int],
    limit: int,
) -> Iterator[R]:
    """Lazily apply `work` to batches whose sizes add up to about `limit`, and yield the results in order.

    Two batches are in flight, so that one's Python (tokenising, counting, heads) runs during the other's encoding.
    """
    with ThreadPoolExecutor(2) as pool:
        running: deque[Future[Sequence[R]]] = deque()
        for batch in batches(items, size, limit):
            running.append(pool.submit(work, batch))
            if len(running) == 2:
                yield from running.popleft().result()
        for job in running:
            yield from job.result()


def batches(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += max(1, size(item))
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
