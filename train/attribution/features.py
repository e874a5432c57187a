"""`python -m train features`: the style encoder, the n-grams and the probabilities that a new index starts with."""

import functools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from styleseam.attribution.discriminant import Discriminant, scores
from styleseam.attribution.features import Features, ngrams
from styleseam.attribution.fusion import FusionInputs
from styleseam.attribution.model import IndexModel, Ngrams
from styleseam.attribution.profiles import Profiler
from styleseam.console import PATH, Command, progress
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import ATTRIBUTION, STYLE
from styleseam.stylometry.tokens import commonest_codes, plain
from train import card, parts
from train.attribution import lineups
from train.attribution.fusing import Trial, learn_fusion
from train.corpus.writers import LEAST_WRITERS, Writer, by_genre, prolific, read_writers
from train.credits import credit
from train.parts import Trained
from train.style.background import without
from train.workspace import COUNT, Workspace, workspace_options, writers_option

SIZE = 12288  # the scatter of a large index takes twice its square in bytes
PARTS = np.array([5, 4, 3]) / 12  # of SIZE: character n-grams, token n-grams, buckets
SHARES = np.array([0.66, 0.5, 0.56], dtype=np.float32)
RIDGE = 0.5
TEXTS_A_GENRE = 3000
MOST_WORDS = 450_000  # of a genre, in the line-ups
LINEUPS = 450  # for a genre of FULL_GENRE writers or more
FULL_GENRE = 50
MOST_QUESTIONS = 40  # to one index


def learn_features(writers: Sequence[Writer], size: int, rng: random.Random) -> Features:
    texts: list[str] = []
    for genre in by_genre(writers).values():
        passages = [passage for writer in genre for passage in writer.passages]
        texts += map(plain, rng.sample(passages, min(len(passages), TEXTS_A_GENRE)))
    found = [[np.unique(codes) for codes in ngrams(text)[:2]] for text in texts]
    sizes = (PARTS * size).round().astype(int)
    characters, tokens = (
        commonest_codes((each[block] for each in found), sizes[block]) for block in (0, 1)
    )
    spread = np.concatenate([characters[1], tokens[1], np.ones(sizes[2])])
    rarity = (1 + np.log(len(texts) / spread)).astype(np.float32)
    features = Features(characters[0], tokens[0], rarity, SHARES, np.zeros(0))
    return replace(features, centre=np.mean([features.vector(text) for text in texts[::3]], axis=0))


def simulate(
    profiler: Profiler, features: Features, genre: Sequence[Writer], rng: random.Random
) -> Iterator[Trial]:
    """Every second line-up is judged as if its genre were new, as a user's may be."""
    row = functools.cache(lambda text: profiler.row(plain(text)))
    vector = functools.cache(lambda text: features.vector(plain(text)))
    centre = profiler.profiles(
        np.sum([row(writer.passages[0]) for writer in genre], axis=0)[None]
    ).vectors[0]
    new = replace(
        profiler,
        background=without(profiler.background, int(profiler.background.shares(centre).argmax())),
    )
    share = (
        min(1, len(genre) / FULL_GENRE) ** 0.5
    )  # a few writers, however often they are drawn, say little
    drawn = lineups.draw(genre, round(LINEUPS * share), rng)
    for number, lineup in enumerate(
        progress(drawn, desc=f"{genre[0].genre} line-ups", total=round(LINEUPS * share))
    ):
        discriminant, names = (
            Discriminant(features, RIDGE, [], {}),
            [str(i) for i in range(len(lineup.known))],
        )
        for name, texts in zip(names, lineup.known, strict=True):
            for earlier, text in enumerate(texts):
                discriminant.add(name, earlier, vector(text))
        chosen = rng.sample(range(len(lineup.asked)), min(MOST_QUESTIONS, len(lineup.asked)))
        asked = [lineup.asked[i] for i in chosen]
        values = scores(
            np.array([*map(vector, asked)]) - features.centre, discriminant.finish(names)
        )
        known = np.array([sum(map(row, texts)) for texts in lineup.known])
        evidence = FusionInputs.of(
            new if number % 2 else profiler, np.array([*map(row, asked)]), known, values
        )
        yield Trial(evidence, np.array(lineup.truth)[chosen], share * len(asked) ** 0.5)


def _first(writers: Sequence[Writer]) -> Sequence[Writer]:
    words = np.cumsum(
        [sum(len(passage.split()) for passage in writer.passages) for writer in writers]
    )
    return writers[: max(LEAST_WRITERS, int(np.searchsorted(words, MOST_WORDS)))]


@click.command(cls=Command)
@writers_option(required=True)
@click.option(
    "--verifier",
    type=PATH,
    help="The verifier whose style part to use.  [default: the shipped one]",
)
@click.option(
    "--size", type=COUNT, default=SIZE, show_default=True, help="The number of n-gram features."
)
@workspace_options()
def features(writers: tuple[Path, ...], verifier: Path | None, size: int, **where: Any) -> None:
    """Learn the features and the probabilities that new author indexes start with.

    It reads only the fifth of the writers that `verifier` holds out, for the encoder knows the others too well.
    """
    model = Model.load(verifier)
    if verifier and not model.holds(STYLE):
        raise StyleseamError(f"{verifier}: has no style part, which --verifier needs")
    style = model.part(STYLE)
    profiler = Profiler.of_style(style)
    held_out = read_writers(writers).held_out
    genres = {name: _first(each) for name, each in by_genre(prolific(held_out)).items()}
    if not (genres := {name: each for name, each in genres.items() if len(each) >= LEAST_WRITERS}):
        raise StyleseamError(
            f"{writers[0]}: needs a genre with {LEAST_WRITERS} held-out writers of two texts or more"
        )
    space = Workspace.open(**where, resumes=False)
    rng = random.Random(space.seed)
    learned = learn_features(held_out, max(size, 12), rng)
    trials = [
        trial for genre in genres.values() for trial in simulate(profiler, learned, genre, rng)
    ]
    alone, both = learn_fusion([trial.style_only() for trial in trials]), learn_fusion(trials)
    weights = IndexModel(profiler, alone, Ngrams(learned, RIDGE, both)).weights()
    summary = (
        "It is fitted on the style part, whose data and terms apply too. "
        f"The vocabulary and weights of {len(learned.rarity):,} n-gram features. The "
        f"fusion of these into an index's probabilities, with the n-grams and without, from "
        f"{sum(len(t.truth) for t in trials):,} questions that a script put to {len(trials):,} simulated indexes."
    )
    credits = [
        (f"`{g}`", len(each), len(genres.get(g, ())), credit(g))
        for g, each in by_genre(held_out).items()
    ]
    data = card.table(
        ["Genre", "Held-out writers, for the n-grams", "… and the fusion", "Credit and terms"],
        credits,
    )
    chapter = {"Model": summary, "Data": data, "Command": card.command(space)}
    parts.save(space, {STYLE: Trained.copy_of(style), ATTRIBUTION: Trained(weights, chapter)})
    click.echo(f"Wrote {space.output}")
