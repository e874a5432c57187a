"""`python -m train everyday`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from styleseam import model_folder
from styleseam.changes.everyday import EVERYDAY
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from train import card
from train.changes.command import data_options
from train.changes.data import read_splits
from train.everyday.recipe import Run, Settings
from train.workspace import COUNT, POSITIVE, Workspace, chosen, workspace_options
from train.writers import Writers, load_writers

ABOUT = (
    "A fourth expert for ordinary documents, a router that chooses it, and a copy of the verifier, whose data and "
    "terms apply too. The scores above are those of PAN's experts without the router. The documents were spliced "
    "and labelled by a script."
)
REFITTED = "Everyday expert, refitted"


@click.command(cls=Command)
@click.option("--writers", type=PATH, required=True, help="A folder of .jsonl files with author and text, one a genre.")
@click.option("--start", type=PATH, help="The change detector to add the expert to.  [default: the shipped one]")
@click.option("--verifier", type=PATH, help="A verifier trained on the same --writers.  [default: the shipped one]")
@click.option("--refit", is_flag=True, help="Keep --start's everyday heads and top layers, and fit the rest again.")
@data_options
@workspace_options()
@click.option("--documents", type=COUNT, help="To splice from each genre.")
@click.option("--held-out", type=click.IntRange(30), help="To splice from each genre's held-out writers.")
@click.option("--heads", type=COUNT, help="On the trunk.")
@click.option("--epochs", type=POSITIVE, help="For each of those heads.")
@click.option("--adapt-epochs", type=POSITIVE, help="For the top layers.")
def everyday(writers: Path, start: Path | None, verifier: Path | None, refit: bool, data: Path, **options: Any) -> None:
    """Add the expert for ordinary documents to a change detector. Run it again to resume.

    --data is what the detector was trained on: the router learns from it which texts to leave to PAN's experts.
    """
    where = {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}
    pan = read_splits(data, options.pop("extra"), limit=options.pop("limit"), extra_limit=options.pop("extra_limit"))
    given = chosen(Settings, EVERYDAY, options)
    if refit and given.keys() - {"held_out"}:
        raise click.UsageError("--refit trains no heads or top layers, so of the sizes only --held-out applies")
    settings = Settings(**given)
    with model_folder.opened(start, "changes") as base, model_folder.opened(verifier, "verifier") as style:
        if {base.config["recipe"], style.config["recipe"]} != {"default"} or base.backbone(None) != style.backbone(
            None
        ):
            raise StyleseamError(f"{base.path} and {style.path}: both must be of the default recipe, on one backbone")
    if refit and EVERYDAY not in base.config:
        raise StyleseamError(f"{base.path}: has no everyday expert to refit; leave out --refit")
    space, (parts, mask) = Workspace.open(**where), load_writers(writers)
    config, arrays = Run(parts, mask, style, settings, space).train(pan, base.part(EVERYDAY) if refit else None)
    kept = {name: value for name, value in base.arrays.items() if not name.startswith(f"{EVERYDAY}.")}
    kept |= {f"{EVERYDAY}.{name}": value for name, value in arrays.items()}
    model_folder.save(space.output, "changes", {**base.config, EVERYDAY: config}, kept)
    dropped = ("Command", "Terms", REFITTED)
    sections = {name: text for name, text in card.read_card(base.path).items() if name not in dropped}
    if refit:
        about = "Its calibration, rules and router were fitted again, on these writers."
        sections[REFITTED] = f"{about}\n\n{_writers_table(parts)}"
    else:
        sections["Everyday expert"] = f"{ABOUT}\n\n{card.settings(settings)}\n\n{_writers_table(parts)}"
    card.write_card(space, "Change detector", sections, start=base.path)
    click.echo(f"Wrote {space.output}")


def _writers_table(writers: Writers) -> str:
    fit, held_out = (Counter(writer.genre for writer in part) for part in (writers.fit, writers.fusion))
    return card.table(
        ["Corpus", "Writers fitted", "Held out, for calibration and thresholds", "Credit and terms"],
        ([f"`{genre}`", fit[genre], held_out[genre], card.credit(genre)] for genre in fit),
    )
