"""Tells a caller how far a class's run has come."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """`done` of the `total` files have been through the `stage`, such as "Reading"."""

    stage: str
    done: int
    total: int


# An exception that the callback raises ends the run, and reaches the caller.
OnProgress = Callable[[Progress], None]


def unheard(_: Progress) -> None:
    """Ignores progress."""


def tracked(items: Iterable[T], stage: str, total: int, on_progress: OnProgress) -> Iterator[T]:
    """Yields the items, and reports at the start and after each."""
    on_progress(Progress(stage, 0, total))
    for done, item in enumerate(items, 1):
        yield item
        on_progress(Progress(stage, done, total))
