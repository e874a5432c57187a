"""Compares every two texts of a corpus."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import joblib
import numpy as np
from scipy.spatial.distance import squareform

from styleseam.comparison import sources, structure, trust, units
from styleseam.comparison.distances import WordDistances, standardised
from styleseam.comparison.features import (
    Features,
    Sizes,
    StopWords,
    check_choice,
    check_number,
    checked,
)
from styleseam.comparison.frequency_table import is_frequency_table
from styleseam.comparison.nodes import ComparedText
from styleseam.comparison.reading import Notes
from styleseam.comparison.result import Comparison
from styleseam.comparison.settings import DISTANCE, DISTANCES, LEAST_SAMPLE, WORDS
from styleseam.comparison.trust import Trial
from styleseam.comparison.units import Measured, Unit
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import STYLE, PathLike
from styleseam.style.model import read_encoder
from styleseam.threads import single_blas


def compare(
    source: sources.Source,
    *,
    distance: str = DISTANCE,
    features: str = "words",
    ngram: int | None = None,
    words: Sizes = WORDS,
    culling: float = 0,
    stop_words: StopWords = (),
    sample: int | None = None,
    model: PathLike | Model | None = None,
    threads: int | None = None,
) -> Comparison:
    """Measures the distance between every two texts of a corpus, and clusters and maps them.

    source: the path of a corpus or of a table of frequencies; a list of texts (`str`), files or
        corpora (`Path`) and (author, text) pairs; or a dict of each author's texts.
    distance: "cosine", "burrows", "eder" or "minmax", on the features; or "style", for English, by
        the encoder in the folder `model`.
    features: "words" or "characters".
    ngram: how many of those in a row make a feature. By default it is 1 word, or 4 characters.
    words: how many of the most frequent features to count. A range, such as "100-1000" or
        `range(100, 1001, 100)`, gives the mean of the distances, and a consensus tree.
    culling: the least percentage of the texts in which a feature must occur.
    stop_words: words that do not count, or the `Path` of a file of them.
    sample: cuts each text into samples of so many words, and compares those.

    A text that cannot be read is logged, and listed in the result's `left_out`.
    """
    check_choice("the distance", distance, DISTANCES)
    chosen = checked(features, ngram, WORDS if words is None else words, culling, stop_words)
    if sample is not None:
        check_number("sample", sample, LEAST_SAMPLE)
        sample = int(sample)
    if model is not None and distance != "style":
        raise StyleseamError("a model is for the distance style only; Delta needs none")
    if distance == "style" and len(chosen.sizes) > 1:
        raise StyleseamError("a range of words is for Delta; the distance style counts no words")
    if threads is not None:
        check_number("threads", threads, 1)

    notes = Notes()
    items = sources.items_of(source)
    with single_blas(threads):
        threads = threads or joblib.cpu_count()
        if len(items) == 1 and isinstance(items[0], os.PathLike) and is_frequency_table(items[0]):
            if sample or distance == "style" or (chosen.kind, chosen.ngram) != ("words", 1):
                raise StyleseamError(
                    f"{items[0]}: is a table of frequencies, and samples, n-grams and the distance "
                    "style need the texts themselves"
                )
            measured = units.of_table(Path(items[0]), chosen)
            chosen = chosen.of_a_table()
        else:
            encoder = None
            if distance == "style":
                opened = model if isinstance(model, Model) else Model.load(model)
                encoder = read_encoder(opened.part(STYLE))
            measured = units.of_texts(items, chosen, sample, encoder, threads, notes)
        return _comparison(measured, distance, chosen, sample, threads, notes)


def _comparison(
    measured: Measured,
    distance: str,
    asked: Features,
    sample: int | None,
    threads: int,
    notes: Notes,
) -> Comparison:
    features = asked.within(len(measured.frequent))
    delta = WordDistances(standardised(measured.frequencies, distance), distance, features.sizes)
    measure = measured.style or delta
    distances = measure()
    if not distances.any():
        raise StyleseamError(
            "these texts do not differ in anything that is measured, so there is nothing to compare"
        )

    square = squareform(distances)
    places, shares = structure.places(square)
    texts = tuple(_compared_texts(measured.units, square, places))
    copies = [text.name for text in texts if text.distance == 0]
    notes.warn_of(copies, "is at no distance from another text, as a copy would be")
    trials = list(_trials(measured.units, square))
    is_range = len(features.sizes) > 1
    return Comparison(
        distance=distance,
        agreement=float(np.mean([trial.is_right for trial in trials])) if trials else None,
        chance=float(np.mean([trial.chance for trial in trials])) if trials else None,
        texts=texts,
        distances=tuple(tuple(row.tolist()) for row in square),
        clusters=structure.clusters(distances, measure, threads),
        map_shares=shares,
        frequent_words=tuple(measured.frequent),
        frequencies=tuple(tuple(row.tolist()) for row in measured.frequencies),
        warnings=(*notes.warnings, *asked.shortfall(len(measured.frequent))),
        left_out=tuple(notes.left_out),
        features=features,
        sample=sample,
        trust=trust.measure(trials, (unit.author for unit in measured.units if unit.author)),
        consensus=structure.consensus(map(delta.at, features.sizes)) if is_range else (),
    )


def _compared_texts(
    compared: Sequence[Unit], square: np.ndarray, places: np.ndarray
) -> Iterator[ComparedText]:
    """Yields each unit with its place on the map, and its nearest neighbour in another text."""
    _, texts = np.unique([unit.text for unit in compared], return_inverse=True)
    if not texts.any():  # the samples of a single text have only each other
        texts = np.arange(len(compared))
    for number, unit in enumerate(compared):
        to_others = np.where(texts == texts[number], np.inf, square[number])
        yield ComparedText(
            name=unit.name,
            author=unit.author,
            words=unit.words,
            nearest=compared[int(to_others.argmin())].name,
            distance=float(to_others.min()),
            x=float(places[number, 0]),
            y=float(places[number, 1]),
            sha256=unit.sha256,
            passed_over=unit.passed_over,
        )


def _trials(compared: Sequence[Unit], square: np.ndarray) -> Iterator[Trial]:
    """Asks whether each unit's nearest known neighbour, outside its own work, has its author."""
    known = [number for number, unit in enumerate(compared) if unit.author]
    by_author = Counter(compared[number].author for number in known)
    if len(by_author) < 2:
        return
    keys = [f"{compared[number].author}\0{compared[number].work}" for number in known]
    _, works, work_sizes = np.unique(keys, return_inverse=True, return_counts=True)
    for number, work in zip(known, works, strict=True):
        unit = compared[number]
        own_elsewhere = by_author[unit.author] - work_sizes[work]
        if own_elsewhere:
            nearest = known[np.where(works == work, np.inf, square[number, known]).argmin()]
            yield Trial(
                author=str(unit.author),
                work=unit.work,
                is_right=compared[nearest].author == unit.author,
                chance=own_elsewhere / (len(known) - work_sizes[work]),
            )
