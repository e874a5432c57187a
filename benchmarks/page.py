"""The results page: each benchmark owns the text between its two markers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from styleseam import atomic


def write_section(page: Path, part: str, text: str) -> None:
    start, end = f"<!-- {part} -->", f"<!-- /{part} -->"
    before = page.read_text(encoding="utf-8") if page.exists() else "# Results\n"
    section = f"{start}\n{text}\n{end}"
    after, found = re.subn(f"{start}.*?{end}", lambda _: section, before, flags=re.DOTALL)
    atomic.write_text(page, after if found else f"{before}\n{section}\n")


@contextmanager
def plot(path: Path, x: str, y: str) -> Iterator[Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x, ylabel=y)
    axes.grid(alpha=0.3)
    yield axes
    with atomic.replacing(path) as scratch:
        figure.savefig(scratch, format="png")
