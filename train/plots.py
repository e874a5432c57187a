"""Draws a plot into a PNG file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from styleseam import atomic


@contextmanager
def plot(path: Path, x: str, y: str) -> Iterator[Any]:
    """Yields axes with the labels `x` and `y`, and saves what was drawn on them."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x, ylabel=y)
    axes.grid(alpha=0.3)
    yield axes
    with atomic.replacing(path) as scratch:
        figure.savefig(scratch, format="png")
