"""General Imposters: does a text stay nearest to a candidate as features and rivals vary?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from styleseam.comparison import distances, folds, questioned, reading, sources, trust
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
from styleseam.comparison.lineup import (
    Lineup,
    Profiles,
    by_author,
    count_words,
    for_second_opinion,
    require_enough,
)
from styleseam.comparison.nodes import ScoredCandidate, SourceText
from styleseam.comparison.reading import CountedText, Notes
from styleseam.comparison.settings import DELTAS, DISTANCE, LEAST_SAMPLE
from styleseam.comparison.sources import UnreadText
from styleseam.comparison.trust import Trial, Trust
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text
from styleseam.threads import single_blas
from styleseam.verdicts import INCONCLUSIVE

ITERATIONS = 100
# On Spanish novels, a tenth of the features told outsiders apart better than a half did.
FEATURE_SHARE = 0.1
LEAST_FEATURES = 30  # in a draw, unless that is over half of them
LONGEST_SAMPLE = 5_000  # words, by default
SHORTEST_SAMPLE = 1_000  # to which the default shrinks to suit the known texts
MOST_TEXT_SAMPLES = 100
MOST_ERRORS = 0.1  # the rate of false alarms that a "yes" allows, and of misses that a "no" does
YES = "yes"
NO = "no"


@dataclass(frozen=True)
class Imposters(Illustrated, rows="candidates"):
    """Whether a text is by each of the `candidates`, who come highest score first.

    `nearest` is the first of them, and `verdict` is theirs: "yes", "no" or "inconclusive". Each was
    set against the other `writers`, on samples of `sample` words.

    `own_scores` are those that held-out samples gave their own authors. `outsider_scores` are the
    highest that samples gave any candidate when their own author was absent. `trust` says how often
    a held-out sample scored highest for its author. `questioned` and `known` are the texts used.

    Character n-grams are checked against the 300 most frequent words. `words_agree` says whether
    those give the same candidate the highest score, as a "yes" needs.
    """

    nearest: str
    verdict: str
    distance: str
    features: Features
    sample: int
    writers: int
    trust: Trust | None
    words_agree: bool | None
    candidates: tuple[ScoredCandidate, ...] = field(repr=False)
    own_scores: tuple[float, ...] = field(repr=False)
    outsider_scores: tuple[float, ...] = field(repr=False)
    questioned: SourceText = field(repr=False)
    known: tuple[SourceText, ...] = field(repr=False)
    warnings: tuple[str, ...]
    left_out: tuple[str, ...]

    @property
    def method(self) -> str:
        """Names the method and its settings."""
        return (
            f"General Imposters among {self.writers:,} writers, with samples of {self.sample:,} "
            f"words, by {DELTAS[self.distance]} on {self.features}"
        )

    def figures(self, width: int = WIDE) -> dict[str, str]:
        """Draws the "imposters" plot."""
        from styleseam.comparison.figures import imposters_plot

        caption = f"{self.questioned.name}. {self.method}. {trust.caption(self.trust)}"
        drawn = imposters_plot.draw(
            self.candidates, self.own_scores, self.outsider_scores, caption, width
        )
        return {"imposters": drawn}


@dataclass(frozen=True)
class _Tests:
    """The scores of known samples. `works` names the work of each, with its author."""

    scores: list[float] = field(default_factory=list)
    works: list[tuple[str, str]] = field(default_factory=list)

    def add(self, score: float, lineup: Lineup, sample: int) -> None:
        self.scores.append(float(score))
        author = lineup.authors[lineup.sample_authors[sample]]
        self.works.append((author, lineup.samples[sample].work))

    def rate(self, is_counted: np.ndarray) -> float | None:
        """Returns the share of the samples that are counted, as if one more work had been too.

        Every author weighs the same. The added work keeps a small corpus from showing a rate of 0.
        """
        if not self.scores:
            return None
        samples = Counter(author for author, _ in self.works)
        weights = [1 / samples[author] for author, _ in self.works]
        works = len(set(self.works))
        return float((np.average(is_counted, weights=weights) * works + 1) / (works + 1))


def imposters(
    text: Text,
    candidates: sources.Source,
    imposters: sources.Source = (),
    *,
    sample: int | None = None,
    distance: str = DISTANCE,
    features: str | None = None,
    ngram: int | None = None,
    words: Sizes | None = None,
    culling: float = 0,
    stop_words: StopWords = (),
    threads: int | None = None,
) -> Imposters:
    """Asks of each candidate whether a text is theirs at all, in any language.

    text: a `str`, or a file's `Path`.
    candidates: texts with authors, in any form that `compare` takes. Each is an imposter to the
        others.
    imposters: texts by further writers, who are not asked about. Then one candidate is enough.
    sample: the length in words at which texts are compared. By default it is the text's own, up to
        5,000, or less if the known texts are short.

    The other options, and their defaults, are those of `rolling`.
    """
    check_choice("the distance", distance, DELTAS)
    extractor = Extractor(for_candidates(features, ngram, words, culling, stop_words))
    if sample is not None:
        check_number("sample", sample, LEAST_SAMPLE)
    if threads is not None:
        check_number("threads", threads, 1)
    asked = questioned.read(text)

    notes = Notes()
    entries, names = _entries(candidates, imposters, notes)
    known = questioned.read_known(entries, [asked], extractor.vocabulary, notes)
    names = questioned.remaining(names, known, notes)
    counted = reading.as_counted(asked, extractor.vocabulary.of_text(asked.own.prose))
    size = int(sample or _default_sample(len(counted.words), known, names))
    if size > len(counted.words):
        raise StyleseamError(
            f"{asked.own.name}: has {len(counted.words):,} words that count, too few for a sample "
            f"of {size:,}"
        )
    require_enough(known, names, size, "sample")
    known = _without_short_imposters(known, size, notes)
    questioned.require_rivals({each.author for each in known})
    notes.add_cautions([counted, *known])

    with single_blas(threads):
        lineup = Lineup(known, extractor, distance, size)
        is_candidate = np.array([author in names for author in lineup.authors])
        runs = _covering(counted.words, size)
        scores = _scores(lineup.profiles, extractor.frequencies(runs, lineup.codes)).mean(0)
        words_agree = None
        if of_words := for_second_opinion(extractor):
            second = Lineup(known, of_words, distance, size)
            by_words = _scores(second.profiles, of_words.frequencies(runs, second.codes)).mean(0)
            words_agree = bool(by_words[is_candidate].argmax() == scores[is_candidate].argmax())
        own, trials = _test_own_works(lineup, is_candidate)
        outsiders = _test_outsiders(lineup, is_candidate)

    scored = [
        _scored(author, float(score), own, outsiders)
        for author, score in zip(lineup.authors, scores, strict=True)
        if author in names
    ]
    scored.sort(key=lambda candidate: -candidate.score)
    tested = trust.measure(trials, names)
    # A text has one author, so only the best can get a "yes". Then the words must agree, and the
    # method must not have failed on the candidates' own works.
    is_doubtful = words_agree is False or (tested is not None and not tested.beats_chance)
    for place in range(0 if is_doubtful else 1, len(scored)):
        if scored[place].verdict == YES:
            scored[place] = replace(scored[place], verdict=INCONCLUSIVE)
    return Imposters(
        nearest=scored[0].author,
        verdict=scored[0].verdict,
        distance=distance,
        features=lineup.profiles.features,
        sample=size,
        writers=len(lineup.authors),
        trust=tested,
        words_agree=words_agree,
        candidates=tuple(scored),
        own_scores=tuple(own.scores),
        outsider_scores=tuple(outsiders.scores),
        questioned=counted.source(),
        known=tuple(each.source() for each in known),
        warnings=(
            *notes.warnings,
            *extractor.features.shortfall(lineup.profiles.features.sizes[-1]),
        ),
        left_out=tuple(notes.left_out),
    )


def _entries(
    candidates: sources.Source, imposters: sources.Source, notes: Notes
) -> tuple[list[UnreadText], set[str]]:
    """Lists the candidates' texts and then the imposters', and returns the candidates' names."""
    others = sources.find(imposters, notes.report)
    entries = sources.find_candidates(candidates, notes.report, may_be_one=bool(others))
    entries = questioned.with_authors(entries, notes)
    names = {str(entry.author) for entry in entries}
    if not names:
        questioned.require_rivals(names)
    lower_names = {name.lower() for name in names}
    for entry in others:
        author = entry.author or entry.name  # an unnamed text is taken as a writer of its own
        if author.lower() not in lower_names:
            entries.append(replace(entry, author=author))
    questioned.require_rivals({entry.author for entry in entries})
    return entries, names


