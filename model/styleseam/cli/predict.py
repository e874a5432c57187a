"""`styleseam predict`, which is also TIRA's entry point."""

import itertools
import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from styleseam import atomic
from styleseam.cli import resuming
from styleseam.cli.runtime import SHARE, model_options, quieten_thread_pools, sensitivity_option
from styleseam.console import PATH, Command, Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats import layout, problems
from styleseam.formats.units import check_units

if TYPE_CHECKING:
    from styleseam import ChangeDetector, Changes

log = logging.getLogger(__name__)


@click.command(cls=Command)
@click.option("-i", "--input", "source", type=PATH, help="The data folder.  [default: $TIRA_INPUT_DATASET]")
@click.option("-o", "--output", type=PATH, help="The folder for the answers.  [default: $TIRA_OUTPUT_DIR]")
@click.option("--dataset", help="A folder or a TIRA dataset id, in place of --input.")
@click.option(
    "--level",
    type=click.Choice([*layout.LEVELS, "everyday"], case_sensitive=False),
    help="The expert to use.  [default: the gate chooses, with the folder's name as a hint]",
)
@sensitivity_option
@click.option("--split", help="Read only the split with this folder name, such as validation.")
@click.option("--abstain", is_flag=True, help="For pairs: answer 0.5 when the evidence is inconclusive.")
@click.option(
    "--prior", type=SHARE, default=0.5, show_default=True, help="For pairs: the expected share by one author."
)
@model_options
def predict(
    source: Path | None,
    output: Path | None,
    dataset: str | None,
    level: str | None,
    sensitivity: float,
    split: str | None,
    abstain: bool,
    prior: float,
    **loading: Any,
) -> None:
    """Solve a folder of PAN's style change problems, or answer its pairs.jsonl. An interrupted run resumes."""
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
    from styleseam.model_folder import SHIPPED

    options, faults = (level, sensitivity, abstain, prior), Faults()
    inputs = [entry.path for entry in entries] + ([pairs] if pairs else [])
    models = [loading["model"]] if loading["model"] else sorted(SHIPPED.iterdir())
    inputs += [model / "config.json" for model in models]
    run = resuming.Unfinished(output, resuming.digest(options, resuming.stamps(inputs)))
    if waiting := [entry for entry in entries if not run.has_written(output / entry.solution)]:
        from styleseam import ChangeDetector

        solved = _solve(ChangeDetector.load(**loading), waiting, faults, level=level, sensitivity=sensitivity)
        experts = Counter[str]()
        for entry, changes in progress(solved, unit="problem", initial=len(entries) - len(waiting), total=len(entries)):
            problems.write_changes(output / entry.solution, changes.decisions)
            if changes.experts:
                experts[max(changes.experts, key=changes.experts.__getitem__)] += 1
        if experts:
            log.info("Problems by expert: %s", ", ".join(f"{name} {n:,}" for name, n in sorted(experts.items())))
    if pairs:
        from styleseam import Verifier
        from styleseam.cli.answering import write_jsonl

        target, verifier = output / "answers.jsonl", Verifier.load(**loading)
        write_jsonl(
            verifier, pairs, target, prior=prior, abstain=abstain, resume=run.has_written(target), faults=faults
        )
    run.finish()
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
    detector: "ChangeDetector", entries: list[layout.Entry], faults: Faults, **options: Any
) -> Iterator[tuple[layout.Entry, "Changes"]]:
    def read(entry: layout.Entry) -> Sequence[str]:
        return check_units(problems.read_units(entry.path), str(entry.path))

    for level, group in itertools.groupby(entries, lambda entry: entry.level):
        readable, copies = itertools.tee(faults.surviving(read, group))
        results = detector.predict_many((units for _, units in copies), hint=level, **options)
        yield from ((entry, changes) for changes, (entry, _) in zip(results, readable, strict=True))
