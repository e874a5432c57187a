"""`python -m train segmentation`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam import model_folder
from styleseam.console import PATH, Command
from train import card
from train.corpus.writers import read_writers
from train.segmentation import recipe
from train.workspace import COUNT, POSITIVE, Workspace, chosen, workspace_options, writers_option

ABOUT = (
    "A scan of every span by style, a boundary expert on the frozen trunk, and a calibrated model over the two. It "
    "holds a copy of the verifier's style encoder, whose data and terms apply too. The documents were spliced and "
    "labelled by a script."
)


def segmenter_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--epochs", type=POSITIVE, help="For each of those heads."),
        click.option("--heads", type=COUNT, help="In the boundary expert."),
        click.option(
            "--held-out",
            type=click.IntRange(30),
            help="Documents from each genre's held-out writers.",
        ),
        click.option(
            "--documents", type=COUNT, help="Short ones to splice from each genre, for the expert."
        ),
        click.option(
            "--verifier",
            type=PATH,
            help="One trained on the same --writers.  [default: the shipped one]",
        ),
        writers_option(required=True),
    ):
        command = option(command)
    return command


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
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    settings, style = (
        recipe.Settings(**chosen(recipe.Settings, "segmentation", options)),
        model_folder.read(verifier, "verifier"),
    )
    parts, space = read_writers(writers), Workspace.open(**where)
    hybrid, backbone = (
        recipe.style_model(style, parts, space),
        replace(style.backbone(None), depth=depth),
    )
    model_folder.save(
        space.output, "segmentation", *recipe.train(parts, hybrid, backbone, settings, space)
    )
    model = f"{ABOUT}\n\n{card.trunk(backbone)}\n\n{card.settings(settings)}"
    card.write_card(space, "Segmenter", {"Model": model, "Data": card.writers_table(parts)})
    click.echo(f"Wrote {space.output}")
