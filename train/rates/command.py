"""`python -m train rates`."""

from pathlib import Path
from typing import Any

import click

from styleseam import assembly
from styleseam.attribution.model import IndexModel
from styleseam.attribution.model_copy import copy_of
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import ATTRIBUTION, SEGMENTATION, STYLE, VERIFICATION, Part, Weights
from styleseam.verification.style_verifier import StyleVerifier
from train import card, parts
from train.attribution.features import genres_for_lineups
from train.corpus.writers import LEAST_WRITERS, Writers, read_writers
from train.parts import Trained
from train.rates import lineups, pairs
from train.workspace import COUNT, Workspace, workspace_options, writers_option

MEASURED = (VERIFICATION, SEGMENTATION, ATTRIBUTION)
HEADING = "Misleading evidence"  # in the card
TRIALS_A_LINEUP = 10  # A line-up gives many questions, and a trial two.


@click.command(cls=Command)
@writers_option(required=True)
@click.option("--model", type=PATH, required=True, help="The folder to measure.")
@click.option("--trials", type=COUNT, default=400, show_default=True, help="In each genre.")
@workspace_options()
def rates(writers: tuple[Path, ...], model: Path, trials: int, **where: Any) -> None:
    """Measure how often a model's evidence misleads, so that its findings can say so.

    It reads the fifth of the writers that training holds out, and changes only settings.
    """
    space = Workspace.open(**where)
    source = parts.CachedModel(model, space)
    found = [
        parts.starting_part(source, name, "--model") for name in MEASURED if source.holds(name)
    ]
    if not found:
        raise StyleseamError(f"{model}: has no verification, segmentation or attribution part")
    corpus = read_writers(writers)
    if not genres_for_lineups(corpus.held_out):
        raise StyleseamError(
            f"{writers[0]}: needs a genre with {LEAST_WRITERS} held-out writers of two texts or "
            "more"
        )

    saved = {STYLE: Trained.copy_of(source.style_of(found[0]))}
    for part in found:
        measure = _index if part.name == ATTRIBUTION else _verifier
        weights, about = measure(source, part, corpus, trials, space.seed)
        chapter = card.continued(card.chapter_of(part), {HEADING: about}, space)
        saved[part.name] = Trained(weights, chapter)
    parts.save(space, saved)
    click.echo(f"Wrote {space.output}")


def _verifier(
    model: Model, part: Part, corpus: Writers, trials: int, seed: int
) -> tuple[Weights, str]:
    """Measures `verify`, or the copy of its fusion that `analyze` uses for earlier work."""
    if part.name == VERIFICATION:
        verifier = assembly.comparator(model)
        assert isinstance(verifier, StyleVerifier)
    else:
        verifier = StyleVerifier.read(assembly.style_model(model, part), part.section("verifier"))
    drawn = pairs.draw(corpus.held_out, trials, seed)
    measured = pairs.with_records(verifier, drawn, corpus, seed).weights()
    weights = Weights(part.config, part.arrays)
    if part.name == VERIFICATION:
        weights = weights.with_config(**measured.config)
    else:
        weights = weights.with_section("verifier", measured)
    genres = ", ".join(f"`{genre}`" for genre in sorted({pair.genre for pair in drawn}))
    return weights, (
        "How often evidence on a known writer misleads, and the discount on evidence against one, "
        f"come from {len(drawn):,} pairs that a script drew from the held-out writers of {genres}."
    )


def _index(
    model: Model, part: Part, corpus: Writers, trials: int, seed: int
) -> tuple[Weights, str]:
    """Measures the features that a new index copies."""
    count = max(2, trials // TRIALS_A_LINEUP)
    measured = lineups.with_rates(IndexModel.read(copy_of(model)), corpus.held_out, count, seed)
    return Weights(part.config | measured.weights().config, part.arrays), (
        f"How often an answer misleads comes from up to {count:,} new line-ups in each genre, "
        "which a script drew from the held-out writers."
    )
