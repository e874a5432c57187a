"""`python -m train changes`."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from styleseam.changes.names import EVERYDAY
from styleseam.console import PATH, Command
from styleseam.detector import ChangeDetector
from styleseam.formats.layout import LEVELS
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES, PAPER_RECIPE, STYLE, Weights
from styleseam.trunk.backbone import Backbone
from train import card, ownership, parts
from train.changes import baselines, default_recipe, paper_recipe, scoring
from train.corpus.problems import Splits, read_flat, read_splits
from train.corpus.writers import Writers, read_writers
from train.credits import credit
from train.everyday import recipe as everyday
from train.parts import StyleSource, Trained
from train.tuning import recipe as tuning
from train.tuning import trial
from train.workspace import (
    AMOUNT,
    COUNT,
    POSITIVE,
    Decorator,
    Workspace,
    chosen,
    stacked,
    take_workspace_options,
    workspace_options,
    writers_option,
)

PAPER_SUMMARY = (
    "Three fully fine-tuned sentence-pair cross-encoders, and a gate over their [CLS] states."
)
HELD_OUT_NOTE = (
    "Checkpoints, calibration and thresholds come from the held-out problems, which are part of "
    "the training split."
)


@dataclass(frozen=True)
class _EverydayPlan:
    """What an everyday expert is to be trained from."""

    writers: Writers
    source: StyleSource
    settings: everyday.Settings


def data_options(about_data: str, *, required: bool) -> Decorator:
    """Adds the options that name PAN's downloads."""
    about_extra = "Another edition, less what it shares with a validation split."
    return stacked(
        click.option("--data", type=PATH, required=required, help=about_data),
        click.option("--extra", type=PATH, multiple=True, help=about_extra),
        click.option("--limit", type=COUNT, help="Use only this many problems a level and split."),
        click.option("--extra-limit", type=COUNT, help="The same for each --extra."),
    )


@click.command(cls=Command)
@data_options("A flat folder of problems and truths, or PAN's download.", required=True)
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
    help="The model to go on from.  [default: the shipped one for a flat folder, or else none]",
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
    """Tune the change detector on your own problems, or train one on PAN's download.

    A flat folder tunes the shipped model, or --start. The new weights are kept only if they win on
    problems that are held out.

    A download has LEVEL/train, and perhaps LEVEL/validation. With --writers, the default recipe
    also trains the router, and an everyday expert for other text.

    Run it again to resume. docs/training.md has each recipe's defaults.
    """
    where = take_workspace_options(options)
    is_paper = recipe == PAPER_RECIPE
    if writers and is_paper:
        raise click.UsageError("--writers does not apply to the paper recipe")
    if (verifier or problems) and not writers:
        raise click.UsageError("--verifier and --problems go with --writers")

    own_problems = read_flat(data)
    if own_problems is not None:
        if is_paper or writers or extra or extra_limit:
            raise click.UsageError(
                f"{data} has no level folders, which --recipe paper, --writers and --extra need"
            )
        settings = tuning.Settings(**chosen(tuning.Settings, "tuning", options))
        fit, held_out = tuning.split(own_problems[:limit], data)
        space = Workspace.open(**where)
        tuned, report = tuning.tune(fit, held_out, settings, space)
        parts.save(space, tuned)
        click.echo(report)
    elif is_paper:
        paper = paper_recipe.Settings(**chosen(paper_recipe.Settings, recipe, options))
        splits = read_splits(data, extra, limit=limit, extra_limit=extra_limit)
        space = Workspace.open(**where, writes=ownership.model_with_transformers(LEVELS))
        _train_paper(splits, paper, space)
    else:
        default = default_recipe.Settings(**chosen(default_recipe.Settings, recipe, options))
        splits = read_splits(data, extra, limit=limit, extra_limit=extra_limit)
        plan = None
        if writers:
            sizes = everyday.Settings(heads=default.heads)
            if problems:
                sizes = replace(sizes, problems=problems, held_out_problems=problems // 3)
            plan = _EverydayPlan(read_writers(writers), StyleSource.open(verifier), sizes)
        space = Workspace.open(**where)
        _train_default(splits, default, plan, space)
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
    splits: Splits, settings: default_recipe.Settings, plan: _EverydayPlan | None, space: Workspace
) -> None:
    if settings.start:
        trained = _go_on_from_start(splits, settings, space)
        use = "also decided between the starting weights and the new ones"
    else:
        experts = default_recipe.trained(splits, settings, None, space)
        chapter = {"Model": _summary(experts, settings), "Data": _data(splits)}
        trained = {CHANGES: Trained(experts, chapter)}
        use = scoring.UNUSED
    chapter = trained[CHANGES].chapter
    if plan:
        style = plan.source.verifier.style
        base = trained[CHANGES].weights
        weights = everyday.train(base, splits, plan.writers, style, plan.settings, space)
        chapter["Everyday expert"] = everyday.about(plan.settings, plan.writers)
        trained[CHANGES] = Trained(weights, chapter)
        trained[STYLE] = plan.source.style

    # Scoring takes long, so the weights are saved first.
    parts.save_weights(space, {name: part.weights for name, part in trained.items()})
    detector = scoring.cached_detector(space.output, space)
    scores = {"Scores": scoring.card_scores(detector, splits.validation, use)}
    chapters = {name: part.chapter for name, part in trained.items()}
    parts.save_card(space, chapters | {CHANGES: card.continued(chapter, scores, space)})


