"""`python -m train verifier`."""

from pathlib import Path
from typing import Any

import click

from pan_eval import verification
from pan_eval.measures import confusion, f1_macro
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.formats.pairs import Pair, read_labelled
from styleseam.model.weights import PAPER_RECIPE, STYLE, VERIFICATION, Weights
from styleseam.verifier import verifier_of
from train import card, ownership, parts
from train.corpus.writers import read_writers
from train.credits import credit
from train.parts import Trained
from train.tuning import pairs as tuning
from train.verifier import default_recipe, fusing, paper_recipe
from train.verifier.base import Base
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

ABOUT_STYLE = (
    "A style encoder that cannot see the subject, its scorer, and Cosine Delta. The trials that "
    "calibrate the scorer were drawn and labelled by a script."
)
ABOUT = (
    "The style part's scorer and Delta, fused by length. For short texts, a discriminant on the "
    "frozen trunk is added. The trials were drawn and labelled by a script."
)
ABOUT_PAPER = "[CLS] of the joined pair and six counts, into a classifier head."
SAME_WRITERS = "The writers are those of the style part, whose terms apply too."
RECALIBRATION = "Recalibration"  # the heading in the card
Labelled = list[tuple[Pair, bool]]


@click.command(cls=Command)
@writers_option(required=False)
@click.option(
    "--pairs",
    type=PATH,
    help="Labelled pairs: ID,TEXT,LABEL, or pairs.jsonl with truth.jsonl beside it.",
)
@click.option(
    "--model",
    type=PATH,
    help="Without --writers, the model to recalibrate.  [default: the shipped one]",
)
@workspace_options()
@click.option(
    "--recipe", type=click.Choice(["default", "paper"]), default="default", show_default=True
)
@click.option("--backbone", help="A hub name or a folder.")
@click.option("--epochs", type=POSITIVE)
@click.option("--networks", type=COUNT, help="Default recipe: in the style encoder.")
@click.option(
    "--without",
    multiple=True,
    metavar="GENRE",
    help="Default recipe: leave a genre out. Repeat it for more.",
)
@click.option(
    "--depth", type=COUNT, help="Default recipe: layers in the trunk, which reads short texts."
)
@click.option(
    "--groups",
    type=COUNT,
    help="Default recipe: groups of four short samples to draw from each genre.",
)
@click.option("--rank", type=COUNT, help="Default recipe: of the discriminant on the trunk.")
@click.option(
    "--tags/--no-tags",
    default=None,
    help="Default recipe: add part-of-speech n-grams (the pos extra).",
)
@click.option("--learning-rate", type=POSITIVE, help="Report's recipe.")
@click.option("--batch-size", type=COUNT, help="Report's recipe.")
@click.option("--max-tokens", type=click.IntRange(8), help="Report's recipe: in a joined pair.")
@click.option("--class-weights/--no-class-weights", default=None, help="Report's recipe.")
@click.option(
    "--focal-gamma", type=AMOUNT, help="Report's recipe: use focal loss with this exponent."
)
def verifier(
    writers: tuple[Path, ...], pairs: Path | None, model: Path | None, recipe: str, **options: Any
) -> None:
    """Train a verifier on --writers and --pairs, or recalibrate one on --pairs alone.

    A recalibration is kept only if it does better on pairs that it has not seen. Run it again to
    resume.
    """
    where = take_workspace_options(options)
    is_paper = recipe == PAPER_RECIPE
    has_conflict = (writers and model) or (is_paper and (writers or model))
    if has_conflict or not (pairs or writers):
        raise click.UsageError(
            "give --writers, --pairs or both; --model and --recipe paper go with --pairs alone"
        )
    labelled = _read(pairs) if pairs else []
    data = [_pairs_table(pairs, labelled)] if pairs else []
    given = chosen(paper_recipe.Settings if is_paper else default_recipe.Settings, recipe, options)
    if given and not (is_paper or writers):
        raise click.UsageError(f"--{next(iter(given))} applies only when training from --writers")
    writes = ownership.model_with_transformers(["encoder"]) if is_paper else ownership.MODEL
    space = Workspace.open(**where, writes=writes)
    if is_paper:
        trained = _train_paper(labelled, paper_recipe.Settings(**given), data, space)
    elif writers:
        trained = _train_default(writers, labelled, default_recipe.Settings(**given), data, space)
    else:
        trained = _recalibrate(model, labelled, data, space)
    parts.save(space, trained)
    click.echo(f"Wrote {space.output}")