def _default_sample(length: int, known: Sequence[CountedText], candidates: set[str]) -> int:
    """Returns the longest sample that lets each candidate be tested, and most imposters serve."""
    grouped = by_author(known)
    limits = [folds.largest_testable(own) for name, own in grouped.items() if name in candidates]
    totals = [count_words(own) for name, own in grouped.items() if name not in candidates]
    if totals:
        limits.append(sorted(totals)[len(totals) // 4])
    suited = max(SHORTEST_SAMPLE, min(limits, default=0))
    return max(LEAST_SAMPLE, min(length, LONGEST_SAMPLE, suited))


def _without_short_imposters(
    known: Sequence[CountedText], size: int, notes: Notes
) -> list[CountedText]:
    short = [author for author, own in by_author(known).items() if count_words(own) < size]
    notes.warn_of(short, f"is no imposter, having less text than a sample of {size:,} words")
    return [text for text in known if text.author not in short]


def _covering(words: np.ndarray, size: int) -> list[np.ndarray]:
    """Returns evenly spaced samples that cover a text, or as much of it as the limit allows."""
    count = min(MOST_TEXT_SAMPLES, -(-len(words) // size))
    starts = np.linspace(0, len(words) - size, count).round().astype(int)
    return [words[start : start + size] for start in starts]


def _scores(
    profiles: Profiles, frequencies: np.ndarray, absent: np.ndarray | None = None
) -> np.ndarray:
    """Returns each sample's score for each writer, as (samples, writers).

    A score is the share of draws, of some features and half of the other writers, in which the
    writer is nearest. `absent` gives, for each sample, a writer who takes no part.
    """
    samples = np.arange(len(frequencies))
    writers = len(profiles.rounds[0].values)
    wins = win_chances(writers - 1 if absent is None else writers - 2)
    total = np.zeros((len(samples), writers))
    for drawn in _drawn_distances(profiles, frequencies):
        if absent is not None:
            drawn[samples, absent] = np.inf
        nearer_rivals = drawn.argsort(1, kind="stable").argsort(1)
        total += np.append(wins, 0)[nearer_rivals]
    return total / ITERATIONS


def _drawn_distances(profiles: Profiles, frequencies: np.ndarray) -> Iterator[np.ndarray]:
    """Yields the samples' distances to the writers, on each seeded draw of features."""
    rng = np.random.default_rng(0)
    for iteration in range(ITERATIONS):
        turn, place = divmod(iteration, len(profiles.rounds))
        drawn = profiles.rounds[place]
        size = drawn.features.sizes[(turn + place) % len(drawn.features.sizes)]
        count = max(round(FEATURE_SHARE * size), min(LEAST_FEATURES, -(-size // 2)))
        columns = rng.choice(size, count, replace=False)
        weights = distances.weighted(np.ones((1, size)), profiles.distance)[:, columns]
        first = drawn.standardised(frequencies, columns) * weights
        second = drawn.values[:, columns] * weights
        yield distances.between(first, second, profiles.distance)


def win_chances(rivals: int) -> np.ndarray:
    """Returns the chance that a random half of the rivals has none of the nearest 0, 1, 2, ...

    This is what drawing the imposters would give in the long run, without the draws' noise.
    """
    drawn = (rivals + 1) // 2
    remaining = np.arange(rivals, 0, -1)
    return np.cumprod([1, *np.maximum(remaining - drawn, 0) / remaining])


def _test_own_works(lineup: Lineup, is_candidate: np.ndarray) -> tuple[_Tests, list[Trial]]:
    """Scores the candidates' samples for their own authors, with their works left out."""
    tests = _Tests()
    trials = []
    for fold in lineup.folds:
        is_held_out = (lineup.sample_folds == fold) & is_candidate[lineup.sample_authors]
        held_out = np.flatnonzero(is_held_out)
        if not len(held_out):
            continue
        scores = _scores(lineup.without(fold), lineup.frequencies[held_out])
        for sample, row in zip(held_out.tolist(), scores, strict=True):
            author = lineup.sample_authors[sample]
            tests.add(row[author], lineup, sample)
            trials.append(lineup.trial(sample, is_right=row.argmax() == author))
    return tests, trials


def _test_outsiders(lineup: Lineup, is_candidate: np.ndarray) -> _Tests:
    """Finds the best score that each sample gives a candidate, with its own author absent."""
    tests = _Tests()
    if len(lineup.authors) < 3:  # a candidate would be left without a rival
        return tests
    scores = _scores(lineup.profiles, lineup.frequencies, absent=lineup.sample_authors)
    for sample, author in enumerate(lineup.sample_authors):
        if is_candidate.sum() > is_candidate[author]:
            tests.add(scores[sample, is_candidate].max(), lineup, sample)
    return tests


def _scored(author: str, score: float, own: _Tests, outsiders: _Tests) -> ScoredCandidate:
    rounding = 1e-9
    false_alarm_rate = outsiders.rate(np.array(outsiders.scores) >= score - rounding)
    miss_rate = own.rate(np.array(own.scores) <= score + rounding)
    verdict = INCONCLUSIVE
    if score > 0.5 and false_alarm_rate is not None and false_alarm_rate <= MOST_ERRORS:
        verdict = YES
    elif score < 0.5 and miss_rate is not None and miss_rate <= MOST_ERRORS:
        verdict = NO
    return ScoredCandidate(author, score, verdict, false_alarm_rate, miss_rate)
