"""Zeta: the features that one set of texts prefers and another avoids."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from styleseam.comparison import folds, questioned, reading, sources, trust
from styleseam.comparison.counting import Extractor
from styleseam.comparison.features import (
    Features,
    Sizes,
    StopWords,
    check_choice,
    check_number,
    checked,
)
from styleseam.comparison.folds import NO_FOLD, Sample
from styleseam.comparison.illustrated import WIDE, Illustrated
from styleseam.comparison.lineup import count_words
from styleseam.comparison.nodes import Marker, PlacedSample, PlacedText, SourceText
from styleseam.comparison.reading import CountedText, Notes, ReadText
from styleseam.comparison.settings import LEAST_SAMPLE, MARKERS, MOST_WORDS, ZETA, ZETAS
from styleseam.comparison.trust import Trial, Trust
from styleseam.comparison.zeta import Presence, craig, eder
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Texts

SAMPLES = (2_000, 1_000, 500, 200, 100, 50)  # words, from which the default is chosen
ENOUGH_SAMPLES = 10  # of each set, for the default length
LEAST_SAMPLES = 2  # of each set
MOST_SAMPLES = 20_000
LEAST_GAP = 0.25  # between the sets, as a share of the gap that their own markers give


@dataclass(frozen=True)
class Contrast(Illustrated, rows="markers"):
    """The `markers` that tell the sets `first` and `second` apart, ranked by `zeta`.

    The first set's markers come first, strongest first. `samples` places each sample of `sample`
    words by the markers that it has, and `questioned` places each questioned text. `trust` says how
    often a sample fell on its own set's side, with its work left out of the choice of markers. It
    is None if each set is one work. `known` are the sets' texts, each with its set as its author.
    """

    first: str
    second: str
    zeta: str
    features: Features
    sample: int
    trust: Trust | None
    markers: tuple[Marker, ...] = field(repr=False)
    samples: tuple[PlacedSample, ...] = field(repr=False)
    questioned: tuple[PlacedText, ...]
    known: tuple[SourceText, ...] = field(repr=False)
    warnings: tuple[str, ...]
    left_out: tuple[str, ...]

    @property
    def method(self) -> str:
        """Names the method and its settings."""
        return f"{ZETAS[self.zeta]} on {self.features}, in samples of {self.sample:,} words"

    def preferred_by(self, name: str) -> list[Marker]:
        """Returns the markers of one set, strongest first."""
        return [marker for marker in self.markers if marker.prefers == name]

    def figures(self, width: int = WIDE) -> dict[str, str]:
        """Draws the strongest "markers", and the "samples" as those place them."""
        from styleseam.comparison.figures import zeta_plots

        names = (self.first, self.second)
        caption = f"{self.method}. {trust.caption(self.trust)}"
        return {
            "markers": zeta_plots.markers(self.markers, names, self.zeta, caption, width),
            "samples": zeta_plots.samples(self.samples, self.questioned, names, caption, width),
        }


def contrast(
    first: sources.Source,
    second: sources.Source,
    text: Texts = (),
    *,
    names: tuple[str, str] | None = None,
    zeta: str = ZETA,
    markers: int = MARKERS,
    sample: int | None = None,
    features: str = "words",
    ngram: int | None = None,
    words: Sizes | None = None,
    culling: float = 0,
    stop_words: StopWords = (),
) -> Contrast:
    """Finds the words that each of two sets of texts prefers, in any language.

    first, second: each a file, a folder, or any other source that `compare` takes.
    text: one or several questioned texts, each a `str` or a file's `Path`, to place between them.
    names: what to call the sets. By default they go by their files or folders, or are A and B.
    zeta: "craig" or "eder", by which the markers are ranked.
    markers: the most markers that are kept for each set.
    sample: its length in words. By default it is 2,000, or less if the texts are short.
    words: looks only at so many of the most frequent features. By default it looks at all.

    The other options are those of `compare`.
    """
    check_choice("zeta", zeta, ZETAS)
    check_number("markers", markers, 1, MOST_WORDS)
    if sample is not None:
        check_number("sample", sample, LEAST_SAMPLE)
    extractor = Extractor(checked(features, ngram, words, culling, stop_words))
    if len(extractor.features.sizes) > 1:
        raise StyleseamError("a contrast takes one number of words, and not a range")
    items = [sources.items_of(first), sources.items_of(second)]
    set_names = _set_names(items, names)
    asked = _read_questioned(text)

    notes = Notes()
    entries = [
        entry
        for name, own in zip(set_names, items, strict=True)
        for entry in sources.find_set(own, name, notes.report)
    ]
    known = questioned.read_known(entries, asked, extractor.vocabulary, notes)
    sets = [[each for each in known if each.author == name] for name in set_names]
    counted = [
        reading.as_counted(each, extractor.vocabulary.of_text(each.own.prose)) for each in asked
    ]
    notes.add_cautions([*counted, *known])
    size = int(sample or _default_sample(sets, counted))
    _require_enough(set_names, sets, counted, size)

    cut = [folds.cut(own, folds.deal(own, size), size) for own in sets]
    samples = [*cut[0], *cut[1]]
    sides = np.repeat([0, 1], list(map(len, cut)))
    questioned_runs = [folds.consecutive([each.words], size) for each in counted]
    runs = [each.words for each in samples] + [run for own in questioned_runs for run in own]
    presence = Presence(extractor.count(runs), sides, extractor.features, zeta, markers)

    everything = np.arange(len(samples))
    chosen = presence.markers(everything)
    if not all(map(len, chosen)):
        raise StyleseamError(_why_no_markers(set_names[len(chosen[0]) > 0], zeta))
    fitted = presence.places(chosen)
    places = _held_out_places(presence, samples, fitted)
    positions = _positions(places, fitted, sides)
    trials = [
        Trial(set_names[side], each.work, bool((position > 0.5) == side), 0.5)
        for each, side, position in zip(samples, sides, positions, strict=False)
        if each.fold != NO_FOLD
    ]
    placed = list(_placed_samples(samples, [set_names[side] for side in sides], places, known))
    placed_texts = []
    for each, own_runs in zip(counted, questioned_runs, strict=True):
        rows = slice(len(placed), len(placed) + len(own_runs))
        placed += [PlacedSample(each.name, None, x, y, True) for x, y in places[rows].tolist()]
        placed_texts.append(_placed_text(each, places[rows], positions[rows], set_names))

    columns = np.concatenate(chosen)
    spelt = extractor.names(presence.counts.codes[columns], runs)
    owners = np.repeat(set_names, list(map(len, chosen))).tolist()
    return Contrast(
        first=set_names[0],
        second=set_names[1],
        zeta=zeta,
        features=extractor.features,
        sample=size,
        trust=trust.measure(trials, set_names),
        markers=tuple(_markers(spelt, owners, presence.shares(everything)[:, columns])),
        samples=tuple(placed),
        questioned=tuple(placed_texts),
        known=tuple(each.source() for each in known),
        warnings=tuple(notes.warnings),
        left_out=tuple(notes.left_out),
    )


def _set_names(items: Sequence[list[object]], given: tuple[str, str] | None) -> list[str]:
    if given is not None:
        if isinstance(given, str) or len(given) != 2 or len(set(map(str, given))) != 2:
            raise StyleseamError(f"names must be two different names, and not {given!r}")
        return list(map(str, given))
    paths = [
        Path(own[0]).resolve() for own in items if len(own) == 1 and isinstance(own[0], os.PathLike)
    ]
    if len(paths) == 2 and paths[0] == paths[1]:
        raise StyleseamError(f"{items[0][0]}: is both sets; a contrast needs two different ones")
    names = [path.name if path.is_dir() else path.stem for path in paths]
    return names if len(set(names)) == 2 else ["A", "B"]


def _read_questioned(texts: Texts) -> list[ReadText]:
    """Reads the questioned texts, each under a different name. A folder stands for its files."""
    read: dict[str, ReadText] = {}
    for number, item in enumerate(sources.several(texts), 1):
        for each in questioned.read_all(item, f"text {number}"):
            name = sources.unused_name(each.name, read)
            read[name] = replace(each, name=name)
    return list(read.values())


def _default_sample(sets: Sequence[Sequence[CountedText]], asked: Sequence[CountedText]) -> int:
    """Returns the longest usual sample of which each set has enough, and each text has one."""
    limits = [count_words(own) // ENOUGH_SAMPLES for own in sets]
    limits += [len(each.words) for each in asked]
    return next((size for size in SAMPLES if size <= min(limits)), SAMPLES[-1])


def _require_enough(
    names: Sequence[str],
    sets: Sequence[Sequence[CountedText]],
    asked: Sequence[CountedText],
    size: int,
) -> None:
    for name, own in zip(names, sets, strict=True):
        if not own:
            raise StyleseamError(
                f"the set {name} has no text left, once unreadable files, repeats and copies of "
                "the questioned text are left out"
            )
        if len(folds.cut(own, folds.deal(own, size), size)) < LEAST_SAMPLES:
            raise StyleseamError(
                f"the set {name} has too little text: {count_words(own):,} words, for "
                f"{LEAST_SAMPLES} samples of {size:,}; add more, or choose a shorter sample"
            )
    for each in asked:
        if len(each.words) < size:
            raise StyleseamError(
                f"{each.name}: has {len(each.words):,} words that count, too few for a sample of "
                f"{size:,}; choose a shorter sample"
            )
    if (sum(map(count_words, sets)) + count_words(asked)) // size > MOST_SAMPLES:
        raise StyleseamError(
            f"samples of {size:,} words would be more than the limit of {MOST_SAMPLES:,}; "
            "take longer samples"
        )


def _why_no_markers(name: str, zeta: str) -> str:
    cause = f"no feature is in more of the samples of {name} than of the other set's"
    if zeta == "eder":
        return f"{cause}, and in both sets, as Eder's Zeta needs; try Craig's, or a shorter sample"
    return f"{cause}, so there is nothing to contrast; try a shorter sample"


def _held_out_places(
    presence: Presence, samples: Sequence[Sample], fitted: np.ndarray
) -> np.ndarray:
    """Places each fold's samples again, by markers that were chosen without them.

    Markers fit the samples that they came from better than any new text, so the sets would
    otherwise lie too far apart, and every questioned text would seem to fall between them.
    """
    places = fitted.copy()
    sample_folds = np.array([each.fold for each in samples])
    for fold in sorted(set(sample_folds.tolist()) - {NO_FOLD}):
        held_out = np.flatnonzero(sample_folds == fold)
        markers = presence.markers(np.flatnonzero(sample_folds != fold))
        places[held_out] = presence.places(markers)[held_out]
    return places


def _positions(places: np.ndarray, fitted: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Scales the difference between each place's two shares, to 0 and 1 at the sets' centres.

    Held-out sets may lie close or even change places, so the scale has a floor.
    """

    def centres(table: np.ndarray) -> list[float]:
        leanings = table[: len(sides), 0] - table[: len(sides), 1]
        return [leanings[sides == side].mean() for side in (0, 1)]

    first, second = centres(places)
    fitted_first, fitted_second = centres(fitted)
    gap = max(first - second, LEAST_GAP * (fitted_first - fitted_second))
    return 0.5 + ((first + second) / 2 - (places[:, 0] - places[:, 1])) / gap


