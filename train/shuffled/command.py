"""`python -m train shuffled`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from styleseam.changes.experts import Experts
from styleseam.console import PATH, Command
from styleseam.detector import with_experts
from styleseam.errors import StyleseamError
from styleseam.formats.layout import LEVELS
from styleseam.model.loader import Model, backbone_settings
from styleseam.model.weights import SHUFFLED
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from train import card, parts
from train.changes import scoring
from train.corpus.problems import Problem, of_level, read_split
from train.corpus.writers import read_writers
from train.credits import credit
from train.shuffled import recipe
from train.shuffled.pool import STORIES, Pool, storytellers
from train.workspace import (
    COUNT,
    Workspace,
    chosen,
    take_workspace_options,
    workspace_options,
    writers_option,
)

ABOUT = (
    "Finds the changes in problems whose sentences are out of story order, as at PAN 2026. It "
    "measures the likeness of every two sentences, groups them by author, and judges each boundary "
    "against the groups. Problems from known writers were drawn and labelled by a script."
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
    """Train the expert for PAN 2026, from its download, from known writers or from both.

    Run it again to resume.
    """
    if not (data or writers):
        raise click.UsageError("give --data, --writers or both")
    where = take_workspace_options(options)
    backbone = pin(options.pop("backbone"), depth=options.pop("depth"))
    settings = recipe.Settings(**chosen(recipe.Settings, SHUFFLED, options))
    given = _read(data, "train", limit) if data else []
    validation = _read(data, "validation", limit) if data else []
    if data and not given:
        raise StyleseamError(f"{data}: has no problems with their truths in LEVEL/train")
    known = storytellers(read_writers(writers).fit, genre) if writers else []
    pool = Pool.of(known, given, settings.words)
    space = Workspace.open(**where)
    expert = recipe.train(pool, settings, space.states(backbone), space)
    weights = expert.weights().with_config(**backbone_settings(backbone))
    parts.save_weights(space, {SHUFFLED: weights})
    chapter = {
        "Model": f"{ABOUT}\n\n{card.trunk(backbone)}\n\n{card.settings(settings)}",
        "Data": _data(pool, given),
    }
    if validation:
        detector = with_experts(Model.load(space.output), Experts(shuffled=expert))
        chapter["Scores"] = scoring.card_scores(detector, validation)
    parts.save_card(space, {SHUFFLED: chapter | {"Command": card.command(space)}})
    click.echo(f"Wrote {space.output}")


def _read(root: Path, split: str, limit: int | None) -> list[Problem]:
    problems = read_split(root, split)
    return [problem for level in LEVELS for problem in of_level(problems, level, limit)]


def _data(pool: Pool, given: list[Problem]) -> str:
    """Returns the card's table of the data."""
    writers = Counter(author.genre for author in pool.authors)
    sizes = [(genre, f"{count} writers") for genre, count in writers.items()]
    if given:
        sizes.append((given[0].corpus, f"{len(given)} problems"))
    rows = ([f"`{corpus}`", size, credit(corpus)] for corpus, size in sizes)
    return card.table(["Corpus", "Fitted", "Credit and terms"], rows)
