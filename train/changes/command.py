"""`python -m train changes`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from styleseam.console import PATH, Command
from styleseam.detector import ChangeDetector
from styleseam.formats.layout import LEVELS
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES, PAPER_RECIPE, STYLE, Weights
from styleseam.trunk.backbone import Backbone
from train import card, ownership, parts
from train.changes import baselines, default_recipe, paper_recipe, scoring
from train.corpus.problems import Splits, read_splits
from train.corpus.writers import Writers, read_writers
from train.credits import credit
from train.everyday import recipe as everyday
from train.parts import StyleSource
from train.workspace import (
    AMOUNT,
    COUNT,
    POSITIVE,
    Workspace,
    chosen,
    take_workspace_options,
    workspace_options,
    writers_option,
)

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
PAPER_SUMMARY = (
    "Three fully fine-tuned sentence-pair cross-encoders, and a gate over their [CLS] states."
)
HELD_OUT_NOTE = (
    "Checkpoints, calibration and thresholds come from the held-out problems, which are part of "
    "the training split."
)


def data_options(*, required: bool) -> Decorator:
    """Adds the options that name PAN's downloads."""
    about_data = "PAN's download: LEVEL/train, and LEVEL/validation."
    about_extra = "Another edition, less what it shares with a validation split."
    options = [
        click.option("--data", type=PATH, required=required, help=about_data),
        click.option("--extra", type=PATH, multiple=True, help=about_extra),
        click.option("--limit", type=COUNT, help="Use only this many problems a level and split."),
        click.option("--extra-limit", type=COUNT, help="The same for each --extra."),
    ]

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


@click.command(cls=Command)
@data_options(required=True)
@writers_option(required=False)
@click.option(
    "--verifier",
    type=PATH,
    help="With --writers: one trained on the same writers.  [default: the shipped one]",
)
@click.option(
    "--problems",
    type=click.IntRange(90),
    help="With --writers: the number to splice for the everyday expert.",
)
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
    writers: tuple[Path, ...],
    verifier: Path | None,
    problems: int | None,
    recipe: str,
    **options: Any,
) -> None:
    """Train a change detector. Run it again to resume. docs/training.md has each recipe's defaults.

    With --writers, the default recipe also trains the router, and an everyday expert for other text.
    """
    where = take_workspace_options(options)
    if writers and recipe == PAPER_RECIPE:
        raise click.UsageError("--writers does not apply to the paper recipe")
    if (verifier or problems) and not writers:
        raise click.UsageError("--verifier and --problems go with --writers")
    kind = paper_recipe.Settings if recipe == PAPER_RECIPE else default_recipe.Settings
    settings = kind(**chosen(kind, recipe, options))
    splits = read_splits(data, extra, limit=limit, extra_limit=extra_limit)
    if isinstance(settings, paper_recipe.Settings):
        space = Workspace.open(**where, writes=ownership.model_with_transformers(LEVELS))
        _train_paper(splits, settings, space)
    else:
        corpus = read_writers(writers) if writers else None
        source = StyleSource.open(verifier) if writers else None
        space = Workspace.open(**where)
        _train_default(splits, settings, corpus, source, problems, space)
    click.echo(f"Wrote {space.output}")


def _train_paper(splits: Splits, settings: paper_recipe.Settings, space: Workspace) -> None:
    parts.save_weights(space, {CHANGES: paper_recipe.train(splits, settings, space)})
    detector = ChangeDetector.load(space.output, device=space.device.type, threads=space.threads)
    chapter = {
        "Model": f"{PAPER_SUMMARY}\n\n{card.settings(settings)}",
        "Data": _data(splits),
        "Scores": scoring.card_scores(detector, splits.validation),
    }
    if settings.baselines and splits.validation:
        scores = baselines.scores(splits, settings, space)
        rows = ([name, *(f"{f1:.3f}" for f1 in row)] for name, row in scores.items())
        chapter["Baselines"] = card.table(["F1-macro", *LEVELS], rows)
    parts.save_card(space, {CHANGES: chapter | {"Command": card.command(space)}})


def _train_default(
    splits: Splits,
    settings: default_recipe.Settings,
    corpus: Writers | None,
    source: StyleSource | None,
    problems: int | None,
    space: Workspace,
) -> None:
    start = None
    if settings.start:
        start = parts.starting_part(Model.load(settings.start), CHANGES, "--start")
    earlier = card.chapter_of(start) if start else {}
    experts = default_recipe.trained(splits, settings, start, space)
    chapter = {"Model": f"{_summary(experts)}\n\n{card.settings(settings)}", "Data": _data(splits)}
    if "Data" in earlier:
        chapter["Data"] += (
            f"\n\nThe model that it started from had these data.\n\n{earlier['Data']}"
        )
    weights = {CHANGES: experts}
    chapters = {CHANGES: chapter}
    if corpus and source:
        sizes = everyday.Settings(heads=settings.heads)
        if problems:
            sizes = replace(sizes, problems=problems, held_out_problems=problems // 3)
        style = source.verifier.style
        weights[CHANGES] = everyday.train(experts, splits, corpus, style, sizes, space)
        chapter["Everyday expert"] = everyday.about(sizes, corpus)
        weights[STYLE] = source.style.weights
        chapters[STYLE] = source.style.chapter
    parts.save_weights(space, weights)
    detector = scoring.cached_detector(space.output, space)
    chapter["Scores"] = scoring.card_scores(detector, splits.validation)
    chapter["Command"] = card.command(space, earlier)
    parts.save_card(space, chapters)


def _summary(experts: Weights) -> str:
    trunk = card.trunk(Backbone(**experts.config["backbone"]))
    summary = f"An easy, a medium and a hard expert, and a gate. {trunk}"
    if adapted := experts.config["shape"]["adapted"]:
        summary += f" Experts with top layers of their own: {', '.join(adapted)}."
    return summary


def _data(splits: Splits) -> str:
    fitted = Counter(problem.corpus for problem in splits.fit)
    held_out = Counter(problem.corpus for problem in splits.held_out)
    rows = [[f"`{name}`", fitted[name], held_out[name], credit(name)] for name in held_out]
    table = card.table(["Corpus", "Problems fitted", "Held out", "Credit and terms"], rows)
    return f"{table}\n\n{HELD_OUT_NOTE}"
