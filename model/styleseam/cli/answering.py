"""Answers a file of pairs, for `predict` and for `verify --csv`."""

import csv
import io
import itertools
import json
import logging
from collections.abc import Iterator
from pathlib import Path

import jsonlines

from styleseam import Verification, Verifier, atomic
from styleseam.cli.resuming import whole_lines
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.cautions import NOT_ENGLISH, is_english
from styleseam.formats.pairs import Pair, read_pairs

log = logging.getLogger(__name__)


def answers(
    verifier: Verifier, path: Path, prior: float | None, faults: Faults, done: int = 0
) -> Iterator[tuple[Pair, Verification]]:
    pairs, copies = itertools.tee(itertools.islice(read_pairs(path, faults.report), done, None))
    results = verifier.verify_many((pair.texts for pair in copies), prior=prior)
    for result, pair in progress(zip(results, pairs, strict=True), unit="pair", initial=done):
        if not all(result.words):
            log.warning("%s: a text is empty, so there is no evidence either way", pair.place)
        if not all(map(is_english, pair.texts)):
            log.warning("%s: a text %s", pair.place, NOT_ENGLISH)
        yield pair, result
        done += 1
    if not done:
        raise StyleseamError(f"{path}: holds no usable pairs")


def write_jsonl(
    verifier: Verifier, source: Path, target: Path, *, prior: float, abstain: bool, resume: bool, faults: Faults
) -> None:
    """A line at a time, so that a killed run keeps what it has answered."""
    done = sum(1 for _ in whole_lines(target)) if resume else 0
    with atomic.streaming(target, append=resume) as file, jsonlines.Writer(file, flush=True, dumps=json.dumps) as out:
        for pair, result in answers(verifier, source, prior, faults, done):
            silent = not all(result.words) or (abstain and result.strength == "inconclusive")
            out.write({"id": pair.id, "value": 0.5 if silent else result.probability})


def as_csv(verifier: Verifier, source: Path, prior: float | None, faults: Faults) -> str:
    text = io.StringIO()
    rows = (
        (pair.id, int(result.same and all(result.words))) for pair, result in answers(verifier, source, prior, faults)
    )
    csv.writer(text, lineterminator="\n").writerows(itertools.chain([("ID", "LABEL")], rows))
    return text.getvalue()
