"""Finds the input and output folders of `predict`, from its options or from TIRA."""

import os
from pathlib import Path

import click

from styleseam.errors import StyleseamError


def locate_folders(
    source: Path | None, dataset: str | None, output: Path | None
) -> tuple[Path, Path]:
    """Returns the input folder and the output folder."""
    if source and dataset:
        raise click.UsageError("give --input or --dataset, not both")
    output = output or _from_environment("TIRA_OUTPUT_DIR", "--output")
    if dataset:
        return _locate_dataset(dataset), output
    return source or _from_environment("TIRA_INPUT_DATASET", "--input"), output


def _from_environment(variable: str, option: str) -> Path:
    if not os.environ.get(variable):
        raise click.UsageError(f"give {option}, or set {variable}")
    return Path(os.environ[variable])


def _locate_dataset(dataset: str) -> Path:
    """Returns the folder of a dataset that is named by its path or by its TIRA id.

    TIRA's client goes online even for a local folder, so it only ever sees ids.
    """
    path = Path(dataset)
    if path.exists() or path.is_absolute() or dataset.startswith((".", "~")):
        return path
    # Inside TIRA, the dataset is mounted and there is no network.
    if mounted := os.environ.get("TIRA_INPUT_DATASET"):
        return Path(mounted)

    from tira.rest_api_client import Client

    task, _, name = dataset.rpartition("/")
    try:
        return Path(Client().download_dataset(task or None, name))
    except Exception as error:  # The client raises ValueError, its HTTP library's errors and more.
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{dataset}: not a folder, and TIRA did not supply it ({cause}); check the name"
        ) from error
