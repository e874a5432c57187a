"""The jobs of `compare`, `rolling`, `contrast` and `imposters`."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from styleseam.app.orders import Order
from styleseam.app.work.answer import Answer, read
from styleseam.classroom.progress import OnProgress, Progress
from styleseam.comparison.comparing import compare
from styleseam.comparison.contrast import contrast
from styleseam.comparison.frequency_table import is_frequency_table
from styleseam.comparison.imposters import imposters
from styleseam.comparison.rolling import rolling
from styleseam.comparison.settings import MARKERS
from styleseam.model.loader import Model
from styleseam.report import comparison as map_report
from styleseam.report import contrast as contrast_report
from styleseam.report import imposters as imposters_report
from styleseam.report import provenance
from styleseam.report import rolling as rolling_report

COUNTING = Progress("Counting", 0, 0)


def draw_map(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Compares every two texts of a corpus."""
    options = _options(order)
    if most := options.pop("consensus", None):
        fewest, most = sorted([options["words"], most])
        options["words"] = f"{fewest}-{most}"
    used = model if options["distance"] == "style" else None
    sources = [_corpus(order, "corpus"), *order.entries("questioned")]
    on_progress(COUNTING)
    result = compare(sources, model=used, threads=model.threads, **options)
    title = ", ".join(source.name for source in sources)
    return _answer(order, result, map_report, title, on_progress, used)


def follow(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Finds the nearest candidate along a text."""
    (path,) = order.files("text")
    on_progress(COUNTING)
    result = rolling(read(path), order.source("corpus"), threads=model.threads, **_options(order))
    return _answer(order, result, rolling_report, path.name, on_progress)


def contrast_sets(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Finds the words that each of two sets prefers."""
    first, second = (_one_set(order, key) for key in ("first", "second"))
    on_progress(COUNTING)
    result = contrast(first, second, order.entries("questioned"), **_options(order))
    title = f"{result.first} and {result.second}"
    return _answer(order, result, contrast_report, title, on_progress, markers=MARKERS)


def ask_imposters(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Asks of each candidate whether a text is theirs at all."""
    (path,) = order.files("text")
    others = [order.source("imposters")] if order.entries("imposters") else []
    on_progress(COUNTING)
    result = imposters(
        read(path), order.source("corpus"), others, threads=model.threads, **_options(order)
    )
    return _answer(order, result, imposters_report, path.name, on_progress)


def _options(order: Order) -> dict[str, Any]:
    """Returns the settings that have a value, so that the library's defaults hold for the rest."""
    return {
        key: int(value) if value.isdecimal() else value
        for key, value in order.values.items()
        if value
    }


def _corpus(order: Order, key: str) -> Path:
    """Returns a field's source, which here may also be one of stylo's tables of frequencies."""
    entries = order.entries(key)
    return entries[0] if len(entries) == 1 and is_frequency_table(entries[0]) else order.source(key)


def _one_set(order: Order, key: str) -> Path:
    """Returns a field as one path, whose name becomes the set's."""
    entries = order.entries(key)
    return entries[0] if len(entries) == 1 else order.source(key)


def _answer(
    order: Order,
    result: Any,
    report: ModuleType,
    title: str,
    on_progress: OnProgress,
    model: Model | None = None,
    **options: object,
) -> Answer:
    """Shows a result by its `report` module. `options` are those that the result does not hold."""
    on_progress(Progress("Drawing", 0, 0))
    result = replace(
        result,
        left_out=tuple(map(order.unplaced, result.left_out)),
        warnings=tuple(map(order.unplaced, result.warnings)),
    )
    record = provenance.of_run(model, report.settings(result) | options)
    return Answer(report.page(result, title, record), result, report.files(result))
