"""Rolling Delta: the nearest candidate in each window of a text."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from styleseam.batching import batches
from styleseam.comparison import questioned, reading, sources, trust
from styleseam.comparison.counting import Extractor
from styleseam.comparison.features import (
    Features,
    Sizes,
    StopWords,
    check_choice,
    check_number,
    for_candidates,
)
from styleseam.comparison.illustrated import WIDE, Illustrated
from styleseam.comparison.lineup import Lineup, for_second_opinion, require_enough
from styleseam.comparison.nodes import RollingWindow, SourceText, Stretch
from styleseam.comparison.reading import Notes
from styleseam.comparison.settings import (
    DELTAS,
    DISTANCE,
    LEAST_SAMPLE,
    MOST_WINDOWS,
    STEPS_IN_A_WINDOW,
    WINDOW,
)
from styleseam.comparison.trust import Trial, Trust
from styleseam.comparison.words import locate
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text
from styleseam.formats.document import PassedOver
from styleseam.stylometry.tokens import lookup
from styleseam.threads import single_blas

CLEAR_ACCURACY = 0.95  # of the held-out windows whose margin is clear
LEAST_CLEAR = 8  # held-out windows on which that must rest
NARROWEST = 0.1  # the share of held-out windows whose margins are never clear
WINDOWS_AT_ONCE = 200
OPENING_WORDS = 6


@dataclass(frozen=True)
class Rolling(Illustrated, rows="windows"):
    """The nearest candidate along a text, in `windows` of `window` words that are `step` apart.

    `shares` has the share of the windows that is nearest to each candidate, largest first.
    `stretches` join the neighbouring windows that agree. `trust` says how often windows of the
    candidates' own works went to the right one, and is None if none has a work to spare. Of those
    with a margin of `clear_margin` or more, 95% did. It is None if no margin was so reliable.

    Character n-grams are checked against the 300 most frequent words. `words_agree` is the share of
    the windows in which those find the same candidate, and no other window is clear.

    Offsets count characters in `text`. `questioned` and `known` are the texts that were used.
    """

    distance: str
    features: Features
    window: int
    step: int
    shares: dict[str, float]
    trust: Trust | None
    clear_margin: float | None
    words_agree: float | None
    windows: tuple[RollingWindow, ...] = field(repr=False)
    stretches: tuple[Stretch, ...] = field(repr=False)
    questioned: SourceText = field(repr=False)
    known: tuple[SourceText, ...] = field(repr=False)
    warnings: tuple[str, ...]
    left_out: tuple[str, ...]
    passed_over: tuple[PassedOver, ...] = field(repr=False)
    text: str = field(repr=False)

    @property
    def method(self) -> str:
        """Names the method and its settings."""
        return (
            f"Windows of {self.window:,} words, {self.step:,} apart, "
            f"by {DELTAS[self.distance]} on {self.features}"
        )

    def figures(self, width: int = WIDE) -> dict[str, str]:
        """Draws the "rolling" plot."""
        from styleseam.comparison.figures import rolling_plot

        caption = f"{self.questioned.name}. {self.method}. {trust.caption(self.trust)}"
        drawn = rolling_plot.draw(
            self.windows, self.window, list(self.shares), self.clear_margin, caption, width
        )
        return {"rolling": drawn}


def rolling(
    text: Text,
    candidates: sources.Source,
    *,
    window: int | None = None,
    step: int | None = None,
    distance: str = DISTANCE,
    features: str | None = None,
    ngram: int | None = None,
    words: Sizes | None = None,
    culling: float = 0,
    stop_words: StopWords = (),
    threads: int | None = None,
) -> Rolling:
    """Finds the nearest of the candidates in each window of a text, in any language.

    text: a `str`, or a file's `Path`.
    candidates: texts with authors, in any form that `compare` takes.
    window: its length in words. By default it is 2,000, or half of a shorter text.
    step: the words from one window to the next. By default it is a tenth of the window.

    The other options are those of `compare`. Unless `features` or `words` is given, the features
    are the 1,000 to 5,000 most frequent character 4-grams.
    """
    check_choice("the distance", distance, DELTAS)
    extractor = Extractor(for_candidates(features, ngram, words, culling, stop_words))
    if threads is not None:
        check_number("threads", threads, 1)
    asked = questioned.read(text)
    spans = locate(asked.own.blanked, asked.own.document.blocks)
    window, step = _window_and_step(asked.own.name, len(spans), window, step)

    notes = Notes()
    entries = sources.find_candidates(candidates, notes.report, may_be_one=False)
    entries = questioned.with_authors(entries, notes)
    names = {str(entry.author) for entry in entries}
    questioned.require_rivals(names)
    known = questioned.read_known(entries, [asked], extractor.vocabulary, notes)
    require_enough(known, questioned.remaining(names, known, notes), window, "window")
    written = [asked.own.blanked[start:end] for start, end in spans.tolist()]
    counted = reading.as_counted(asked, extractor.vocabulary.of_words(written))
    notes.add_cautions([counted, *known])

    with single_blas(threads):
        lineup = Lineup(known, extractor, distance, window)
        trials, margins = _cross_validate(lineup)
        # The last window ends with the text, though it may then be less than a step further on.
        firsts = np.append(np.arange(0, len(spans) - window, step), len(spans) - window)
        distances = _window_distances(lineup, extractor, counted.words, firsts, window)
        agrees = np.ones(len(firsts), dtype=bool)
        if of_words := for_second_opinion(extractor):
            second = Lineup(known, of_words, distance, window)
            by_words = _window_distances(second, of_words, counted.words, firsts, window)
            agrees = by_words.argmin(1) == distances.argmin(1)

    clear_margin = _clear_margin(trials, margins)
    needed_margins = np.where(agrees, clear_margin or np.inf, np.inf).tolist()
    windows = tuple(
        _window(row, lineup.authors, first, spans[first : first + window], needed)
        for first, row, needed in zip(firsts.tolist(), distances, needed_margins, strict=True)
    )
    counts = Counter(each.author for each in windows)
    ranked = sorted(lineup.authors, key=lambda author: -counts[author])
    return Rolling(
        distance=distance,
        features=lineup.profiles.features,
        window=window,
        step=step,
        shares={author: counts[author] / len(windows) for author in ranked},
        trust=trust.measure(trials, lineup.authors),
        clear_margin=clear_margin,
        words_agree=float(agrees.mean()) if of_words else None,
        windows=windows,
        stretches=tuple(_stretches(windows, window, spans, asked.own.document.text)),
        questioned=counted.source(),
        known=tuple(each.source() for each in known),
        warnings=(
            *notes.warnings,
            *extractor.features.shortfall(lineup.profiles.features.sizes[-1]),
        ),
        left_out=tuple(notes.left_out),
        passed_over=counted.passed_over,
        text=asked.own.document.text,
    )


def _window_and_step(
    name: str, length: int, window: int | None, step: int | None
) -> tuple[int, int]:
    """Fills in the defaults for a text of `length` words, and refuses what does not fit it."""
    if window is None:
        window = max(LEAST_SAMPLE, min(WINDOW, length // 200 * 100 or length // 2))
    check_number("window", window, LEAST_SAMPLE)
    if window > length:
        raise StyleseamError(
            f"{name}: has {length:,} words that count, so a window of {window:,} is longer than "
            "the text; choose a shorter window"
        )
    least_step = max(1, -(-(length - window) // (MOST_WINDOWS - 1)))
    if step is None:
        step = max(least_step, window // STEPS_IN_A_WINDOW)
    check_number("step", step, 1)
    if step > window:
        raise StyleseamError(
            f"a step of {step:,} words is longer than the window of {window:,}, and would skip "
            "some of the text; choose a shorter step"
        )
    if step < least_step:
        raise StyleseamError(
            f"{name}: a step of {step:,} would make more than the limit of {MOST_WINDOWS:,} "
            f"windows; choose a step of {least_step:,} or more"
        )
    return int(window), int(step)


def _window_distances(
    lineup: Lineup, extractor: Extractor, words: np.ndarray, firsts: np.ndarray, window: int
) -> np.ndarray:
    """Returns each window's distance to each candidate."""
    rows = _window_frequencies(extractor, words, firsts, window, lineup.codes)
    blocks = batches(rows, lambda _: 1, WINDOWS_AT_ONCE)
    return np.vstack([lineup.profiles.distances(np.array(block)) for block in blocks])


