"""`styleseam predict`, which is also TIRA's entry point."""

import itertools
import os
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from styleseam import atomic
from styleseam.cli.runtime import PRIOR, model_options, quieten_thread_pools
from styleseam.console import PATH, Command, Faults
from styleseam.errors import StyleseamError
from styleseam.formats import layout

if TYPE_CHECKING:
    from styleseam import ChangeDetector


@click.command(cls=Command)
@click.option("-i", "--input", "source", type=PATH, help="The data folder.  [default: $TIRA_INPUT_DATASET]")
@click.option("-o", "--output", type=PATH, help="The folder for the answers.  [default: $TIRA_OUTPUT_DIR]")
@click.option("--dataset", help="A folder or a TIRA dataset id, in place of --input.")
@click.option(
    "--level",
    type=click.Choice(layout.LEVELS, case_sensitive=False),
    help="The expert to use.  [default: by the folder's name, or else the gate weighs them]",
)
@click.option("--split", help="Read only the split with this folder name, such as validation.")
@click.option("--abstain", is_flag=True, help="For pairs: answer 0.5 when the evidence is inconclusive.")
@click.option(
    "--prior", type=PRIOR, default=0.5, show_default=True, help="For pairs: the expected share by one author."
)
@model_options
def predict(
    source: Path | None,
    output: Path | None,
    dataset: str | None,
    level: str | None,
    split: str | None,
    abstain: bool,
    prior: float,
    **loading: Any,
) -> None:
    """Solve a folder of PAN's style change problems, or answer its pairs.jsonl."""
    quieten_thread_pools()
    if source and dataset:
        raise click.UsageError("give --input or --dataset, not both")
    output = output or _from_environment("TIRA_OUTPUT_DIR", "--output")
    source = _locate(dataset) if dataset else source or _from_environment("TIRA_INPUT_DATASET", "--input")
    entries = layout.find(source, layout.PROBLEMS, split=split)
    pairs = layout.find_pairs(source, split=split)
    if not entries and not pairs:
        where = f" in a split named {split}" if split else ""
        raise StyleseamError(f"{source}: no problem-N.txt or pairs.jsonl{where}; name the folder that holds PAN's data")
    atomic.require_writable(output)
    faults = Faults()
    if entries:
        from styleseam import ChangeDetector

        _solve(ChangeDetector.load(**loading), entries, output, level, faults)
    if pairs:
        from styleseam import Verifier
        from styleseam.cli.answering import write_jsonl

        write_jsonl(
            Verifier.load(**loading), pairs, output / "answers.jsonl", prior=prior, abstain=abstain, faults=faults
        )
    faults.finish()


def _from_environment(variable: str, option: str) -> Path:
    if not os.environ.get(variable):
        raise click.UsageError(f"give {option}, or set {variable}")
    return Path(os.environ[variable])


def _locate(dataset: str) -> Path:
    """The client goes online even for a local folder, so it only ever sees ids."""
    if Path(dataset).exists() or Path(dataset).is_absolute() or dataset.startswith((".", "~")):
        return Path(dataset)
    if os.environ.get("TIRA_INPUT_DATASET"):  # inside TIRA, which has mounted the dataset and has no network
        return Path(os.environ["TIRA_INPUT_DATASET"])

    from tira.rest_api_client import Client

    task, _, name = dataset.rpartition("/")
    try:
        return Path(Client().download_dataset(task or None, name))
    except Exception as error:  # the client raises ValueError, its HTTP library's errors and more
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{dataset}: not a folder, and TIRA did not supply it ({cause}); check the name"
        ) from error


def _solve(
    detector: "ChangeDetector", entries: list[layout.Entry], output: Path, level: str | None, faults: Faults
) -> None:
    from tqdm import tqdm

    from styleseam.changes.detector import check_units
    from styleseam.formats import problems

    waiting: deque[layout.Entry] = deque()

    def readable(group: Iterator[layout.Entry]) -> Iterator[list[str]]:
        for entry in group:
            try:
                units = problems.read_units(entry.path)
                check_units(units, str(entry.path))
            except StyleseamError as error:
                faults.report(error)
                bar.update()
            else:
                waiting.append(entry)
                yield units

    with tqdm(total=len(entries), unit="problem", mininterval=0.2 if sys.stderr.isatty() else 10) as bar:
        for folder_level, group in itertools.groupby(entries, lambda entry: entry.level):
            for changes in detector.predict_many(readable(group), level=level or folder_level):
                problems.write_changes(output / waiting.popleft().solution, changes.decisions)
                bar.update()
