"""The command `python -m train classroom`, which calibrates what `analyze` says of a class."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam import assembly
from styleseam.classroom.calibration import LEAST_PUPILS, ClassCalibration
from styleseam.console import PATH, Command, progress
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import CLASSROOM, SEGMENTATION, STYLE
from styleseam.style.encoder import StyleEncoder
from train import card, parts
from train.classroom import chance, classes, fitting
from train.classroom.classes import ClassScorer, ScoredClass
from train.corpus.writers import Writer, by_genre, passages_of, prolific, read_writers
from train.credits import credit
from train.parts import Trained
from train.workspace import COUNT, Workspace, workspace_options, writers_option

CLASSES = 150  # of each genre
MOST_WRITERS = 150  # of a genre
MOST_PASSAGES = 6  # of a writer
LARGEST_CLASS = 35
# Each class draws one of each.
EARLIER = (1, 1, 2, 3)
PLANTED = (0.05, 0.15, 0.3)
MOST_WORDS = (None, None, 250)


def simulate(
    encoder: StyleEncoder, writers: Sequence[Writer], count: int, rng: random.Random
) -> Iterator[ScoredClass]:
    """Draws up to `count` classes from one genre, each on one topic if there are enough on any."""
    writers = [
        replace(each, passages=each.passages[:MOST_PASSAGES]) for each in writers[:MOST_WRITERS]
    ]
    pools = {
        earlier: classes.assignments(writers, earlier) or [passages_of(writers)]
        for earlier in EARLIER
    }
    scorer = ClassScorer(encoder)
    for _ in range(count):
        earlier = rng.choice(EARLIER)
        passages = rng.choice(pools[earlier])
        if classes.can_be_a_class(passages, earlier):
            size = rng.randint(LEAST_PUPILS, LARGEST_CLASS)
            pupils = classes.draw(passages, earlier, size, rng.choice(PLANTED), rng)
            scored = scorer.score(pupils, rng.choice(MOST_WORDS))
            if len(scored.scores):
                yield scored


@click.command(cls=Command)
@writers_option(required=True)
@click.option(
    "--segmenter",
    type=PATH,
    help="The model whose segmentation and style parts to use.  [default: the shipped one]",
)
@click.option(
    "--classes", "count", type=COUNT, default=CLASSES, show_default=True, help="Of each genre."
)
@workspace_options()
def classroom(writers: tuple[Path, ...], segmenter: Path | None, count: int, **where: Any) -> None:
    """Calibrate a class as its own reference, and measure the false alarms in honest classes.

    It reads only the fifth of the writers that `verifier` holds out, for the encoder knows the
    others too well.
    """
    space = Workspace.open(**where, resumes=False)
    model = Model.load(segmenter, threads=space.threads)
    part = parts.starting_part(model, SEGMENTATION, "--segmenter")
    encoder = assembly.style_model(model, part).encoder
    genres = by_genre(read_writers(writers).held_out)

    rng = random.Random(space.seed)
    drawn = {
        name: list(simulate(encoder, genre, count, rng))
        for name, genre in progress(genres.items(), desc="classes", unit="genre")
    }
    scored = [each for genre in drawn.values() for each in genre]
    if all(each.honest.all() for each in scored):
        raise StyleseamError(
            f"{writers[0]}: needs a genre with over {LEAST_PUPILS} held-out writers of two texts "
            "or more, and enough --classes for one to have an outsider"
        )
    fusion = fitting.fit_fusion(scored)
    pupils = sum(len(prolific(genres[name][:MOST_WRITERS])) for name in drawn if drawn[name])
    bars, rates = fitting.bars_and_rates(fusion, scored, pupils)
    honest = [each for genre in genres.values() for each in chance.honest_classes(genre, rng)]
    calibration = ClassCalibration(
        fusion=fusion,
        rates=rates,
        bars=bars,
        copy_rate=chance.copy_rate(honest),
        passage_alarms=chance.passage_alarms(model, honest),
    )
    chapter = {
        "Model": _summary(scored, honest),
        "Data": card.table(
            ["Genre", "Held-out writers", "Classes with earlier work", "Credit and terms"],
            ([f"`{name}`", len(genres[name]), len(drawn[name]), credit(name)] for name in genres),
        ),
        "Command": card.command(space),
    }
    style = Trained.copy_of(model.style_of(part))
    parts.save(space, {STYLE: style, CLASSROOM: Trained(calibration.weights(), chapter)})
    click.echo(f"Wrote {space.output}")


def _summary(scored: Sequence[ScoredClass], honest: Sequence[chance.HonestClass]) -> str:
    """Returns the card's section on the model."""
    return (
        "It is fitted on the style part, whose data and terms apply too. "
        "It turns an essay's likeness to its writer's earlier work, beside the rest of the class, "
        f"into a likelihood ratio. A script drew {len(scored):,} classes for that, and planted "
        "outsiders' texts in them. Evidence against a pupil is lowered until "
        f"{fitting.DOUBTED:.0%} of the honest ones reach 2 to 1. The rates of false copies and of "
        f"false passages come from {len(honest):,} classes of untouched texts, "
        f"{sum(map(len, honest)):,} in all, analysed with `--fast`."
    )