def _window_frequencies(
    extractor: Extractor, words: np.ndarray, firsts: np.ndarray, window: int, codes: np.ndarray
) -> Iterator[np.ndarray]:
    """Yields each window's frequencies. A feature is counted as it enters, and as it leaves."""
    places = lookup(codes, extractor.codes(words)) + 1  # all other features go to place 0
    counts = np.zeros(len(codes) + 1, dtype=np.int64)
    last_start = 0
    last_stop = 0
    for start, stop in extractor.spans(words, firsts, window).tolist():
        counts += np.bincount(places[last_stop:stop], minlength=len(counts))
        counts -= np.bincount(places[last_start:start], minlength=len(counts))
        last_start = start
        last_stop = stop
        yield 100 * counts[1:] / max(1, stop - start)


def _window(
    distances: np.ndarray,
    authors: Sequence[str],
    first_word: int,
    spans: np.ndarray,
    needed_margin: float,
) -> RollingWindow:
    """Describes the window whose words have these `spans`. It is clear at the margin needed."""
    nearest, runner_up = np.argsort(distances, kind="stable")[:2]
    margin = float(distances[runner_up] - distances[nearest])
    return RollingWindow(
        start=int(spans[0, 0]),
        end=int(spans[-1, 1]),
        first_word=first_word,
        author=authors[nearest],
        runner_up=authors[runner_up],
        margin=margin,
        clear=margin >= needed_margin,
        distances=dict(zip(authors, distances.tolist(), strict=True)),
    )


