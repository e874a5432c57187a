"""`python -m train everyday`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam.changes.names import EVERYDAY
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES, SEGMENTATION, STYLE, Part
from styleseam.segmentation.expert import BoundaryExpert
from train import card, parts
from train.changes.command import data_options
from train.corpus.problems import read_splits
from train.corpus.writers import read_writers
from train.everyday import recipe
from train.parts import StyleSource, Trained
from train.segmentation import recipe as segmenting
from train.segmentation.command import segmenter_chapter, segmenter_options
from train.workspace import COUNT, Workspace, chosen, take_workspace_options, workspace_options

log = logging.getLogger(__name__)
REFITTED = "Refitted"


@click.command(cls=Command)
@segmenter_options
@click.option(
    "--problems", type=COUNT, help="To splice from all genres, for the expert that `predict` uses."
)
@click.option(
    "--start", type=PATH, help="The change detector to add them to.  [default: the shipped one]"
)
@click.option("--refit", is_flag=True, help="Keep --start's heads, and fit the rest again.")
@data_options("PAN's download: LEVEL/train, and LEVEL/validation.", required=False)
@workspace_options()
def everyday(
    writers: tuple[Path, ...],
    start: Path | None,
    verifier: Path | None,
    refit: bool,
    problems: int | None,
    data: Path | None,
    extra: tuple[Path, ...],
    limit: int | None,
    extra_limit: int | None,
    **options: Any,
) -> None:
    """Train an everyday expert for `predict`, and a segmenter for `analyze`.

    With --data, which is what the detector was trained on, the router learns anew which texts to
    leave to PAN's experts. Without it, --start keeps its router. Run it again to resume.
    """
    where = take_workspace_options(options)
    given = chosen(segmenting.Settings, EVERYDAY, options)
    if refit and (problems or given.keys() - {"held_out"}):
        raise click.UsageError("--refit trains no heads, so of the sizes only --held-out applies")
    model = Model.load(start)
    base = parts.starting_part(model, CHANGES, "--start")
    if data is None and EVERYDAY not in base.config:
        raise StyleseamError(f"{base.folder}: has no router to keep; give the --data that it had")
    pan = read_splits(data, extra, limit=limit, extra_limit=extra_limit) if data else None
    source = StyleSource.open(verifier)
    kept = _segmenter(model, base) if refit else None
    corpus = read_writers(writers)
    space = Workspace.open(**where)

    sizes = segmenting.Settings(**given)
    settings = recipe.Settings.like(sizes, corpus, problems=problems, epochs=given.get("epochs"))
    changes = recipe.train(
        base, pan, corpus, source.verifier.style, settings, space, refit=bool(kept)
    )
    expert = None
    if kept:
        expert = BoundaryExpert.read(kept.config["expert"], kept.under("expert."))
    backbone = model.backbone(kept or base)
    backbone = replace(backbone, depth=min(backbone.depth, segmenting.DEPTH))
    segmentation = segmenting.train(corpus, source.verifier, backbone, sizes, space, expert)

    if kept:
        note = "All but the heads was fitted again, on these writers."
        refitted = {REFITTED: f"{note}\n\n{card.writers_table(corpus)}"}
        changes_chapter = _continued(base, refitted, space)
        segmentation_chapter = _continued(kept, refitted, space)
    else:
        added = {"Everyday expert": recipe.about(settings, corpus)}
        changes_chapter = _continued(base, added, space)
        segmentation_chapter = segmenter_chapter(backbone, sizes, corpus, space)
    trained = {
        STYLE: source.style,
        CHANGES: Trained(changes, changes_chapter),
        SEGMENTATION: Trained(segmentation, segmentation_chapter),
    }
    parts.save(space, trained)
    click.echo(f"Wrote {space.output}")


def _segmenter(model: Model, base: Part) -> Part | None:
    """Returns the segmenter that goes with a detector, for --refit."""
    if EVERYDAY not in base.config:
        raise StyleseamError(f"{base.folder}: has no everyday expert to refit; leave out --refit")
    if model.path and not model.holds(SEGMENTATION):
        log.warning("%s: has no segmenter to refit, so new heads are trained", model.path)
        return None
    return model.part(SEGMENTATION)


def _continued(start: Part, sections: card.Chapter, space: Workspace) -> card.Chapter:
    """Returns the chapter of `start`, with these sections and this command."""
    earlier = card.chapter_of(start)
    earlier.pop(REFITTED, None)
    return card.continued(earlier, sections, space)
