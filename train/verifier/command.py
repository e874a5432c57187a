"""`python -m train verifier`."""

from pathlib import Path
from typing import Any

import click

from pan_eval import verification
from pan_eval.measures import confusion, f1_macro
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.formats.pairs import Pair, read_labelled
from train import card, ownership
from train.corpus.writers import read_writers
from train.verifier import default_recipe, fusing, paper_recipe
from train.workspace import (
    AMOUNT,
    COUNT,
    POSITIVE,
    Workspace,
    chosen,
    workspace_options,
    writers_option,
)

ABOUT = (
    "A style encoder that cannot see the subject, its scorer, and Cosine Delta, fused by length. For short texts, a "
    "discriminant on the frozen trunk is added. The trials were drawn and labelled by a script."
)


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
    """Train a verifier on --writers and --pairs, or recalibrate one on --pairs alone. Run it again to resume."""
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    if not (pairs or writers) or (recipe == "paper" and (writers or model)) or (writers and model):
        raise click.UsageError(
            "give --writers, --pairs or both; --model and --recipe paper go with --pairs alone"
        )
    labelled = _read(pairs) if pairs else []
    data = []
    if recipe == "paper":
        paper = paper_recipe.Settings(**chosen(paper_recipe.Settings, recipe, options))
        space = Workspace.open(**where, writes=ownership.model_with_transformers(["encoder"]))
        paper_recipe.train(labelled, paper, space)
        summary = f"[CLS] of the joined pair and six counts, into a classifier head.\n\n{card.settings(paper)}"
        scores = "None: every pair was used to fit the model or to choose its checkpoint."
    else:
        given = chosen(default_recipe.Settings, recipe, options)
        if given and not writers:
            raise click.UsageError(
                f"--{next(iter(given))} applies only when training from --writers"
            )
        space = Workspace.open(**where)
        base: fusing.Base
        if writers:
            settings = default_recipe.Settings(**given)
            parts = read_writers(writers).without(settings.without)
            base = learned = default_recipe.learn(parts, settings, space)
            summary = (
                f"{ABOUT}\n\n{card.trunk(learned.snippets.backbone)}\n\n{card.settings(settings)}"
            )
            data.append(card.writers_table(parts))
        else:
            base = default_recipe.reopen(model, space)
            summary = f"{f'`{model}`' if model else 'The shipped verifier'}, recalibrated. Its data and terms apply too."
        measured = base.measure(labelled) if labelled else None
        fusing.save(base, measured, space.output)
        scores = "None: no labelled pairs were given."
        if measured:
            ratios, decisions = fusing.cross_validate(base, measured)
            figures = (
                verification.auc(measured.same, ratios),
                f1_macro(confusion(measured.same, decisions)),
            )
            scores = "On the labelled pairs, by 5-fold cross-validation of the fusion and the threshold.\n\n"
            scores += card.table(["AUC", "F1-macro"], [[f"{value:.3f}" for value in figures]])
    if pairs:
        name = (pairs if pairs.is_dir() else pairs.parent).resolve().name
        row = [f"`{name}`", f"{len(labelled)}, which the saved model has seen", card.credit(name)]
        data.append(card.table(["Corpus", "Labelled pairs", "Credit and terms"], [row]))
    card.write_card(
        space, "Verifier", {"Model": summary, "Data": "\n\n".join(data), "Scores": scores}
    )
    click.echo(f"Wrote {space.output}")


def _read(path: Path) -> list[tuple[Pair, bool]]:
    labelled = read_labelled(path)
    same = sum(label for _, label in labelled)
    if min(same, len(labelled) - same) < fusing.FOLDS:
        raise StyleseamError(f"{path}: needs at least {fusing.FOLDS} pairs with each label")
    return labelled