def _stretches(
    windows: Sequence[RollingWindow], window: int, spans: np.ndarray, text: str
) -> Iterator[Stretch]:
    """Joins the windows that agree. A stretch ends midway between two windows' centres."""
    runs = [list(run) for _, run in itertools.groupby(windows, lambda each: each.author)]
    changes = [
        (before[-1].first_word + after[0].first_word + window + 1) // 2
        for before, after in itertools.pairwise(runs)
    ]
    word_edges = itertools.pairwise([0, *changes, len(spans)])
    offsets = itertools.pairwise([0, *spans[changes, 0].tolist(), len(text)])
    for run, (first, stop), (start, end) in zip(runs, word_edges, offsets, strict=True):
        opening = spans[first : first + OPENING_WORDS]
        yield Stretch(
            start=start,
            end=end,
            first_word=first,
            words=stop - first,
            author=run[0].author,
            runner_up=Counter(each.runner_up for each in run).most_common(1)[0][0],
            margin=float(np.mean([each.margin for each in run])),
            clear=float(np.mean([each.clear for each in run])),
            opening=" ".join(text[opening[0, 0] : opening[-1, 1]].split()[:OPENING_WORDS]),
        )


def _cross_validate(lineup: Lineup) -> tuple[list[Trial], np.ndarray]:
    """Asks about the samples of each fold, with its works left out. Returns the margins too."""
    trials = []
    margins = []
    for fold in lineup.folds:
        held_out = np.flatnonzero(lineup.sample_folds == fold)
        distances = lineup.without(fold).distances(lineup.frequencies[held_out])
        for sample, row in zip(held_out.tolist(), distances, strict=True):
            trials.append(
                lineup.trial(sample, is_right=row.argmin() == lineup.sample_authors[sample])
            )
            nearest, runner_up = np.sort(row)[:2]
            margins.append(runner_up - nearest)
    return trials, np.array(margins)


def _clear_margin(trials: Sequence[Trial], margins: np.ndarray) -> float | None:
    """Returns the least margin above which the trials were nearly all right.

    Every author weighs the same, and at least two must have been tested. The narrowest margins are
    never clear, because a window that straddles two hands has such a margin.
    """
    tested = Counter(trial.author for trial in trials)
    if len(tested) < 2:
        return None
    order = np.argsort(-margins, kind="stable")
    weights = np.array([1 / tested[trial.author] for trial in trials])[order]
    is_right = np.array([trial.is_right for trial in trials])[order]
    accuracy = np.cumsum(weights * is_right) / np.cumsum(weights)
    counts = np.arange(1, len(trials) + 1)
    is_allowed = (counts >= LEAST_CLEAR) & (counts <= (1 - NARROWEST) * len(trials))
    reliable = np.flatnonzero(is_allowed & is_right & (accuracy >= CLEAR_ACCURACY))
    return float(margins[order[reliable[-1]]]) if len(reliable) else None
