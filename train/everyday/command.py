"""`python -m train everyday`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam import model_folder
from styleseam.changes.everyday import EVERYDAY
from styleseam.changes.experts import ROUTER
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.segmentation.expert import BoundaryExpert
from train import card
from train.changes.command import data_options
from train.changes.data import read_splits
from train.everyday.routing import Means, fit_router, other_documents, pan_means
from train.segmentation import recipe
from train.segmentation.command import ABOUT, segmenter_options
from train.workspace import POSITIVE, Workspace, chosen, workspace_options
from train.writers import read_writers

log = logging.getLogger(__name__)
ROUTED = "A router chooses it for ordinary documents. The scores above are those of PAN's experts without the router."
REFITTED = "Everyday expert, refitted"


@click.command(cls=Command)
@segmenter_options
@click.option("--start", type=PATH, help="The change detector to add the expert to.  [default: the shipped one]")
@click.option("--refit", is_flag=True, help="Keep --start's boundary expert, and fit the rest again.")
@data_options
@workspace_options()
@click.option("--adapt-epochs", type=POSITIVE, hidden=True)
def everyday(
    writers: tuple[Path, ...], start: Path | None, verifier: Path | None, refit: bool, data: Path, **options: Any
) -> None:
    """Add a segmenter to a change detector, as its expert for ordinary documents. Run it again to resume.

    --data is what the detector was trained on: the router learns from it which texts to leave to PAN's experts.
    """
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    pan = read_splits(data, options.pop("extra"), limit=options.pop("limit"), extra_limit=options.pop("extra_limit"))
    if options.pop("adapt_epochs"):
        log.warning("--adapt-epochs has no effect, because the boundary expert adapts no layers")
    given = chosen(recipe.Settings, EVERYDAY, options)
    if refit and given.keys() - {"held_out"}:
        raise click.UsageError("--refit trains no heads, so of the sizes only --held-out applies")
    settings, base, style = (
        recipe.Settings(**given),
        model_folder.read(start, "changes"),
        model_folder.read(verifier, "verifier"),
    )
    if base.config["recipe"] != "default":
        raise StyleseamError(f"{base.path}: --start needs a model of the default recipe")
    kept = _expert(base) if refit else None
    parts, space, backbone = read_writers(writers), Workspace.open(**where), base.backbone(None)
    trunk = base.part(EVERYDAY).backbone(None) if kept else replace(backbone, depth=min(backbone.depth, recipe.DEPTH))
    config, arrays = recipe.train(parts, recipe.style_model(style, parts, space), trunk, settings, space, kept)
    cache = space.states(backbone)
    router = fit_router(pan_means(pan, cache), Means.of(other_documents(parts.fit, settings.held_out), cache))
    arrays |= {f"{ROUTER}.{name}": value for name, value in vars(router).items()}
    rest = {name: value for name, value in base.arrays.items() if not name.startswith(f"{EVERYDAY}.")}
    whole = model_folder.merged((base.config, rest), model_folder.nested(EVERYDAY, config, arrays))
    model_folder.save(space.output, "changes", *whole)
    sections = {
        name: text for name, text in card.read_card(base.path).items() if name not in ("Command", "Terms", REFITTED)
    }
    if kept:
        sections[REFITTED] = (
            f"All but its boundary expert was fitted again, on these writers.\n\n{card.writers_table(parts)}"
        )
    else:
        sections["Everyday expert"] = f"{ABOUT} {ROUTED}\n\n{card.settings(settings)}\n\n{card.writers_table(parts)}"
    card.write_card(space, "Change detector", sections, start=base.path)
    click.echo(f"Wrote {space.output}")


def _expert(base: model_folder.ModelFolder) -> BoundaryExpert | None:
    if EVERYDAY not in base.config:
        raise StyleseamError(f"{base.path}: has no everyday expert to refit; leave out --refit")
    if base.version == 1:
        log.warning("%s: a format-1 expert cannot be refitted, so a new one is trained", base.path)
        return None
    part = base.part(EVERYDAY).part("expert")
    return BoundaryExpert.read(part.config, part.arrays)
