"""`python -m train verifier`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from pan_eval import verification
from pan_eval.measures import confusion, f1_macro
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.formats.pairs import Pair, read_labelled
from train import card
from train.verifier import default_recipe, paper_recipe
from train.workspace import AMOUNT, COUNT, POSITIVE, Workspace, chosen, workspace_options
from train.writers import load_writers


@click.command(cls=Command)
@click.option("--writers", type=PATH, help="A folder of .jsonl files with author and text, one for each genre.")
@click.option("--pairs", type=PATH, help="Labelled pairs: ID,TEXT,LABEL, or pairs.jsonl with truth.jsonl beside it.")
@click.option("--model", type=PATH, help="Without --writers, the model to recalibrate.  [default: the shipped one]")
@workspace_options()
@click.option("--recipe", type=click.Choice(["default", "paper"]), default="default", show_default=True)
@click.option("--backbone", help="A hub name or a folder.")
@click.option("--epochs", type=POSITIVE)
@click.option("--depth", type=COUNT, help="Default recipe: layers in the trunk.")
@click.option("--groups", type=COUNT, help="Default recipe: groups of four samples to draw from each genre.")
@click.option("--rank", type=COUNT, help="Default recipe: of the adaptation.")
@click.option("--tags/--no-tags", default=None, help="Default recipe: add part-of-speech n-grams (the pos extra).")
@click.option("--learning-rate", type=POSITIVE, help="Report's recipe.")
@click.option("--batch-size", type=COUNT, help="Report's recipe.")
@click.option("--max-tokens", type=click.IntRange(8), help="Report's recipe: in a joined pair.")
@click.option("--class-weights/--no-class-weights", default=None, help="Report's recipe.")
@click.option("--focal-gamma", type=AMOUNT, help="Report's recipe: use focal loss with this exponent.")
def verifier(writers: Path | None, pairs: Path | None, model: Path | None, recipe: str, **options: Any) -> None:
    """Train a verifier on --writers and --pairs, or recalibrate one on --pairs alone. Run it again to resume."""
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    if not (pairs or writers) or (recipe == "paper" and (writers or model)) or (writers and model):
        raise click.UsageError("give --writers, --pairs or both; --model and --recipe paper go with --pairs alone")
    labelled = _read(pairs) if pairs else []
    credits = []
    if recipe == "paper":
        paper = paper_recipe.Settings(**chosen(paper_recipe.Settings, recipe, options))
        space = Workspace.open(**where)
        paper_recipe.train(labelled, paper, space)
        summary = f"[CLS] of the joined pair and six counts, into a classifier head.\n\n{card.settings(paper)}"
        scores = "None: every pair was used to fit the model or to choose its checkpoint."
    else:
        given = chosen(default_recipe.Settings, recipe, options)
        if given and not writers:
            raise click.UsageError(f"--{next(iter(given))} applies only when training from --writers")
        space = Workspace.open(**where)
        if writers:
            settings, (parts, mask) = default_recipe.Settings(**given), load_writers(writers)
            base = default_recipe.learn(parts, mask, settings, space)
            summary = f"A style vector and counted habits, fused by length.\n\n{card.settings(settings)}"
            fit, fusion = (Counter(writer.genre for writer in part) for part in (parts.fit, parts.fusion))
            use = "{} writers to draw on for the style vector and the habits, and {} others for the fusion"
            credits = [(f"`{genre}`", use.format(fit[genre], fusion[genre]), card.credit(genre)) for genre in fit]
        else:
            base = default_recipe.reopen(model, space)
            summary = (
                f"{f'`{model}`' if model else 'The shipped verifier'}, recalibrated. Its data and terms apply too."
            )
        measured = base.measure_labelled(labelled, space) if labelled else None
        base.save(measured, space.output)
        scores = "None: no labelled pairs were given."
        if measured:
            ratios, decisions = base.cross_validate(measured)
            row = (verification.auc(measured.same, ratios), f1_macro(confusion(measured.same, decisions)))
            scores = "On the labelled pairs, by 5-fold cross-validation of the fusion and the threshold.\n\n"
            scores += card.table(["AUC", "F1-macro"], [[f"{value:.3f}" for value in row]])
    if pairs:
        name = (pairs if pairs.is_dir() else pairs.parent).resolve().name
        credits.append(
            (f"`{name}`", f"{len(labelled)} labelled pairs, which the saved model has seen", card.credit(name))
        )
    data = card.table(["Corpus", "Use", "Credit and terms"], credits)
    card.write_card(space, "Verifier", {"Model": summary, "Data": data, "Scores": scores})
    click.echo(f"Wrote {space.output}")


def _read(path: Path) -> list[tuple[Pair, bool]]:
    labelled = read_labelled(path)
    same = sum(label for _, label in labelled)
    if min(same, len(labelled) - same) < default_recipe.FOLDS:
        raise StyleseamError(f"{path}: needs at least {default_recipe.FOLDS} pairs with each label")
    return labelled
