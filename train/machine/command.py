"""`python -m train machine`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from styleseam.console import PATH, Command
from styleseam.machine.model import MachineModel
from styleseam.model.loader import backbone_settings
from styleseam.model.weights import MACHINE
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from train import card, parts
from train.corpus.writers import read_genres
from train.credits import credit
from train.machine import recipe
from train.machine.corpus import by_people, read_labelled
from train.machine.examples import Example
from train.segmentation.recipe import DEPTH
from train.workspace import (
    COUNT,
    POSITIVE,
    Workspace,
    chosen,
    take_workspace_options,
    workspace_options,
    writers_option,
)

ABOUT = (
    "Tells whether a language model wrote a text, or 150 words or more of it. A linear model of "
    "runs of words and a head on the trunk's states score each sentence. A passage counts for "
    "more if it stands out from the rest of its document. The ratio and the threshold come from "
    "scores of sources that had been left out of training, and allow for the worst of them. Texts "
    "that a model only polished were not used."
)


@click.command(cls=Command)
@click.option(
    "--data",
    type=PATH,
    multiple=True,
    required=True,
    help="A .jsonl file of text and label, such as PAN's, or a folder of them. Repeat it for more.",
)
@writers_option(required=False)
@click.option("--words", type=COUNT, help="Of each source's people, for the trunk to read.")
@click.option("--long-texts", type=COUNT, help="Of each source's people, for it to read as well.")
@click.option("--splices", type=COUNT, help="People's texts that get a machine's passage.")
@click.option("--folds", type=click.IntRange(2), help="Each source is left out in one of them.")
@click.option("--epochs", type=POSITIVE, help="For the head.")
@click.option("--backbone", default=DEFAULT_NAME, show_default=True, help="A hub name or a folder.")
@click.option(
    "--depth",
    type=COUNT,
    default=DEPTH,
    show_default=True,
    help="Layers in the trunk. `analyze` uses the head only if its segmenter has the same trunk.",
)
@workspace_options()
def machine(data: tuple[Path, ...], writers: tuple[Path, ...], **options: Any) -> None:
    """Train the part that tells machine-written text. The --writers are more people.

    Run it again to resume.
    """
    where = take_workspace_options(options)
    backbone = pin(options.pop("backbone"), depth=options.pop("depth"))
    settings = recipe.Settings(**chosen(recipe.Settings, MACHINE, options))
    texts = read_labelled(data) + by_people(read_genres(writers))
    space = Workspace.open(**where)
    trainer = recipe.Trainer(texts, settings, space.states(backbone), space)
    model = trainer.cross_validate().model(trainer.scorers())
    chapter = {
        "Model": f"{ABOUT}\n\n{card.trunk(backbone)}\n\n{card.settings(settings)}",
        "Data": _data(trainer.examples),
        "False alarms": _false_alarms(model),
        "Command": card.command(space),
    }
    weights = model.weights().with_config(**backbone_settings(backbone))
    parts.save(space, {MACHINE: parts.Trained(weights, chapter)})
    click.echo(f"{chapter['False alarms']}\nWrote {space.output}")


def _data(examples: Sequence[Example]) -> str:
    """Returns the card's table of the data."""
    people = Counter(each.text.source for each in examples if not each.by_machine.any())
    machines = Counter(each.text.source for each in examples if each.by_machine.any())
    rows = (
        [f"`{source}`", people[source], machines[source], credit(source)]
        for source in sorted(people | machines)
    )
    return card.table(["Source", "People's texts", "With a machine's", "Credit and terms"], rows)


def _false_alarms(model: MachineModel) -> str:
    overall, worst = model.full.record.false_alarm_rates
    return (
        f"With its source left out, a person's text was found {overall:.2%} of the time, and "
        f"{worst:.1%} in the worst source. The threshold was set on those same texts."
    )
