"""The command `python -m train features`, which learns what a new author index starts with.

That is the n-gram features, and the fusion that turns scores into probabilities.
"""

import functools
import random
from collections.abc import Callable, Iterator, Sequence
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
from train.attribution.fusing import LineupTrial, learn_fusion
from train.corpus.writers import LEAST_WRITERS, Writer, by_genre, prolific, read_writers
from train.credits import credit
from train.parts import Trained
from train.style.background import without_genre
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
    """Chooses the commonest n-grams, and learns their weights and the mean vector."""
    texts: list[str] = []
    for genre in by_genre(writers).values():
        passages = [passage for writer in genre for passage in writer.passages]
        texts += map(plain, rng.sample(passages, min(len(passages), TEXTS_A_GENRE)))
    text_characters = []
    text_tokens = []
    for text in texts:
        character_codes, token_codes = ngrams(text)[:2]
        text_characters.append(np.unique(character_codes))
        text_tokens.append(np.unique(token_codes))
    character_size, token_size, buckets = (PARTS * size).round().astype(int)
    characters, character_counts = commonest_codes(text_characters, character_size)
    tokens, token_counts = commonest_codes(text_tokens, token_size)
    document_counts = np.concatenate([character_counts, token_counts, np.ones(buckets)])
    rarity = (1 + np.log(len(texts) / document_counts)).astype(np.float32)
    features = Features(characters, tokens, rarity, SHARES, np.zeros(0))
    return replace(features, centre=np.mean([features.vector(text) for text in texts[::3]], axis=0))


def simulate(
    profiler: Profiler,
    features: Features,
    genre: Sequence[Writer],
    rng: random.Random,
    most_lineups: int,
) -> Iterator[LineupTrial]:
    """Builds small indexes from the writers of one genre, and puts questions to each.

    Every second one is judged as if its genre were new, as a user's may be.
    """
    row = functools.cache(lambda text: profiler.row(plain(text)))
    vector = functools.cache(lambda text: features.vector(plain(text)))
    unfamiliar = _without_genre(profiler, [row(writer.passages[0]) for writer in genre])
    # A few writers say little, however often they are drawn.
    share = min(1, len(genre) / FULL_GENRE) ** 0.5
    count = round(most_lineups * share)
    drawn = progress(
        lineups.draw(genre, count, rng), desc=f"{genre[0].genre} line-ups", total=count
    )
    for number, lineup in enumerate(drawn):
        chosen = rng.sample(range(len(lineup.asked)), min(MOST_QUESTIONS, len(lineup.asked)))
        asked = [lineup.asked[place] for place in chosen]
        ngram_scores = _ngram_scores(features, vector, lineup.known, asked)
        asked_rows = np.array([row(text) for text in asked])
        known_rows = np.array([sum(map(row, texts)) for texts in lineup.known])
        judge = unfamiliar if number % 2 else profiler
        inputs = FusionInputs.of(judge, asked_rows, known_rows, ngram_scores)
        yield LineupTrial(inputs, np.array(lineup.truth)[chosen], share * len(asked) ** 0.5)


def _without_genre(profiler: Profiler, rows: Sequence[np.ndarray]) -> Profiler:
    """Returns the profiler without the background genre that is nearest to these texts."""
    centre = profiler.profiles(np.sum(rows, axis=0)[None]).vectors[0]
    nearest = int(profiler.background.shares(centre).argmax())
    return replace(profiler, background=without_genre(profiler.background, nearest))


def _ngram_scores(
    features: Features,
    vector: Callable[[str], np.ndarray],
    known: Sequence[Sequence[str]],
    asked: Sequence[str],
) -> np.ndarray:
    """Enrols each author's `known` texts, and returns the (asked, authors) scores."""
    discriminant = Discriminant(features, RIDGE, [], {})
    names = [str(number) for number in range(len(known))]
    for name, texts in zip(names, known, strict=True):
        for earlier, text in enumerate(texts):
            discriminant.add(name, earlier, vector(text))
    centred = np.array([vector(text) for text in asked]) - features.centre
    return scores(centred, discriminant.finish(names))


def _first(writers: Sequence[Writer]) -> Sequence[Writer]:
    """Returns the first writers, up to `MOST_WORDS` in all."""
    words = [sum(len(passage.split()) for passage in writer.passages) for writer in writers]
    count = int(np.searchsorted(np.cumsum(words), MOST_WORDS))
    return writers[: max(LEAST_WRITERS, count)]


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

    It reads only the fifth of the writers that `verifier` holds out, for the encoder knows the
    others too well.
    """
    model = Model.load(verifier)
    if verifier and not model.holds(STYLE):
        raise StyleseamError(f"{verifier}: has no style part, which --verifier needs")
    style = model.part(STYLE)
    profiler = Profiler.of_style(style)
    held_out = read_writers(writers).held_out
    genres = genres_for_lineups(held_out)
    if not genres:
        raise StyleseamError(
            f"{writers[0]}: needs a genre with {LEAST_WRITERS} held-out writers of two texts or "
            "more"
        )
    space = Workspace.open(**where, resumes=False)

    rng = random.Random(space.seed)
    learned = learn_features(held_out, max(size, 12), rng)
    trials: list[LineupTrial] = []
    for genre in genres.values():
        trials += simulate(profiler, learned, genre, rng, LINEUPS)
    style_fusion = learn_fusion([trial.style_only() for trial in trials])
    full_fusion = learn_fusion(trials)
    weights = IndexModel(profiler, style_fusion, Ngrams(learned, RIDGE, full_fusion)).weights()
    chapter = {
        "Model": _summary(learned, trials),
        "Data": _data(held_out, genres),
        "Command": card.command(space),
    }
    parts.save(space, {STYLE: Trained.copy_of(style), ATTRIBUTION: Trained(weights, chapter)})
    click.echo(f"Wrote {space.output}")


def genres_for_lineups(held_out: Sequence[Writer]) -> dict[str, Sequence[Writer]]:
    """Returns the first writers of each genre that has enough with several texts."""
    genres = {name: _first(genre) for name, genre in by_genre(prolific(held_out)).items()}
    return {name: genre for name, genre in genres.items() if len(genre) >= LEAST_WRITERS}


def _summary(learned: Features, trials: Sequence[LineupTrial]) -> str:
    """Returns the card's section on the model."""
    questions = sum(len(trial.truth) for trial in trials)
    return (
        "It is fitted on the style part, whose data and terms apply too. "
        f"The vocabulary and weights of {len(learned.rarity):,} n-gram features. The "
        "fusion of these into an index's probabilities, with the n-grams and without, from "
        f"{questions:,} questions that a script put to {len(trials):,} simulated indexes."
    )


def _data(held_out: Sequence[Writer], in_lineups: dict[str, Sequence[Writer]]) -> str:
    """Returns the card's table of the data."""
    header = ["Genre", "Held-out writers, for the n-grams", "… and the fusion", "Credit and terms"]
    rows = [
        [f"`{name}`", len(genre), len(in_lineups.get(name, ())), credit(name)]
        for name, genre in by_genre(held_out).items()
    ]
    return card.table(header, rows)
