"""Answers a file of pairs, for `predict` and for `verify --csv`."""

import csv
import io
import itertools
import json
import logging
import sys
from collections.abc import Iterator
from pathlib import Path

import jsonlines
from tqdm import tqdm

from styleseam import Verification, Verifier, atomic
from styleseam.console import Faults
from styleseam.errors import StyleseamError
from styleseam.formats.pairs import Pair, read_pairs

log = logging.getLogger(__name__)


def answers(verifier: Verifier, path: Path, prior: float | None, faults: Faults) -> Iterator[tuple[Pair, Verification]]:
    pairs, copies = itertools.tee(read_pairs(path, faults.report))
    results = verifier.verify_many((pair.texts for pair in copies), prior=prior)
    with tqdm(unit="pair", mininterval=0.2 if sys.stderr.isatty() else 10) as bar:
        count = 0
        for count, (result, pair) in enumerate(zip(results, pairs, strict=True), 1):  # noqa: B007
            if not all(result.words):
                log.warning("%s: a text is empty, so there is no evidence either way", pair.place)
            yield pair, result
            bar.update()
    if not count:
        raise StyleseamError(f"{path}: holds no usable pairs")


def write_jsonl(verifier: Verifier, source: Path, target: Path, *, prior: float, abstain: bool, faults: Faults) -> None:
    """A line at a time, so that a killed run keeps what it has answered."""
    with atomic.streaming(target) as file, jsonlines.Writer(file, flush=True, dumps=json.dumps) as writer:
        for pair, result in answers(verifier, source, prior, faults):
            silent = not all(result.words) or (abstain and result.strength == "inconclusive")
            writer.write({"id": pair.id, "value": 0.5 if silent else result.probability})


def as_csv(verifier: Verifier, source: Path, prior: float | None, faults: Faults) -> str:
    text = io.StringIO()
    rows = (
        (pair.id, int(result.same and all(result.words))) for pair, result in answers(verifier, source, prior, faults)
    )
    csv.writer(text, lineterminator="\n").writerows(itertools.chain([("ID", "LABEL")], rows))
    return text.getvalue()
