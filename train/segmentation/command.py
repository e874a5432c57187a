"""`python -m train segmentation`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam.console import PATH, Command
from styleseam.model.weights import SEGMENTATION, STYLE
from styleseam.trunk.backbone import Backbone
from train import card, parts
from train.corpus.writers import Writers, read_writers
from train.parts import StyleSource, Trained
from train.segmentation import recipe
from train.workspace import (
    COUNT,
    POSITIVE,
    Workspace,
    chosen,
    stacked,
    take_workspace_options,
    workspace_options,
    writers_option,
)

ABOUT = (
    "A scan of every span by style, a boundary expert on the frozen trunk, and a calibrated model "
    "over the two. It is fitted on the style part, whose data and terms apply too. The documents "
    "were spliced and labelled by a script."
)


segmenter_options = stacked(
    writers_option(required=True),
    click.option(
        "--verifier",
        type=PATH,
        help="One trained on the same --writers.  [default: the shipped one]",
    ),
    click.option(
        "--documents", type=COUNT, help="Short ones to splice from each genre, for the expert."
    ),
    click.option(
        "--held-out", type=click.IntRange(30), help="Documents from each genre's held-out writers."
    ),
    click.option("--heads", type=COUNT, help="In the boundary expert."),
    click.option("--epochs", type=POSITIVE, help="For each of those heads."),
)


@click.command(cls=Command)
@segmenter_options
@click.option(
    "--depth",
    type=COUNT,
    default=recipe.DEPTH,
    show_default=True,
    help="Layers of the verifier's backbone.",
)
@workspace_options()
def segmentation(
    writers: tuple[Path, ...], verifier: Path | None, depth: int, **options: Any
) -> None:
    """Train the model that `analyze` uses. Run it again to resume."""
    where = take_workspace_options(options)
    settings = recipe.Settings(**chosen(recipe.Settings, "segmentation", options))
    source = StyleSource.open(verifier)
    corpus = read_writers(writers)
    space = Workspace.open(**where)
    backbone = replace(source.backbone, depth=depth)
    weights = recipe.train(corpus, source.verifier, backbone, settings, space)
    chapter = segmenter_chapter(backbone, settings, corpus, space)
    parts.save(space, {STYLE: source.style, SEGMENTATION: Trained(weights, chapter)})
    click.echo(f"Wrote {space.output}")


def segmenter_chapter(
    backbone: Backbone, settings: recipe.Settings, corpus: Writers, space: Workspace
) -> card.Chapter:
    """Returns the card's chapter on a new segmentation part."""
    return {
        "Model": f"{ABOUT}\n\n{card.trunk(backbone)}\n\n{card.settings(settings)}",
        "Data": card.writers_table(corpus),
        "Command": card.command(space),
    }