def _train_paper(
    labelled: Labelled, settings: paper_recipe.Settings, data: list[str], space: Workspace
) -> dict[str, Trained]:
    weights = paper_recipe.train(labelled, settings, space)
    chapter = {
        "Model": f"{ABOUT_PAPER}\n\n{card.settings(settings)}",
        "Data": "\n\n".join(data),
        "Scores": "None: every pair was used to fit the model or to choose its checkpoint.",
        "Command": card.command(space),
    }
    return {VERIFICATION: Trained(weights, chapter)}


def _train_default(
    folders: tuple[Path, ...],
    labelled: Labelled,
    settings: default_recipe.Settings,
    data: list[str],
    space: Workspace,
) -> dict[str, Trained]:
    corpus = read_writers(folders).without(settings.without)
    base = default_recipe.learn(corpus, settings, space)
    weights, scores = _fit(base, labelled)
    style_chapter = {
        "Model": ABOUT_STYLE,
        "Data": card.writers_table(corpus),
        "Command": card.command(space),
    }
    chapter = {
        "Model": f"{ABOUT}\n\n{card.trunk(base.snippets.backbone)}\n\n{card.settings(settings)}",
        "Data": "\n\n".join([SAME_WRITERS, *data]),
        "Scores": scores,
        "Command": card.command(space),
    }
    return {
        STYLE: Trained(base.verifier.style.weights(), style_chapter),
        VERIFICATION: Trained(weights, chapter),
    }


def _recalibrate(
    path: Path | None, labelled: Labelled, data: list[str], space: Workspace
) -> dict[str, Trained]:
    """Returns the verifier recalibrated or, if that is no better on these pairs, as it is."""
    model = parts.CachedModel(path, space)
    start = parts.starting_part(model, VERIFICATION, "--model")
    base = default_recipe.reopen(model)
    measured = base.measure(labelled)
    contest = tuning.PairContest.run(verifier_of(model), base, labelled, measured, space.threads)
    click.echo(contest.verdict())

    note = "\n\n".join([contest.verdict(), *data])
    chapter = card.appended(card.chapter_of(start), RECALIBRATION, note)
    weights = Trained.copy_of(start).weights
    if contest.is_won():
        weights = fusing.fit(base, measured)
        chapter.pop("Scores", None)  # They were those of the starting weights.
    chapter = card.continued(chapter, {}, space)
    return {STYLE: Trained.copy_of(model.style_of(start)), VERIFICATION: Trained(weights, chapter)}


def _fit(base: Base, labelled: Labelled) -> tuple[Weights, str]:
    """Returns the verification part, and the card's section on its scores."""
    if not labelled:
        return fusing.fit(base, None), "None: no labelled pairs were given."
    measured = base.measure(labelled)
    weights = fusing.fit(base, measured)
    ratios, decisions = fusing.cross_validate(base, measured)
    area = verification.auc(measured.same, ratios)
    f1 = f1_macro(confusion(measured.same, decisions))
    table = card.table(["AUC", "F1-macro"], [[f"{area:.3f}", f"{f1:.3f}"]])
    method = "On the labelled pairs, by 5-fold cross-validation of the fusion and the threshold."
    return weights, f"{method}\n\n{table}"


def _pairs_table(path: Path, labelled: Labelled) -> str:
    name = (path if path.is_dir() else path.parent).resolve().name
    row = [f"`{name}`", f"{len(labelled)}, which the new weights have seen", credit(name)]
    return card.table(["Corpus", "Labelled pairs", "Credit and terms"], [row])


def _read(path: Path) -> list[tuple[Pair, bool]]:
    labelled = read_labelled(path)
    same = sum(label for _, label in labelled)
    if min(same, len(labelled) - same) < fusing.FOLDS:
        raise StyleseamError(f"{path}: needs at least {fusing.FOLDS} pairs with each label")
    return labelled
