"""The public face of comparison."""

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
    entry: sources.Entry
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
    """Measure the distance between every two texts of a corpus, and cluster and map them.

    `source` is the path of a corpus, or a list of texts (`str`), files or corpora (`Path`) and (author, text) pairs.
    `distance` is "cosine" or "burrows", which are Deltas on the `words` most frequent words among those in `culling`
    percent of the texts or more; or "style", for English, by the encoder of the verifier in the folder `model`.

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

    entries, counts, threads = (
        sources.find(source, report),
        WordCounts(),
        threads or joblib.cpu_count(),
    )
    encoder = None
    if distance == "style":
        opened = model if isinstance(model, Model) else Model.load(model)
        encoder = read_encoder(opened.part(STYLE))
    texts: list[_Text] = []
    embedded: list[tuple[np.ndarray, np.ndarray]] = []
    for batch in batches(
        _read(entries, counts, report, style=bool(encoder)), lambda pair: len(pair[1]), AT_ONCE
    ):
        texts += [text for text, _ in batch]
        if encoder:
            jobs = (joblib.delayed(stretches)(encoder, prose) for _, prose in batch)
            embedded += joblib.Parallel(threads, backend="threading")(jobs)
    if len(texts) < LEAST_TEXTS:
        raise StyleseamError(
            f"a comparison needs {LEAST_TEXTS} readable texts, and has {len(texts)}; `verify` is for two"
        )
    frequent, frequencies = counts.most_frequent(words, culling)
    measure = (
        StyleDistances(*map(np.array, zip(*embedded, strict=True)))
        if distance == "style"
        else WordDistances(z_scores(frequencies), distance == "cosine")
    )
    if not (distances := measure()).any():
        raise StyleseamError(
            "these texts do not differ in anything that is measured, so there is nothing to compare"
        )
    square = squareform(distances)
    places, shares = structure.places(square)
    others = square + np.diag(np.full(len(texts), np.inf))
    warnings = [*_grouped(texts), *_copies(texts, others)]
    if len(frequent) < words:
        warnings.append(
            f"only {len(frequent):,} words {'are left after culling' if culling else 'occur'}, not {words:,}"
        )
    return Comparison(
        distance,
        *_agreement([text.entry.author for text in texts], others),
        texts=tuple(
            ComparedText(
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
            for text, row, (x, y) in zip(texts, others, places.tolist(), strict=True)
        ),
        distances=tuple(tuple(row.tolist()) for row in square),
        clusters=structure.clusters(distances, measure, threads),
        map_shares=shares,
        frequent_words=tuple(frequent),
        frequencies=tuple(tuple(row.tolist()) for row in frequencies),
        warnings=tuple(warnings),
        left_out=tuple(left_out),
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
    entries: Iterable[sources.Entry], counts: WordCounts, report: Report, *, style: bool
) -> Iterator[tuple[_Text, str]]:
    """Yields each text with the words of it that count, once those have been added to `counts`."""
    read: list[tuple[sources.Entry, str]] = []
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
    texts = own_words.among(texts, range(len(texts)), least_writers=2)[::-1]
    for entry, digest in read:
        text = texts.pop()  # so that what has been counted can be freed
        if not (words := split(text.prose)):
            report(StyleseamError(f"{text.name}: {text.why_empty}"))
            continue
        counts.add(words)
        cautions = text.warnings()
        if not style and is_unspaced(words):
            cautions.append(UNSPACED)
        elif len(words) < SHORT:
            cautions.append(TOO_SHORT)
        yield _Text(entry, digest, len(words), cautions, text.passed_over), text.prose


def _is_foreign(text: OwnWords) -> bool:
    foreign = sum(each.end - each.start for each in text.set_aside if each.reason == LANGUAGE)
    return foreign > 0 and not text.counted.any()


def _grouped(texts: Sequence[_Text]) -> Iterator[str]:
    for caution in dict.fromkeys(caution for text in texts for caution in text.cautions):
        names = [text.entry.name for text in texts if caution in text.cautions]
        yield f"{_some(names)}: {'each ' * (len(names) > 1)}{caution}"


def _copies(texts: Sequence[_Text], others: np.ndarray) -> Iterator[str]:
    if names := [
        text.entry.name for text, row in zip(texts, others, strict=True) if row.min() == 0
    ]:
        yield f"{_some(names)}: each is at no distance from another text, as a copy would be"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:NAMED]) + f" and {len(names) - NAMED:,} more" * (len(names) > NAMED)


def _agreement(
    authors: Sequence[str | None], others: np.ndarray
) -> tuple[float | None, float | None]:
    known = [number for number, author in enumerate(authors) if author]
    sizes = Counter(authors[number] for number in known)
    asked = [number for number in known if sizes[authors[number]] > 1]
    if len(sizes) < 2 or not asked:
        return None, None
    right = [authors[known[others[number, known].argmin()]] == authors[number] for number in asked]
    return float(np.mean(right)), float(
        np.mean([(sizes[authors[number]] - 1) / (len(known) - 1) for number in asked])
    )