def _go_on_from_start(
    splits: Splits, settings: default_recipe.Settings, space: Workspace
) -> dict[str, Trained]:
    """Returns the parts of --start, with new experts for PAN's levels if those win.

    They are judged on the validation split or, if there is none, on a fifth of the problems.
    """
    model = Model.load(settings.start)
    trained = parts.for_predict(model)
    start = model.part(CHANGES)
    judged = splits.validation
    if not judged:
        judged = splits.fit[1::5]
        set_aside = set(judged)
        splits = replace(
            splits, fit=[problem for problem in splits.fit if problem not in set_aside]
        )
    experts = default_recipe.trained(splits, settings, start, space)
    if EVERYDAY in start.config:  # It reads the trunk alone, which has not changed.
        experts = experts.with_section(EVERYDAY, start.section(EVERYDAY))
    candidate = {name: part.weights for name, part in trained.items()} | {CHANGES: experts}
    contest = trial.contest(settings.start, candidate, judged, space)
    click.echo(contest.verdict())

    chapter = card.appended(
        trained[CHANGES].chapter, tuning.TUNING, f"{contest.verdict()}\n\n{_data(splits)}"
    )
    if contest.is_won():
        trained[CHANGES] = Trained(experts, chapter | {"Model": _summary(experts, settings)})
    else:
        trained[CHANGES] = replace(trained[CHANGES], chapter=chapter)
    return trained


def _summary(experts: Weights, settings: default_recipe.Settings) -> str:
    """Returns the card's section on the model."""
    trunk = card.trunk(Backbone(**experts.config["backbone"]))
    summary = f"An easy, a medium and a hard expert, and a gate. {trunk}"
    adapted = experts.config["shape"]["adapted"]
    if adapted:
        summary += f" Experts with top layers of their own: {', '.join(adapted)}."
    return f"{summary}\n\n{card.settings(settings)}"


def _data(splits: Splits) -> str:
    """Returns the card's section on the data."""
    fitted = Counter(problem.corpus for problem in splits.fit)
    held_out = Counter(problem.corpus for problem in splits.held_out)
    rows = [[f"`{name}`", fitted[name], held_out[name], credit(name)] for name in held_out]
    table = card.table(["Corpus", "Problems fitted", "Held out", "Credit and terms"], rows)
    return f"{table}\n\n{HELD_OUT_NOTE}"
