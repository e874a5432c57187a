"""Answers many pairs, for `predict` and for `verify --csv`."""

import csv
import io
import itertools
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from styleseam import atomic
from styleseam.cli import resuming
from styleseam.cli.dataset import PairTask
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.pairs import Pair, read_pairs
from styleseam.formats.spreadsheet import escaped
from styleseam.verdicts import INCONCLUSIVE
from styleseam.verification.result import Verification
from styleseam.verifier import Verifier

log = logging.getLogger(__name__)


def _answers(
    verifier: Verifier,
    source: Path,
    pairs: Iterable[Pair],
    *,
    prior: float | None,
    reference: Path | None,
    done: int = 0,
) -> Iterator[tuple[Pair, Verification]]:
    """Yields each pair after the first `done`, with its result, and logs the warnings."""
    to_report, to_verify = itertools.tee(itertools.islice(pairs, done, None))
    results = verifier.verify_many(map(_sides, to_verify), prior=prior, reference=reference)
    for result, pair in progress(zip(results, to_report, strict=True), unit="pair", initial=done):
        for warning in result.warnings:
            log.warning("%s: %s", pair.place, warning)
        yield pair, result
        done += 1
    if not done:
        raise StyleseamError(f"{source}: holds no usable pairs")


def _sides(pair: Pair) -> tuple[list[Document], Document]:
    """Wraps the texts, so that one which happens to be a file's name is still a text."""
    first, second = pair.texts
    known = [Document.plain("the text", text) for text in (first, *pair.more_known)]
    return known, Document.plain("the text", second)


def write_answers(
    verifier: Verifier,
    task: PairTask,
    *,
    abstain: bool,
    resume: bool,
    prior: float,
    reference: Path | None,
) -> None:
    """Writes a task's answers a line at a time, so that a killed run keeps what it has answered."""
    kept_sizes = []
    if resume:
        kept_sizes = [len(line) for line in resuming.lines(task.answers) if line.endswith(b"\n")]
    results = _answers(
        verifier, task.source, task.pairs, prior=prior, reference=reference, done=len(kept_sizes)
    )
    with atomic.streaming(task.answers, keep=sum(kept_sizes)) as file:
        for pair, result in results:
            abstains = not all(result.words) or (abstain and result.strength == INCONCLUSIVE)
            value = 0.5 if abstains else result.probability
            if task.answers.suffix == ".txt":
                line = f"{pair.id} {value:.6f}"
            else:
                line = json.dumps({"id": pair.id, "value": value})
            print(line, file=file, flush=True)


def as_csv(
    verifier: Verifier, source: Path, faults: Faults, *, prior: float | None, reference: Path | None
) -> str:
    """Returns a table with each pair's id, and the label 1 for one author or 0 for two."""
    pairs = read_pairs(source, faults.report)
    rows = ["ID,LABEL\n"]
    for pair, result in _answers(verifier, source, pairs, prior=prior, reference=reference):
        label = int(result.same and all(result.words))
        rows.append(_row(escaped(str(pair.id)), label))
    return "".join(rows)


def _row(*cells: object) -> str:
    """Returns a row that ends in LF. The writer quotes a CR only if its own line end has one."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerow(cells)
    return text.getvalue().removesuffix("\r\n") + "\n"