def _placed_samples(
    samples: Sequence[Sample],
    groups: Sequence[str],
    places: np.ndarray,
    known: Sequence[CountedText],
) -> Iterator[PlacedSample]:
    """Names each known sample after the first text of its work."""
    names = {(text.author, text.work): text.name for text in reversed(known)}
    for sample, group, (x, y) in zip(samples, groups, places.tolist(), strict=False):
        name = names.get((group, sample.work), f"{group}/short texts")
        yield PlacedSample(name, group, x, y, held_out=sample.fold != NO_FOLD)


def _placed_text(
    text: CountedText, places: np.ndarray, positions: np.ndarray, names: Sequence[str]
) -> PlacedText:
    side = int(positions.mean() > 0.5)
    return PlacedText(
        name=text.name,
        nearer=names[side],
        position=float(positions.mean()),
        agreement=float(np.mean((positions > 0.5) == side)),
        samples=len(places),
        first=float(places[:, 0].mean()),
        second=float(places[:, 1].mean()),
        sha256=text.sha256,
    )


def _markers(spelt: Sequence[str], owners: Sequence[str], shares: np.ndarray) -> Iterator[Marker]:
    for feature, owner, (first, second) in zip(spelt, owners, shares.T.tolist(), strict=True):
        yield Marker(feature, owner, first, second, craig(first, second), eder(first, second))
