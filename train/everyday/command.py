"""`python -m train everyday`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam import model_folder
from styleseam.changes.everyday import EVERYDAY
from styleseam.changes.models import SEGMENTER
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.model_folder import ModelFolder
from styleseam.segmentation.expert import BoundaryExpert
from train import card
from train.changes.command import data_options
from train.corpus.problems import read_splits
from train.corpus.writers import read_writers
from train.everyday import recipe
from train.segmentation import recipe as segmenting
from train.segmentation.command import ABOUT, segmenter_options
from train.workspace import COUNT, POSITIVE, Workspace, chosen, workspace_options

log = logging.getLogger(__name__)
REFITTED = "Everyday expert, refitted"


@click.command(cls=Command)
@segmenter_options
@click.option(
    "--problems", type=COUNT, help="To splice from all genres, for the expert that `predict` uses."
)
@click.option(
    "--start", type=PATH, help="The change detector to add them to.  [default: the shipped one]"
)
@click.option("--refit", is_flag=True, help="Keep --start's heads, and fit the rest again.")
@data_options
@workspace_options()
@click.option("--adapt-epochs", type=POSITIVE, hidden=True)
def everyday(
    writers: tuple[Path, ...],
    start: Path | None,
    verifier: Path | None,
    refit: bool,
    data: Path,
    **options: Any,
) -> None:
    """Give a change detector an everyday expert for `predict`, and a segmenter for `analyze`. Run it again to resume.

    --data is what the detector was trained on: the router learns from it which texts to leave to PAN's experts.
    """
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    pan = read_splits(
        data,
        options.pop("extra"),
        limit=options.pop("limit"),
        extra_limit=options.pop("extra_limit"),
    )
    if options.pop("adapt_epochs"):
        log.warning("--adapt-epochs has no effect, because the everyday expert adapts no layers")
    problems, given = options.pop("problems"), chosen(segmenting.Settings, EVERYDAY, options)
    if refit and (problems or given.keys() - {"held_out"}):
        raise click.UsageError("--refit trains no heads, so of the sizes only --held-out applies")
    base, style = model_folder.read(start, "changes"), model_folder.read(verifier, "verifier")
    if base.config["recipe"] != "default":
        raise StyleseamError(f"{base.path}: --start needs a model of the default recipe")
    kept = _segmenter(base, start) if refit else None
    parts, space, sizes = (
        read_writers(writers),
        Workspace.open(**where),
        segmenting.Settings(**given),
    )
    settings = recipe.Settings.like(sizes, parts, problems)
    hybrid = segmenting.style_model(style, parts, space)
    whole = recipe.train(base, pan, parts, hybrid, settings, space, refit=bool(kept))
    expert = BoundaryExpert.read(kept.config["expert"], kept.under("expert.")) if kept else None
    trunk = (kept or base).backbone(None)
    trunk = replace(trunk, depth=min(trunk.depth, segmenting.DEPTH))
    segmenter = model_folder.nested(
        SEGMENTER, *segmenting.train(parts, hybrid, trunk, sizes, space, expert)
    )
    rest = {name: value for name, value in whole[1].items() if not name.startswith(f"{SEGMENTER}.")}
    model_folder.save(space.output, "changes", *model_folder.merged((whole[0], rest), segmenter))
    sections = {
        name: text
        for name, text in card.read_card(base.path).items()
        if name not in ("Command", "Terms", REFITTED)
    }
    if kept:
        sections[REFITTED] = (
            f"All but the heads was fitted again, on these writers.\n\n{card.writers_table(parts)}"
        )
    else:
        sections["Everyday expert"] = recipe.about(settings, parts)
        sections["Segmenter"] = f"{ABOUT}\n\n{card.settings(sizes)}"
    card.write_card(space, "Change detector", sections, start=base.path)
    click.echo(f"Wrote {space.output}")


def _segmenter(base: ModelFolder, start: Path | None) -> ModelFolder | None:
    """The one that goes with a detector."""
    if EVERYDAY not in base.config:
        raise StyleseamError(f"{base.path}: has no everyday expert to refit; leave out --refit")
    if start is None:
        return model_folder.read(None, "segmentation")
    if SEGMENTER not in base.config:
        log.warning(
            "%s: has no segmenter that can be refitted, so new heads are trained", base.path
        )
        return None
    return base.part(SEGMENTER)
