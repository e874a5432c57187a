"""`python -m train changes`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from styleseam import ChangeDetector, model_folder
from styleseam.console import PATH, Command
from styleseam.formats.layout import LEVELS
from styleseam.verification.hybrid import Hybrid
from train import card, ownership
from train.changes import baselines, default_recipe, paper_recipe, scoring
from train.corpus.problems import Splits, read_splits
from train.corpus.writers import read_writers
from train.everyday import recipe as everyday
from train.workspace import (
    AMOUNT,
    COUNT,
    POSITIVE,
    Workspace,
    chosen,
    workspace_options,
    writers_option,
)


def data_options(command: Any) -> Any:
    for option in (
        click.option("--extra-limit", type=COUNT, help="The same for each --extra."),
        click.option("--limit", type=COUNT, help="Use only this many problems a level and split."),
        click.option(
            "--extra",
            type=PATH,
            multiple=True,
            help="Another edition, less what it shares with a validation split.",
        ),
        click.option(
            "--data",
            type=PATH,
            required=True,
            help="PAN's download: LEVEL/train, and LEVEL/validation.",
        ),
    ):
        command = option(command)
    return command


@click.command(cls=Command)
@data_options
@writers_option(required=False)
@workspace_options()
@click.option(
    "--recipe", type=click.Choice(["default", "paper"]), default="default", show_default=True
)
@click.option(
    "--backbone", help="A hub name or a folder. With the paper's recipe, for all three experts."
)
@click.option("--epochs", type=POSITIVE, help="For each expert.")
@click.option("--batch-size", type=COUNT)
@click.option("--learning-rate", type=POSITIVE)
@click.option("--weight-decay", type=AMOUNT)
@click.option(
    "--level-weight",
    type=AMOUNT,
    help="The factor on the level's cross-entropy in the gate's loss.",
)
@click.option("--depth", type=COUNT, help="Default recipe: layers in the trunk.")
@click.option("--heads", type=COUNT, help="Default recipe: heads on the trunk for each expert.")
@click.option(
    "--shared-epochs", type=POSITIVE, help="Default recipe: on all levels, before the experts part."
)
@click.option(
    "--adapt-epochs", type=AMOUNT, help="Default recipe: adapt two top layers, for so many epochs."
)
@click.option(
    "--adapt",
    type=click.Choice(LEVELS),
    multiple=True,
    help="Default recipe: a level to adapt; repeatable.",
)
@click.option(
    "--adapt-limit",
    type=COUNT,
    help="Default recipe: adapt on only this many problems a level and edition.",
)
@click.option(
    "--start",
    type=PATH,
    help="Default recipe: keep the heads of this model, trained on this data or part of it.",
)
@click.option("--rank", type=COUNT, help="Default recipe: of each adaptation.")
@click.option("--easy-backbone", help="Paper's recipe.")
@click.option("--medium-backbone", help="Paper's recipe.")
@click.option("--hard-backbone", help="Paper's recipe.")
@click.option("--max-tokens", type=click.IntRange(8), help="Paper's recipe: in a pair.")
@click.option("--gate-size", type=COUNT, help="Paper's recipe: the gate's hidden layer.")
@click.option("--gate-epochs", type=POSITIVE, help="Paper's recipe.")
@click.option("--gate-learning-rate", type=POSITIVE, help="Paper's recipe.")
@click.option(
    "--augment/--no-augment", default=None, help="Paper's recipe: add pairs for the gate."
)
@click.option(
    "--baselines/--no-baselines",
    default=None,
    help="Paper's recipe: score its baselines too, in the card.",
)
def changes(
    data: Path,
    extra: tuple[Path, ...],
    limit: int | None,
    extra_limit: int | None,
    recipe: str,
    **options: Any,
) -> None:
    """Train a change detector. Run it again to resume. docs/training.md has each recipe's defaults.

    With --writers, the default recipe also trains an everyday expert for other text, and the router.
    """
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    if (folders := options.pop("writers")) and recipe == "paper":
        raise click.UsageError("--writers does not apply to the paper recipe")
    kind = paper_recipe.Settings if recipe == "paper" else default_recipe.Settings
    settings = kind(**chosen(kind, recipe, options))
    splits = read_splits(data, extra, limit=limit, extra_limit=extra_limit)
    writers = read_writers(folders) if folders else None
    writes = ownership.model_with_transformers(LEVELS) if recipe == "paper" else ownership.MODEL
    space = Workspace.open(**where, writes=writes)
    added = {}
    if isinstance(settings, paper_recipe.Settings):
        paper_recipe.train(splits, settings, space)
        detector = ChangeDetector.load(
            space.output, device=space.device.type, threads=space.threads
        )
        summary = "Three fully fine-tuned sentence-pair cross-encoders, and a gate over their [CLS] states."
    else:
        experts = default_recipe.trained(splits, settings, space)
        stored = experts.config, experts.arrays
        if writers:
            sizes, style = (
                everyday.Settings(heads=settings.heads),
                Hybrid.read(model_folder.read(None, "verifier")),
            )
            stored = everyday.train(experts, splits, writers, style, sizes, space)
            added = {"Everyday expert": everyday.about(sizes, writers)}
        model_folder.save(space.output, "changes", *stored)
        detector = scoring.cached_detector(space.output, space)
        summary = (
            f"An easy, a medium and a hard expert, and a gate. {card.trunk(experts.backbone(None))}"
        )
        if adapted := experts.config["shape"]["adapted"]:
            summary += f" Experts with top layers of their own: {', '.join(adapted)}."
    summary += "\n\n" + card.settings(settings)
    scores = scoring.card_scores(detector, splits.validation)
    sections = {"Model": summary, "Data": _data(splits), **added, "Scores": scores}
    if isinstance(settings, paper_recipe.Settings) and settings.baselines and splits.validation:
        rows = baselines.scores(splits, settings, space).items()
        sections["Baselines"] = card.table(
            ["F1-macro", *LEVELS], ([name, *(f"{x:.3f}" for x in row)] for name, row in rows)
        )
    card.write_card(space, "Change detector", sections, start=options["start"])
    click.echo(f"Wrote {space.output}")


def _data(splits: Splits) -> str:
    fit, held_out = (
        Counter(document.corpus for document in part) for part in (splits.fit, splits.held_out)
    )
    rows = [
        (f"`{corpus}`", fit[corpus], held_out[corpus], card.credit(corpus)) for corpus in held_out
    ]
    note = "Checkpoints, calibration and thresholds come from the held-out problems, which are part of the training split."
    return (
        card.table(["Corpus", "Problems fitted", "Held out", "Credit and terms"], rows)
        + "\n\n"
        + note
    )
