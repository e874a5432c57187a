"""Compares every two texts of a corpus."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import joblib
import numpy as np
from scipy.spatial.distance import squareform

from styleseam import own_words
from styleseam.batching import batches
from styleseam.comparison import sources, structure
from styleseam.comparison.distances import (
    StyleDistances,
    WordDistances,
    stretches,
    z_scores,
)
from styleseam.comparison.result import ComparedText, Comparison
from styleseam.comparison.settings import DISTANCE, DISTANCES, LEAST_TEXTS, MOST_WORDS, WORDS
from styleseam.comparison.words import WordCounts, is_unspaced, split
from styleseam.errors import StyleseamError
from styleseam.formats.document import PassedOver
from styleseam.formats.records import Report
from styleseam.model.loader import Model
from styleseam.model.weights import STYLE, PathLike
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import LANGUAGE
from styleseam.style.encoder import StyleEncoder
from styleseam.style.model import read_encoder
from styleseam.threads import single_blas

log = logging.getLogger(__name__)
SHORT = 500  # words
AT_ONCE = 2_000_000  # characters of text that are held
NAMED = 3  # of the texts that share a warning
FOREIGN = (
    "most of these texts do not look like English, and the style encoder is for English only; "
    "the distances cosine and burrows are for any language"
)
UNSPACED = (
    "seems to have no spaces between its words, which Delta needs; put it through a word segmenter"
)
TOO_SHORT = f"has under {SHORT} words, so chance has much to do with its place"


@dataclass(frozen=True)
class _Text:
    entry: sources.UnreadText
    sha256: str
    words: int
    cautions: list[str]
    passed_over: tuple[PassedOver, ...]


def compare(
    source: sources.Source,
    *,
    distance: str = DISTANCE,
    words: int = WORDS,
    culling: float = 0,
    model: PathLike | Model | None = None,
    threads: int | None = None,
) -> Comparison:
    """Measures the distance between every two texts of a corpus, and clusters and maps them.

    `source` is the path of a corpus, or a list of texts (`str`), files or corpora (`Path`) and
    (author, text) pairs.

    `distance` is "cosine" or "burrows", which are Deltas on the `words` most frequent words among
    those in `culling` percent of the texts or more; or "style", for English, by the encoder of the
    verifier in the folder `model`.

    A text that cannot be read is logged, and listed in the result's `left_out`.
    """
    _check(distance, words, culling, model, threads)
    with single_blas(threads):
        return _compare(source, distance, words, culling, model, threads)


def _compare(
    source: sources.Source,
    distance: str,
    words: int,
    culling: float,
    model: PathLike | Model | None,
    threads: int | None,
) -> Comparison:
    left_out: list[str] = []

    def report(error: StyleseamError) -> None:
        log.error("%s", error)
        left_out.append(str(error))

    entries = sources.find(source, report)
    threads = threads or joblib.cpu_count()
    encoder = None
    if distance == "style":
        opened = model if isinstance(model, Model) else Model.load(model)
        encoder = read_encoder(opened.part(STYLE))
    counts = WordCounts()
    readable = _read(entries, counts, report, style=bool(encoder))
    texts, embedded = _gather(readable, encoder, threads)
    if len(texts) < LEAST_TEXTS:
        raise StyleseamError(
            f"a comparison needs {LEAST_TEXTS} readable texts, and has {len(texts)}; "
            "`verify` is for two"
        )

    frequent, frequencies = counts.most_frequent(words, culling)
    measure: StyleDistances | WordDistances
    if distance == "style":
        measure = StyleDistances(
            sizes=np.array([sizes for sizes, _ in embedded]),
            totals=np.array([totals for _, totals in embedded]),
        )
    else:
        measure = WordDistances(z_scores(frequencies), cosine=distance == "cosine")
    distances = measure()
    if not distances.any():
        raise StyleseamError(
            "these texts do not differ in anything that is measured, so there is nothing to compare"
        )

    square = squareform(distances)
    places, shares = structure.places(square)
    to_others = square + np.diag(np.full(len(texts), np.inf))  # No text is its own neighbour.
    warnings = [*_grouped_cautions(texts), *_copies(texts, to_others)]
    if len(frequent) < words:
        remain = "are left after culling" if culling else "occur"
        warnings.append(f"only {len(frequent):,} words {remain}, not {words:,}")
    agreement, chance = _agreement([text.entry.author for text in texts], to_others)
    return Comparison(
        distance=distance,
        agreement=agreement,
        chance=chance,
        texts=tuple(_compared_texts(texts, to_others, places)),
        distances=tuple(tuple(row.tolist()) for row in square),
        clusters=structure.clusters(distances, measure, threads),
        map_shares=shares,
        frequent_words=tuple(frequent),
        frequencies=tuple(tuple(row.tolist()) for row in frequencies),
        warnings=tuple(warnings),
        left_out=tuple(left_out),
    )


def _gather(
    readable: Iterable[tuple[_Text, str]], encoder: StyleEncoder | None, threads: int
) -> tuple[list[_Text], list[tuple[np.ndarray, np.ndarray]]]:
    """Returns the texts and, with an encoder, each one's `stretches`. No prose is kept."""
    texts: list[_Text] = []
    embedded: list[tuple[np.ndarray, np.ndarray]] = []
    for batch in batches(readable, lambda pair: len(pair[1]), AT_ONCE):
        texts += [text for text, _ in batch]
        if encoder:
            jobs = (joblib.delayed(stretches)(encoder, prose) for _, prose in batch)
            embedded += joblib.Parallel(threads, backend="threading")(jobs)
    return texts, embedded


