"""Measures the units that `compare` sets side by side: texts, samples, or the rows of a table."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import joblib
import numpy as np

from styleseam import own_words
from styleseam.batching import batches
from styleseam.comparison import counting, folds, frequency_table, reading, sources, words
from styleseam.comparison.distances import StyleDistances, stretches
from styleseam.comparison.features import Features
from styleseam.comparison.reading import CountedText, Notes, ReadText
from styleseam.comparison.settings import LEAST_TEXTS, MOST_TEXTS
from styleseam.errors import StyleseamError
from styleseam.formats import credits
from styleseam.formats.document import PassedOver
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import LANGUAGE
from styleseam.style.encoder import StyleEncoder

SHORT = 500  # words
AT_ONCE = 2_000_000  # characters of text that are held for the encoder
FOREIGN = (
    "most of these texts do not look like English, and the style encoder is for English only; "
    "the other distances are for any language"
)
TOO_SHORT = f"has under {SHORT} words, so chance has much to do with its place"


@dataclass(frozen=True)
class Unit:
    """A text or a sample of one. `text` is the name of the whole text."""

    name: str
    author: str | None
    text: str
    work: str
    words: int | None
    sha256: str
    passed_over: tuple[PassedOver, ...] = ()


@dataclass(frozen=True)
class Measured:
    """The units, their `frequencies` of the most `frequent` features, and perhaps their style."""

    units: list[Unit]
    frequent: list[str]
    frequencies: np.ndarray
    style: StyleDistances | None = None


def of_table(path: Path, features: Features) -> Measured:
    """Takes the units from a table of frequencies."""
    table = frequency_table.read(path)
    _require_enough(len(table.names))
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    works = credits.whole_works(table.names, table.authors)
    units: dict[str, Unit] = {}
    for name, author, work in zip(table.names, table.authors, works, strict=True):
        text, is_sample, _ = name.partition(" #")
        name = sources.unused_name(name, units)
        text = text if is_sample else name
        units[name] = Unit(name, author, text, text if is_sample else work, None, digest)
    return Measured(list(units.values()), *table.most_frequent(features))


def of_texts(
    source: sources.Source,
    features: Features,
    sample: int | None,
    encoder: StyleEncoder | None,
    threads: int,
    notes: Notes,
) -> Measured:
    """Reads and counts the texts of a source. With an encoder, it embeds them too."""
    extractor = counting.Extractor(features)
    read = _read(source, notes, english_only=bool(encoder))
    texts: list[CountedText] = []
    embedded: list[tuple[np.ndarray, np.ndarray]] = []
    counted = reading.count_texts(read, extractor.vocabulary, notes)
    count = 0
    for batch in batches(counted, lambda pair: len(pair[1]), AT_ONCE):
        texts += [text for text, _ in batch]
        count += sum(len(_runs(text, sample)) for text, _ in batch)
        if count > MOST_TEXTS:
            raise StyleseamError(
                f"samples of {sample:,} words would be more than the limit of {MOST_TEXTS:,}; "
                "take longer samples, or compare fewer texts"
            )
        if encoder:
            parts = (part for _, prose in batch for part in _prose_samples(prose, sample))
            jobs = (joblib.delayed(stretches)(encoder, part) for part in parts)
            embedded += joblib.Parallel(threads, backend="threading")(jobs)

    if sample:
        for text in texts:
            if len(text.words) < sample:
                cause = f"has {len(text.words):,} words, too few for a sample of {sample:,}"
                notes.report(StyleseamError(f"{text.name}: {cause}"))
    else:
        texts = list(map(_with_caution_if_short, texts))
    notes.add_cautions(texts)
    _require_enough(count, "samples" if sample else "readable texts")
    runs = [run for text in texts for run in _runs(text, sample)]
    units = [unit for text in texts for unit in _units(text, sample)]
    style = None
    if encoder:
        style = StyleDistances(
            sizes=np.array([sizes for sizes, _ in embedded]),
            totals=np.array([totals for _, totals in embedded]),
        )
    return Measured(units, *counting.most_frequent(extractor, runs), style)


def _require_enough(count: int, noun: str = "readable texts") -> None:
    if count < LEAST_TEXTS:
        raise StyleseamError(
            f"a comparison needs {LEAST_TEXTS} {noun}, and has {count}; `verify` is for two"
        )


def _read(source: sources.Source, notes: Notes, *, english_only: bool) -> list[ReadText]:
    texts = reading.read_texts(sources.find(source, notes.report), notes, english_only=english_only)
    if 2 * sum(_is_foreign(text.own) for text in texts) > len(texts):
        raise StyleseamError(FOREIGN)
    return _without_copies(reading.without_shared(texts))


def _without_copies(texts: Sequence[ReadText]) -> list[ReadText]:
    """Sets aside each text with an author that is a copy of one whose author is sought."""
    known = [text.own for text in texts if text.author]
    questioned = [text.own for text in texts if not text.author]
    if not known or not questioned:
        return list(texts)
    kept = iter(own_words.without_copies(known, questioned))
    return [replace(text, own=next(kept)) if text.author else text for text in texts]


def _is_foreign(text: OwnWords) -> bool:
    """Says whether a text has no words that count, and has some in another language."""
    has_foreign = any(span.reason == LANGUAGE for span in text.set_aside)
    return has_foreign and not text.counted.any()


def _with_caution_if_short(text: CountedText) -> CountedText:
    if len(text.words) >= SHORT:
        return text
    return replace(text, cautions=(*text.cautions, TOO_SHORT))


def _runs(text: CountedText, sample: int | None) -> list[np.ndarray]:
    return folds.consecutive([text.words], sample) if sample else [text.words]


def _prose_samples(prose: str, sample: int | None) -> Iterable[str]:
    """Cuts a text's prose where `_runs` cuts its words."""
    if not sample:
        return [prose]
    starts = [*words.locate(prose, [(0, len(prose))])[:, 0].tolist(), len(prose)]
    firsts = range(0, len(starts) - sample, sample)
    return (prose[starts[first] : starts[first + sample]] for first in firsts)


def _units(text: CountedText, sample: int | None) -> Iterator[Unit]:
    for number, run in enumerate(_runs(text, sample), 1):
        yield Unit(
            name=f"{text.name} #{number}" if sample else text.name,
            author=text.author,
            text=text.name,
            work=text.work,
            words=len(run),
            sha256=text.sha256,
            passed_over=text.passed_over if number == 1 else (),
        )
