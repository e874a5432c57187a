"""Draws classes from writers, with outsiders' texts planted in them, and scores them."""

import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam import own_words
from styleseam.classroom.calibration import LEAST_PUPILS
from styleseam.classroom.likeness import Sample
from styleseam.classroom.reference import LEAST_TOKENS, judged_prose, own_scores
from styleseam.formats.document import Document
from styleseam.style.encoder import StyleEncoder
from train.corpus.writers import Writer, WriterPassage, by_topic, passages_of


@dataclass(frozen=True)
class Pupil:
    """What a pupil of a drawn class handed in, now and earlier."""

    submission: WriterPassage
    earlier: Sequence[WriterPassage]

    @property
    def is_honest(self) -> bool:
        return self.submission.writer is self.earlier[0].writer


@dataclass(frozen=True)
class ScoredClass:
    """Each pupil's score, the tokens of their two sides, and whether they wrote the submission."""

    scores: np.ndarray
    lengths: np.ndarray
    honest: np.ndarray


def assignments(writers: Sequence[Writer], earlier: int) -> list[list[WriterPassage]]:
    """Groups the passages by topic, and keeps the topics that enough pupils wrote on.

    A pupil needs `earlier` passages more.
    """
    passages = passages_of(writers)
    topics = by_topic([passage.topic] for passage in passages).values()
    groups = [[passages[number] for number in numbers] for numbers in topics]
    return [group for group in groups if can_be_a_class(group, earlier)]


def can_be_a_class(passages: Sequence[WriterPassage], earlier: int) -> bool:
    """Says whether the passages have enough pupils with this much earlier work, and an outsider."""
    writers = {passage.writer.name: len(passage.writer.passages) for passage in passages}
    pupils = sum(count > earlier for count in writers.values())
    return pupils >= LEAST_PUPILS and len(writers) > LEAST_PUPILS


def draw(
    passages: Sequence[WriterPassage], earlier: int, size: int, planted: float, rng: random.Random
) -> list[Pupil]:
    """Draws up to `size` pupils, who each hand in one of the `passages`.

    About the share `planted` hand in that of an outsider, who has no other text in the class.
    """
    shuffled = rng.sample(passages, len(passages))
    one_each = list({passage.writer.name: passage for passage in shuffled}.values())
    rng.shuffle(one_each)
    eligible = [passage for passage in one_each if len(passage.writer.passages) > earlier]
    size = min(size, len(eligible), max(LEAST_PUPILS, round(len(one_each) / (1 + planted))))
    members = eligible[:size]
    names = {passage.writer.name for passage in members}
    outsiders = [passage for passage in one_each if passage.writer.name not in names]
    pupils = []
    for own in members:
        submission = outsiders.pop() if outsiders and rng.random() < planted else own
        pupils.append(Pupil(submission, rng.sample(own.others(), earlier)))
    return pupils


class ClassScorer:
    """Scores drawn classes as `analyze` does. Each text is measured once."""

    def __init__(self, encoder: StyleEncoder) -> None:
        self._encoder = encoder
        self._sample = functools.cache(self._measure)

    def score(self, pupils: Sequence[Pupil], most_words: int | None = None) -> ScoredClass:
        """Scores the pupils who have enough text. With `most_words`, every text is cut short."""
        submissions = []
        earlier = []
        honest = []
        for pupil in pupils:
            submission = self._sample(pupil.submission.text, most_words)
            known = [self._sample(passage.text, most_words) for passage in pupil.earlier]
            if min(submission.tokens, sum(sample.tokens for sample in known)) >= LEAST_TOKENS:
                submissions.append(submission)
                earlier.append([sample for sample in known if sample.tokens])
                honest.append(pupil.is_honest)
        if len(honest) < LEAST_PUPILS:
            return ScoredClass(np.zeros(0), np.zeros((0, 2)), np.zeros(0, dtype=bool))
        scores, lengths = own_scores(submissions, earlier, np.arange(len(honest)))
        return ScoredClass(scores, lengths, np.array(honest))

    def _measure(self, text: str, most_words: int | None) -> Sample:
        prose = judged_prose(own_words.choose(Document.plain("", text)))
        return Sample.of(self._encoder, " ".join(prose.split()[:most_words]))
