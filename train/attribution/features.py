"""`python -m train features`: the n-grams, the ridge and the probabilities that a new index starts with."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy import optimize
from sklearn.linear_model import LogisticRegression

from styleseam import model_folder
from styleseam.attribution.features import Features, ngrams
from styleseam.attribution.index import scores
from styleseam.attribution.odds import Odds, stranger_signs
from styleseam.attribution.store import Fixed
from styleseam.attribution.sums import Sums
from styleseam.console import Command, progress
from styleseam.stylometry.tokens import commonest_codes, count_words, plain
from train import card
from train.workspace import COUNT, Workspace, workspace_options, writers_option
from train.writers import Writer, read_writers

SIZE = 12288  # the scatter of a large index takes twice its square in bytes
PARTS = np.array([5, 4, 3]) / 12  # of SIZE: character n-grams, token n-grams, buckets
SHARES = np.array([0.66, 0.5, 0.56], dtype=np.float32)
RIDGE = np.array([0.5, 0.5])
TEXTS_A_GENRE = 3000
AUTHORS = (2, 3, 5, 10, 30, 100, 400)
TEXTS = (1, 2, 4, 16)
QUESTIONS = 120  # for each genre, number of authors and number of texts
STRANGERS = 0.25


@dataclass(frozen=True)
class Trial:
    """Questions put to one simulated index. `truth` is the author's column in `scores`, or -1 for a stranger."""

    scores: np.ndarray
    counts: np.ndarray
    words: np.ndarray
    truth: np.ndarray


def genres(writers: Sequence[Writer]) -> list[list[Writer]]:
    return [list(members) for _, members in itertools.groupby(writers, lambda writer: writer.genre)]


def learn_features(writers: Sequence[Writer], size: int, rng: random.Random) -> Features:
    texts: list[str] = []
    for genre in genres(writers):
        passages = [passage for writer in genre for passage in writer.passages]
        texts += map(plain, rng.sample(passages, min(len(passages), TEXTS_A_GENRE)))
    found = [[np.unique(codes) for codes in ngrams(text)[:2]] for text in texts]
    sizes = (PARTS * size).round().astype(int)
    characters, tokens = (commonest_codes((each[block] for each in found), sizes[block]) for block in (0, 1))
    spread = np.concatenate([characters[1], tokens[1], np.ones(sizes[2])])
    rarity = (1 + np.log(len(texts) / spread)).astype(np.float32)
    features = Features(characters[0], tokens[0], rarity, SHARES, np.zeros(0))
    return replace(features, centre=np.mean([features.vector(text) for text in texts[::3]], axis=0))


def trial(features: Features, genre: list[Writer], authors: int, texts: int, rng: random.Random) -> Trial:
    """Questioned texts are whole, or cut short, or two passages together."""
    chosen = rng.sample(genre, authors + max(1, round(authors * STRANGERS / (1 - STRANGERS))))
    sums, questions = Sums(len(features.rarity), [], {}), []
    for number, writer in enumerate(chosen):
        passages = [plain(passage) for passage in rng.sample(writer.passages, min(len(writer.passages), texts + 2))]
        known = number < authors
        for key, passage in enumerate(passages[:texts] if known else []):
            sums.add(f"{number:06}", key, features.vector(passage))
        words = " ".join(passages[texts:]).split()[: rng.choice([15, 40, 100, 200, 500])]
        questions.append((" ".join(words), number if known else -1))
    arrays = sums.finish(features.centre, RIDGE)[1]
    asked, truth = zip(*questions, strict=True)
    values = scores(np.array([features.vector(text) for text in asked]), arrays)
    return Trial(values, arrays["counts"], np.array([count_words(text) for text in asked]), np.array(truth))


def simulate(features: Features, writers: Sequence[Writer], rng: random.Random) -> list[Trial]:
    plans: list[tuple[list[Writer], int, int]] = []
    for genre, authors, texts in itertools.product(genres(writers), AUTHORS, TEXTS):
        able = [writer for writer in genre if len(writer.passages) > texts]
        if len(able) >= 1.5 * authors:
            plans += [(able, authors, texts)] * max(1, QUESTIONS // (authors + 1))
    tracked = progress(plans, desc="simulated indexes")
    return [trial(features, able, authors, texts, rng) for able, authors, texts in tracked]


def learn_odds(trials: Sequence[Trial]) -> Odds:
    signs = np.concatenate([stranger_signs(t.scores, t.counts, t.words) for t in trials])
    # Each trial is weighted to the stated share of strangers, which a small one cannot hold exactly.
    strange = [t.truth < 0 for t in trials]
    weights = np.concatenate([np.where(s, STRANGERS / s.mean(), (1 - STRANGERS) / (1 - s.mean())) for s in strange])
    model = LogisticRegression(fit_intercept=False, max_iter=2000).fit(signs, np.concatenate(strange), weights)
    merged = []  # trials of one shape have the same counts, and so can be scored together
    for _, group in itertools.groupby(trials, lambda t: t.counts.tolist()):
        alike = list(group)
        values, words, truth = (np.concatenate([getattr(t, n) for t in alike]) for n in ("scores", "words", "truth"))
        merged.append(Trial(values[truth >= 0], alike[0].counts, words[truth >= 0], truth[truth >= 0]))

    def loss(sharpness: np.ndarray) -> float:
        odds = Odds(sharpness, model.coef_[0])
        right = [odds.probabilities(t.scores, t.counts, t.words)[np.arange(len(t.truth)), t.truth] for t in merged]
        return float(-np.log(np.concatenate(right) + 1e-9).mean() + 1e-4 * sharpness @ sharpness)

    return Odds(optimize.minimize(loss, np.zeros(5), method="L-BFGS-B").x, model.coef_[0])


@click.command(cls=Command)
@writers_option(required=True)
@click.option("--size", type=COUNT, default=SIZE, show_default=True, help="The number of features.")
@workspace_options()
def features(writers: tuple[Path, ...], size: int, **where: Any) -> None:
    """Learn the features and the probabilities that new author indexes start with."""
    parts, space = read_writers(writers), Workspace.open(**where)
    rng = random.Random(space.seed)
    learned = learn_features(parts.fit, max(size, 12), rng)
    trials = simulate(learned, parts.fit, rng)
    model_folder.save(space.output, "attribution", {}, Fixed(learned, learn_odds(trials), RIDGE).arrays())
    summary = (
        f"The vocabulary and weights of {len(learned.rarity):,} n-gram features, and the calibration of an index's "
        f"probabilities, from {sum(len(t.truth) for t in trials):,} questions put to {len(trials):,} simulated indexes."
    )
    credits = [(f"`{genre[0].genre}`", len(genre), card.credit(genre[0].genre)) for genre in genres(parts.fit)]
    data = card.table(["Corpus", "Writers drawn on", "Credit and terms"], credits)
    card.write_card(space, "Features for author indexes", {"Model": summary, "Data": data})
    click.echo(f"Wrote {space.output}")
