"""Answers many pairs, for `predict` and for `verify --csv`."""

import csv
import io
import itertools
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from styleseam import atomic
from styleseam.cli import resuming
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.pairs import Pair, read_pairs
from styleseam.formats.spreadsheet import escaped
from styleseam.verification.result import Verification
from styleseam.verifier import Verifier

log = logging.getLogger(__name__)


def answers(
    verifier: Verifier, source: Path, pairs: Iterable[Pair], done: int = 0, **question: Any
) -> Iterator[tuple[Pair, Verification]]:
    """`question` holds the options of `verify_many`."""
    pairs, copies = itertools.tee(itertools.islice(pairs, done, None))
    results = verifier.verify_many(map(_sides, copies), **question)
    for result, pair in progress(zip(results, pairs, strict=True), unit="pair", initial=done):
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
    source: Path,
    pairs: Iterable[Pair],
    target: Path,
    *,
    abstain: bool,
    resume: bool,
    **question: Any,
) -> None:
    """To `answers.jsonl` or `answers.txt`, a line at a time, so that a killed run keeps what it has answered."""
    kept = [len(line) for line in resuming.lines(target) if line.endswith(b"\n")] if resume else []
    with atomic.streaming(target, keep=sum(kept)) as file:
        for pair, result in answers(verifier, source, pairs, len(kept), **question):
            silent = not all(result.words) or (abstain and result.strength == "inconclusive")
            value = 0.5 if silent else result.probability
            line = (
                f"{pair.id} {value:.6f}"
                if target.suffix == ".txt"
                else json.dumps({"id": pair.id, "value": value})
            )
            print(line, file=file, flush=True)


def as_csv(verifier: Verifier, source: Path, faults: Faults, **question: Any) -> str:
    results = answers(verifier, source, read_pairs(source, faults.report), **question)
    rows = (
        _row(escaped(str(pair.id)), int(result.same and all(result.words)))
        for pair, result in results
    )
    return "ID,LABEL\n" + "".join(rows)


def _row(*cells: object) -> str:
    """The writer quotes a CR only if its own line end has one."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerow(cells)
    return text.getvalue().removesuffix("\r\n") + "\n"
