"""Solves PAN's style change problems, for `predict`."""

import errno
import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats import problems
from styleseam.formats.layout import PanFile
from styleseam.formats.units import check_units

if TYPE_CHECKING:
    from styleseam.changes.result import Changes
    from styleseam.detector import ChangeDetector

log = logging.getLogger(__name__)


def write_solutions(
    detector: "ChangeDetector",
    entries: Sequence[PanFile],
    unsolved: Sequence[PanFile],
    output: Path,
    faults: Faults,
    *,
    level: str | None,
    sensitivity: float,
) -> None:
    """Solves the `unsolved` problems among a folder's `entries`, and writes each one's solution."""
    solved = _solve(detector, entries, unsolved, faults, level=level, sensitivity=sensitivity)
    done = len(entries) - len(unsolved)
    _write(progress(solved, unit="problem", initial=done, total=len(entries)), output, faults)


def _solve(
    detector: "ChangeDetector",
    entries: Sequence[PanFile],
    unsolved: Sequence[PanFile],
    faults: Faults,
    *,
    level: str | None,
    sensitivity: float,
) -> Iterator[tuple[PanFile, "Changes"]]:
    """Yields each unsolved problem that can be read, with its changes."""
    line_end = problems.find_line_end(entry.path for entry in entries)

    def read(entry: PanFile) -> Sequence[str]:
        return check_units(problems.read_units(entry.path, line_end), str(entry.path))

    for hint, group in itertools.groupby(unsolved, lambda entry: entry.level):
        to_report, to_solve = itertools.tee(faults.read_each(read, group))
        documents = (units for _, units in to_solve)
        results = detector.predict_many(documents, hint=hint, level=level, sensitivity=sensitivity)
        for changes, (entry, _) in zip(results, to_report, strict=True):
            yield entry, changes


def _write(solved: Iterable[tuple[PanFile, "Changes"]], output: Path, faults: Faults) -> None:
    """Writes the solutions, and logs how many problems each expert answered."""
    problems_by_expert = Counter[str]()
    for entry, changes in solved:
        try:
            problems.write_changes(output / entry.solution, changes.decisions)
        except StyleseamError as error:
            # Any other cause would hold for the remaining problems too.
            if getattr(error.__cause__, "errno", None) != errno.ENAMETOOLONG:
                raise
            faults.report(error)
        if changes.experts:
            main_expert = max(changes.experts, key=changes.experts.__getitem__)
            problems_by_expert[main_expert] += 1
    if problems_by_expert:
        counts = [f"{name} {count:,}" for name, count in sorted(problems_by_expert.items())]
        log.info("Problems by expert: %s", ", ".join(counts))