def _compared_texts(
    texts: Sequence[_Text], to_others: np.ndarray, places: np.ndarray
) -> Iterator[ComparedText]:
    """Yields each text with its nearest neighbour and its place on the map."""
    for text, row, (x, y) in zip(texts, to_others, places.tolist(), strict=True):
        yield ComparedText(
            name=text.entry.name,
            author=text.entry.author,
            words=text.words,
            nearest=texts[row.argmin()].entry.name,
            distance=float(row.min()),
            x=x,
            y=y,
            sha256=text.sha256,
            passed_over=text.passed_over,
        )


def _check(
    distance: str, words: int, culling: float, model: PathLike | Model | None, threads: int | None
) -> None:
    if distance not in DISTANCES:
        raise StyleseamError(
            f"the distance must be one of {', '.join(DISTANCES)}, and not {distance!r}"
        )
    if not isinstance(words, int | np.integer) or not 2 <= words <= MOST_WORDS:
        raise StyleseamError(
            f"words must be a whole number from 2 to {MOST_WORDS:,}, and not {words!r}"
        )
    if not 0 <= culling <= 100:
        raise StyleseamError(f"culling is a percentage, from 0 to 100, and not {culling!r}")
    if model is not None and distance != "style":
        raise StyleseamError("a model is for the distance style only; Delta needs none")
    if threads is not None and threads < 1:
        raise StyleseamError(f"threads must be 1 or more, and not {threads}")


def _read(
    entries: Iterable[sources.UnreadText], counts: WordCounts, report: Report, *, style: bool
) -> Iterator[tuple[_Text, str]]:
    """Yields each text with the words of it that count, once those have been added to `counts`."""
    read: list[tuple[sources.UnreadText, str]] = []
    texts: list[OwnWords] = []
    for entry in entries:
        try:
            document, digest = entry.read()
        except StyleseamError as error:
            report(error)
        else:
            read.append((entry, digest))
            texts.append(own_words.choose(document, english_only=style))
    if 2 * sum(map(_is_foreign, texts)) > len(texts):
        raise StyleseamError(FOREIGN)
    texts = own_words.among(texts, range(len(texts)), least_writers=2)
    texts = _without_copies(texts, [entry.author for entry, _ in read])
    texts.reverse()
    for entry, digest in read:
        text = texts.pop()  # so that what has been counted can be freed
        words = split(text.prose)
        if not words:
            report(StyleseamError(f"{text.name}: {text.why_empty}"))
            continue
        counts.add(words)
        cautions = text.warnings()
        if not style and is_unspaced(words):
            cautions.append(UNSPACED)
        elif len(words) < SHORT:
            cautions.append(TOO_SHORT)
        yield _Text(entry, digest, len(words), cautions, text.passed_over), text.prose


def _without_copies(texts: list[OwnWords], authors: Sequence[str | None]) -> list[OwnWords]:
    """Sets aside each text with an author that is a copy of one whose author is sought."""
    known = [text for text, author in zip(texts, authors, strict=True) if author]
    questioned = [text for text, author in zip(texts, authors, strict=True) if not author]
    if not known or not questioned:
        return texts
    kept = iter(own_words.without_copies(known, questioned))
    return [next(kept) if author else text for text, author in zip(texts, authors, strict=True)]


def _is_foreign(text: OwnWords) -> bool:
    """Says whether a text has no words that count, and has some in another language."""
    foreign = sum(span.end - span.start for span in text.set_aside if span.reason == LANGUAGE)
    return foreign > 0 and not text.counted.any()


def _grouped_cautions(texts: Sequence[_Text]) -> Iterator[str]:
    """Yields each caution once, with the names of the texts that it is about."""
    for caution in dict.fromkeys(caution for text in texts for caution in text.cautions):
        names = [text.entry.name for text in texts if caution in text.cautions]
        subject = "each " if len(names) > 1 else ""
        yield f"{_some(names)}: {subject}{caution}"


def _copies(texts: Sequence[_Text], to_others: np.ndarray) -> Iterator[str]:
    """Yields a warning if any texts seem to be copies."""
    names = [text.entry.name for text, row in zip(texts, to_others, strict=True) if row.min() == 0]
    if names:
        yield f"{_some(names)}: each is at no distance from another text, as a copy would be"


def _some(names: Sequence[str]) -> str:
    """Lists the first few names, and counts the rest."""
    listed = ", ".join(names[:NAMED])
    if len(names) > NAMED:
        return f"{listed} and {len(names) - NAMED:,} more"
    return listed


def _agreement(
    authors: Sequence[str | None], to_others: np.ndarray
) -> tuple[float | None, float | None]:
    """Returns how often a text's nearest neighbour has its author, and how often chance would.

    Only texts with an author are neighbours, and only those whose author has another are asked.
    """
    known = [number for number, author in enumerate(authors) if author]
    texts_by = Counter(authors[number] for number in known)
    asked = [number for number in known if texts_by[authors[number]] > 1]
    if len(texts_by) < 2 or not asked:
        return None, None
    agrees = []
    chances = []
    for number in asked:
        author = authors[number]
        nearest = known[to_others[number, known].argmin()]
        agrees.append(authors[nearest] == author)
        chances.append((texts_by[author] - 1) / (len(known) - 1))
    return float(np.mean(agrees)), float(np.mean(chances))
