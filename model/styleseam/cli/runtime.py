"""The options of every command that runs a model."""

import atexit
import gc
import os
from collections.abc import Callable
from typing import Any

import click

from styleseam.console import PATH, device_option, threads_option

SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)
sensitivity_option = click.option(
    "--sensitivity",
    type=SHARE,
    default=0.5,
    show_default=True,
    help="For ordinary documents: higher finds more changes, and raises more false alarms.",
)
reference_option = click.option(
    "--reference",
    type=PATH,
    metavar="SOURCE",
    help="Ten or more other writers of the same kind, in any form that `authors add` reads.",
)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the arguments of the models' `load`, under the same names."""
    options: list[Callable[..., Any]] = [
        click.option("--model", type=PATH, help="A model folder.  [default: the shipped model]"),
        click.option("--backbone", type=PATH, help="A folder with the model's backbone, in place of the hub."),
        device_option,
        threads_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def spare_the_collector() -> None:
    """Importing torch makes over 100,000 objects that are never garbage. Searching them took a fifth of start-up."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def quieten_thread_pools() -> None:
    """Call before numpy or torch is imported. Their pools, sized by the host, would fight the encoder's threads."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
