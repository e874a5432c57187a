"""Tests whether some known authors can be told apart at all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from styleseam.attribution import enrolment
from styleseam.attribution.enrolment import NewText
from styleseam.attribution.judge import TEXTS_AT_ONCE, Judge, QuestionedText
from styleseam.attribution.model import IndexModel
from styleseam.attribution.model_copy import copy_of, read_copy
from styleseam.attribution.result import Attribution
from styleseam.attribution.store import Stored
from styleseam.batching import batches
from styleseam.console import progress
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text
from styleseam.model.loader import Model
from styleseam.model.weights import PathLike

MOST_TEXTS = 5000
MOST_AUTHORS = 200
LUCK = 0.025  # a result that shuffled answers match more often than this shows nothing
SHUFFLES = 1999
# A plain yes needs these shares of texts named rightly: on average, and for the worst author.
GOOD = 0.9
WORST = 2 / 3
SURE = 0.9


@dataclass(frozen=True)
class Check:
    """How well an index of the other texts names the author of each text.

    accuracy: the share of texts named rightly, as a mean over the tested authors.
    confusion: `[i][j]` is how many texts by `authors[i]` were most like `authors[j]`. Not every
        text is tested: see `leave_each_out`.
    refused: how many of each author's texts were also judged to fit none.
    sure, sure_wrong: the answers at over 90%, and the wrong ones among them.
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


def check(
    source: str, pairs: Iterable[tuple[str, Text]], model: PathLike | None, *, style_only: bool
) -> Check:
    """Checks (author, text) pairs. Repeats count once, as in an index."""
    opened = Model.load(model)
    copy = copy_of(opened)
    used = read_copy(copy, opened.path)
    if not isinstance(used, IndexModel):
        raise StyleseamError(
            f"{opened.path}: is from the first release, and cannot be checked; leave out --model"
        )
    texts = _read(source, pairs)
    if style_only:
        used = used.style_only()
    stored, _ = enrolment.enrol(used, Stored(copy, [], {}), progress(texts, unit="text", delay=2))
    places = {name: place for place, name in enumerate(stored.names)}
    answers = []
    for text, answer in leave_each_out(Judge(used, stored), texts):
        best = answer.candidates[0]
        answers.append(
            (places[text.author], places[best.author], best.probability > SURE, answer.none_of_them)
        )
    return summarise(stored.names, stored.arrays["counts"].tolist(), answers)


def leave_each_out(judge: Judge, texts: Sequence[NewText]) -> Iterator[tuple[NewText, Attribution]]:
    """Asks about each text of an index, without itself and its near copies.

    `texts` are all the index's, in its order. Of an author's near copies only one is tested. No
    text is tested that cannot be judged, or without which its author would not be there.
    """
    asked = _questions(judge, texts)
    for batch in batches(asked, lambda _: 1, TEXTS_AT_ONCE):
        answers = judge.attribute([question for _, question in batch], top=1)
        yield from zip((text for text, _ in batch), answers, strict=True)


def summarise(
    names: list[str], texts: list[int], answers: Sequence[tuple[int, int, bool, bool]]
) -> Check:
    """Counts answers: the true author, the likeliest, whether it was sure, and whether none fit."""
    truth, named, sure, none = np.array(answers, dtype=int).reshape(-1, 4).T
    confusion = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(confusion, (truth, named), 1)
    asked = confusion.sum(1)
    right = confusion.diagonal()[asked > 0] / asked[asked > 0]
    log_chance_of_no_mistake = gammaln(asked + 1).sum() - gammaln(asked.sum() + 1)
    if log_chance_of_no_mistake > np.log(LUCK):
        verdict = "too few texts"
    elif _p_value(truth, named, 1 / asked[truth]) > LUCK:
        verdict = "no"
    elif right.mean() >= GOOD - 1e-9 and right.min() >= WORST:
        verdict = "yes"
    else:
        verdict = "partly"
    return Check(
        verdict=verdict,
        accuracy=float(right.mean()) if len(right) else None,
        chance=1 / len(names),
        authors=names,
        texts=texts,
        confusion=confusion.tolist(),
        refused=np.bincount(truth[none > 0], minlength=len(names)).tolist(),
        sure=int(sure.sum()),
        sure_wrong=int(sure[truth != named].sum()),
    )


def _read(source: str, pairs: Iterable[tuple[str, Text]]) -> list[NewText]:
    """Returns the texts in an index's order, so that nothing depends on the source's."""
    texts = []
    authors = set()
    for text in enrolment.Intake({}).new_texts(pairs):
        texts.append(text)
        authors.add(text.author)
        if len(texts) > MOST_TEXTS or len(authors) > MOST_AUTHORS:
            raise StyleseamError(
                f"{source}: a check takes at most {MOST_TEXTS:,} texts and {MOST_AUTHORS} authors"
            )
    if len(authors) < 2:
        raise StyleseamError(f"{source}: needs texts by two or more authors")
    return sorted(texts, key=lambda text: (text.author, text.digest))


def _questions(judge: Judge, texts: Sequence[NewText]) -> Iterator[tuple[NewText, QuestionedText]]:
    tested: set[int] = set()  # with their authors' copies of them
    for place, text in enumerate(progress(texts, unit="question", delay=2)):
        question = judge.question(text.own, also_without=[place])
        if not question.fault and place not in tested:
            tested |= {copy for copy in question.copies if texts[copy].author == text.author}
            yield text, question


def _p_value(truth: np.ndarray, named: np.ndarray, weights: np.ndarray) -> float:
    """Returns how often the same answers, dealt to the texts at random, do as well."""
    rng = np.random.default_rng(0)
    found = weights @ (named == truth) - 1e-9
    as_good = sum(weights @ (rng.permutation(named) == truth) >= found for _ in range(SHUFFLES))
    return (1 + as_good) / (1 + SHUFFLES)
