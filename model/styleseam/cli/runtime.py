"""The options of every command that runs a model."""

import atexit
import gc
from collections.abc import Callable
from typing import Any

import click

from styleseam.console import PATH, device_option, threads_option
from styleseam.threads import limited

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
        click.option(
            "--backbone", type=PATH, help="A folder with the model's backbone, in place of the hub."
        ),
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
    """Give the libraries one thread each until the command ends, for one that has its own pool.

    Any command with `--threads` already keeps each library within them. Together with the command's
    own threads, they would still be too many.
    """
    click.get_current_context().with_resource(limited(1))
