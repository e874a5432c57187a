"""Fits the gate that tells PAN 2026's problems from other long sentences."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from styleseam.changes.shuffled.gate import LEAST_LINES, LONG_LINE, ChainGate, gate_features
from train.corpus.writers import Writer, by_genre, passages_of
from train.shuffled.pool import LONGEST_SENTENCE, STORIES
from train.shuffled.problems import LINES, SHAPES, Shuffler
from train.splicing.cuts import split_sentences
from train.splicing.splicer import weighted_choice

PROBLEMS = 1500
GENRE_SENTENCES = 700  # that are encoded from each genre
ORDINARY_LINES = (LEAST_LINES, 12, 15, 20, 30, 60, 120)
LONGEST_STORY = 20  # lines; a story in its own order never has more long sentences in a row
SUBJECT_SCALE = 12  # It brings the mean subject's features to about the others' spread.


def ordinary_passages(writers: Sequence[Writer]) -> dict[str, list[list[str]]]:
    """Returns some passages of each genre, each as its long sentences in their own order."""
    found = {}
    for genre, members in by_genre(writers).items():
        passages = passages_of(members)
        random.Random(genre).shuffle(passages)
        kept: list[list[str]] = []
        for passage in passages:
            if sum(map(len, kept)) >= GENRE_SENTENCES:
                break
            sentences = split_sentences(passage.text).sentences
            long = [each for each in sentences if LONG_LINE <= len(each) <= LONGEST_SENTENCE]
            if len(long) > 2:
                kept.append(long[:LONGEST_STORY])
        if kept:
            found[genre] = kept
    return found


def fit_gate(
    drawer: Shuffler, subjects: np.ndarray, ordinary: dict[str, list[np.ndarray]]
) -> ChainGate | None:
    """Fits it to drawn problems, and to documents that are strung together from ordinary passages.

    `subjects` are the pool's, and `ordinary` has those of each passage, by genre.
    """
    if not drawer.genres or not ordinary:
        return None
    rng = random.Random("gate")
    chained = []
    others = []
    for _ in range(PROBLEMS):
        shape = weighted_choice(SHAPES, rng)
        problem = drawer.draw(shape, rng.randint(LINES[shape][0] // 2, LINES[shape][1]), rng)
        chained.append(subjects[problem.rows])
        others.append(_document(ordinary, rng))
    chained = [problem for problem in chained if len(problem) >= LEAST_LINES]
    others = [document for document in others if len(document) >= LEAST_LINES]
    if not chained or not others:
        return None
    features = np.array([gate_features(each) for each in chained + others])
    is_chained = np.arange(len(features)) < len(chained)
    scales = 1 / (features[:, :-1].std(0) + 1e-6)
    scales[-subjects.shape[1] :] = SUBJECT_SCALE
    model = LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000)
    model.fit(features[:, :-1] * scales, is_chained)
    return ChainGate(np.append(model.coef_[0] * scales, model.intercept_).astype(np.float32))


def _document(ordinary: dict[str, list[np.ndarray]], rng: random.Random) -> np.ndarray:
    """Strings some passages of one genre together."""
    genre = rng.choice(list(ordinary))
    size = rng.choice(ORDINARY_LINES)
    if genre in STORIES:
        size = min(size, LONGEST_STORY)
    passages = rng.sample(ordinary[genre], len(ordinary[genre]))
    return np.concatenate(passages)[:size]
