"""`python -m train shuffled`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from styleseam import model_folder
from styleseam.changes.everyday import SHUFFLED
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.formats.layout import LEVELS
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from train import card
from train.changes import scoring
from train.corpus.problems import Document, read_split
from train.corpus.writers import read_writers
from train.shuffled import recipe
from train.shuffled.pool import STORIES, Pool, storytellers
from train.workspace import COUNT, Workspace, chosen, workspace_options, writers_option

ABOUT = (
    "Finds the changes in problems whose sentences are out of story order, as at PAN 2026. It measures the likeness of "
    "every two sentences, groups them by author, and judges each boundary against the groups. Problems from known "
    "writers were drawn and labelled by a script."
)


@click.command(cls=Command)
@click.option("--data", type=PATH, help="PAN 2026's download: LEVEL/train, and LEVEL/validation.")
@click.option("--limit", type=COUNT, help="Use only this many of its problems a level and split.")
@writers_option(required=False)
@click.option(
    "--genre",
    multiple=True,
    help=f"Of --writers; repeatable.  [default: {' and '.join(STORIES)}, or else all]",
)
@click.option("--words", type=COUNT, help="To take from each genre.")
@click.option("--networks", type=COUNT, help="Whose logits are averaged.")
@click.option("--steps", type=COUNT, help="For each network.")
@click.option("--backbone", default=DEFAULT_NAME, show_default=True, help="A hub name or a folder.")
@click.option("--depth", type=COUNT, default=4, show_default=True, help="Layers in the trunk.")
@workspace_options()
def shuffled(
    data: Path | None,
    limit: int | None,
    writers: tuple[Path, ...],
    genre: tuple[str, ...],
    **options: Any,
) -> None:
    """Train the expert for PAN 2026, from its download, from known writers or from both. Run it again to resume."""
    if not (data or writers):
        raise click.UsageError("give --data, --writers or both")
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    backbone = pin(options.pop("backbone"), depth=options.pop("depth"))
    settings = recipe.Settings(**chosen(recipe.Settings, SHUFFLED, options))
    given, validation = (
        _read(data, split, limit) if data else [] for split in ("train", "validation")
    )
    if data and not given:
        raise StyleseamError(f"{data}: has no problems with their truths in LEVEL/train")
    pool = Pool.of(
        storytellers(read_writers(writers).fit, genre) if writers else [], given, settings.words
    )
    space = Workspace.open(**where)
    expert = recipe.train(pool, settings, space.states(backbone), space)
    source = {"recipe": "default", "backbone": asdict(backbone)}
    model_folder.save(space.output, SHUFFLED, *model_folder.merged((source, {}), expert.stored()))
    counts = [
        (name, f"{n} writers")
        for name, n in Counter(author.genre for author in pool.authors).items()
    ]
    counts += [(given[0].corpus, f"{len(given)} problems")] if given else []
    sections = {
        "Model": f"{ABOUT}\n\n{card.trunk(backbone)}\n\n{card.settings(settings)}",
        "Data": card.table(
            ["Corpus", "Fitted", "Credit and terms"],
            ([f"`{a}`", b, card.credit(a)] for a, b in counts),
        ),
    }
    if validation:
        sections["Scores"] = scoring.card_scores(
            scoring.detector(scoring.Experts(shuffled=expert)), validation
        )
    card.write_card(space, "Expert for shuffled problems", sections)
    click.echo(f"Wrote {space.output}")


def _read(root: Path, split: str, limit: int | None) -> list[Document]:
    documents = read_split(root, split)
    return [
        document
        for level in LEVELS
        for document in [d for d in documents if d.level == level][:limit]
    ]
