"""Whether some known authors can be told apart at all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from styleseam import model_folder
from styleseam.attribution import enrolment
from styleseam.attribution.index import NONE_ABOVE
from styleseam.attribution.leave_one_out import leave_one_out
from styleseam.attribution.model import Model
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text
from styleseam.model_folder import PathLike
from styleseam.stylometry.tokens import count_words

MOST_TEXTS, MOST_AUTHORS = 5000, 200
LUCK = 0.025  # a result that shuffled answers match more often than this shows nothing
SHUFFLES = 1999
GOOD, WORST = 0.9, 2 / 3  # for a plain yes: the mean over the authors, and the least, of their texts named rightly
SURE = 0.9


@dataclass(frozen=True)
class Check:
    """`confusion[i][j]` is how many texts by `authors[i]` were most like `authors[j]`. `refused[i]` is how many of
    them were also judged to fit none. An author with one text is a rival, and has no answers.

    `accuracy` is the mean over the tested authors. `sure` counts the answers at over 90%, and `sure_wrong` the wrong.
    """

    verdict: str
    accuracy: float | None
    chance: float
    authors: list[str]
    texts: list[int]
    confusion: list[list[int]]
    refused: list[int]
    sure: int
    sure_wrong: int


def check(source: str, pairs: Iterable[tuple[str, Text]], model: PathLike | None, *, style_only: bool) -> Check:
    """From (author, text) pairs. Repeats count once, as in an index."""
    folder = model_folder.read(model, "attribution")
    if folder.version == 1:
        raise StyleseamError(f"{folder.path}: is in format 1, which cannot be checked; leave out --model")
    known, digests = [], enrolment.Digests()
    for name, _, text in enrolment.new_texts(pairs, digests):
        known.append((name, text))
        if len(known) > MOST_TEXTS or len(digests) > MOST_AUTHORS:
            raise StyleseamError(f"{source}: a check takes at most {MOST_TEXTS:,} texts and {MOST_AUTHORS} authors")
    names = sorted(digests)
    if len(names) < 2:
        raise StyleseamError(f"{source}: needs texts by two or more authors")
    known.sort()  # so that not even the shuffles depend on the order of the source
    labels, texts = np.array([names.index(name) for name, _ in known]), [text for _, text in known]
    used = Model.read(folder).style_only() if style_only else Model.read(folder)
    answers = [
        (labels[i], int(chances.argmax()), chances.max() > SURE, none > NONE_ABOVE or not count_words(texts[i]))
        for i, chances, none in leave_one_out(used, texts, labels)
    ]
    return summarise(names, np.bincount(labels).tolist(), answers)


def summarise(names: list[str], texts: list[int], answers: Sequence[tuple[int, int, bool, bool]]) -> Check:
    """Each answer is the true author, the likeliest, whether that was sure, and whether the text fitted none."""
    truth, named, sure, none = np.array(answers, dtype=int).reshape(-1, 4).T
    confusion = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(confusion, (truth, named), 1)
    asked = confusion.sum(1)
    right = confusion.diagonal()[asked > 0] / asked[asked > 0]
    if gammaln(asked + 1).sum() - gammaln(asked.sum() + 1) > np.log(LUCK):  # even no mistake could be luck
        verdict = "too few texts"
    elif _luck(truth, named, 1 / asked[truth]) > LUCK:
        verdict = "no"
    else:
        verdict = "yes" if right.mean() >= GOOD - 1e-9 and right.min() >= WORST else "partly"
    accuracy, refused = float(right.mean()) if len(right) else None, np.bincount(truth[none > 0], minlength=len(names))
    counted = int(sure.sum()), int(sure[truth != named].sum())
    return Check(verdict, accuracy, 1 / len(names), names, texts, confusion.tolist(), refused.tolist(), *counted)


def _luck(truth: np.ndarray, named: np.ndarray, weights: np.ndarray) -> float:
    """A permutation test: how often the same answers, dealt to the texts at random, do as well."""
    rng, found = np.random.default_rng(0), weights @ (named == truth) - 1e-9
    return (1 + sum(weights @ (rng.permutation(named) == truth) >= found for _ in range(SHUFFLES))) / (1 + SHUFFLES)
