"""Whether findings mislead as seldom as they say, on writers whom no model has seen."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import Cases, unseen_writers
from benchmarks.lineups import TEXTS, draw
from styleseam import AuthorIndex, ChangeDetector, Finding, Verifier
from styleseam.console import progress
from styleseam.finding import NO, SECOND_WRITER, YES
from train.card import table
from train.corpus.writers import by_genre, prolific

STATED = (0.05, 0.01)
LINEUPS = 3  # in each genre
Outcome = tuple[Finding, bool]  # a finding, and whether the true answer is yes


def misleading(bench: Bench) -> str:
    """Tabulates the wrong answers, and how many of them claimed a low rate of misleading.

    If the stated rates are true, those that claim at most 5% befall at most 5% of the cases.
    """
    questions = [
        (_second_writer(bench), "A passage is found (`--fast`)", "All in one hand (`--fast`)"),
        (_known_writer(bench), "The known writer wrote it", "The known writer did not"),
        (_candidate(bench), "An outsider's text is given a name", "An author's is given to none"),
    ]
    rows = []
    for stream, false_yes, false_no in questions:
        outcomes = list(stream)
        rows.append([false_yes, *_cells([each for each, is_yes in outcomes if not is_yes], YES)])
        rows.append([false_no, *_cells([each for each, is_yes in outcomes if is_yes], NO)])
    stated = [f"… with a stated rate of {rate:.0%} or less" for rate in STATED]
    return table(["Wrong answer", "Cases that could get it", "Got it", *stated], rows)


def _cells(findings: Sequence[Finding], wrong_answer: str) -> list[object]:
    rates = np.array([each.misleading_rate for each in findings if each.answer == wrong_answer])
    counts = [len(rates), *((rates <= rate).sum() for rate in STATED)]
    return [len(findings), *(f"{count / len(findings):.1%}" for count in counts)]


def _second_writer(bench: Bench) -> Iterator[Outcome]:
    records = Cases.read(bench, "documents").records
    detector = ChangeDetector.load(threads=bench.space.threads)
    results = detector.analyze_many((record["text"] for record in records), fast=True)
    for result, record in zip(progress(results, total=len(records)), records, strict=True):
        (finding,) = (each for each in result.findings if each.question == SECOND_WRITER)
        yield finding, record["kind"] == "guest"


def _known_writer(bench: Bench) -> Iterator[Outcome]:
    records = Cases.read(bench, "checks").records
    verifier = Verifier.load(device=bench.space.device.type, threads=bench.space.threads)
    results = verifier.verify_many(record["pair"] for record in records)
    for result, record in zip(progress(results, total=len(records)), records, strict=True):
        yield result.findings[0], record["same"]


def _candidate(bench: Bench) -> Iterator[Outcome]:
    for genre, writers in by_genre(prolific(unseen_writers(bench))).items():
        for number in range(LINEUPS if len(writers) > len(TEXTS) else 0):
            drawn = list(draw(writers, random.Random(f"{genre} {number}")))
            index = AuthorIndex(bench.space.output / f"{genre}-{number}")
            index.add((author, text) for author, known, _ in drawn for text in known)
            asked = [(text, bool(known)) for _, known, texts in drawn for text in texts]
            results = index.attribute_many((text for text, _ in asked), top=1)
            for result, (_, is_enrolled) in zip(results, asked, strict=True):
                yield result.findings[0], is_enrolled
