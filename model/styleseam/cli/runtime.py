"""The options of every command that runs a model."""

import atexit
import functools
import gc
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from styleseam.console import PATH, device_option, threads_option
from styleseam.threads import limited

if TYPE_CHECKING:
    from styleseam.model.loader import Model
    from styleseam.segmentation.question import Question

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


@dataclass(frozen=True)
class ModelOptions:
    """The options that say which model a command runs, and on what hardware."""

    folder: Path | None
    backbone: Path | None
    device: str
    threads: int | None

    def load(self, sentence_encoder: Path | None = None) -> "Model":
        from styleseam.model.loader import Model

        return Model.load(
            self.folder,
            backbone=self.backbone,
            sentence_encoder=sentence_encoder,
            device=self.device,
            threads=self.threads,
        )


@dataclass(frozen=True)
class AnalysisOptions:
    """The options of `analyze` that hold for every document, named as in `Question`."""

    unit: str
    sensitivity: float
    prior: float
    fast: bool
    reference: Path | None

    def question(self, index: Path | None) -> "Question":
        """Opens the author index, if there is one, and returns the question to ask."""
        from styleseam.attribution.index import AuthorIndex
        from styleseam.segmentation.question import Question

        return Question(index=AuthorIndex(index) if index else None, **asdict(self))


def with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the model's options to a command, which gets them as one argument, `model_options`."""

    @functools.wraps(command)
    def gather(
        model: Path | None, backbone: Path | None, device: str, threads: int | None, **others: Any
    ) -> None:
        command(model_options=ModelOptions(model, backbone, device, threads), **others)

    options: list[Callable[..., Any]] = [
        click.option("--model", type=PATH, help="A model folder.  [default: the shipped model]"),
        click.option(
            "--backbone", type=PATH, help="A folder with the model's backbone, in place of the hub."
        ),
        device_option,
        threads_option,
    ]
    decorated: Callable[..., None] = gather
    for option in reversed(options):
        decorated = option(decorated)
    return decorated


def spare_the_collector() -> None:
    """Makes the garbage collector run rarely, and not at exit.

    Importing torch makes over 100,000 objects that are never garbage. Searching them took a fifth
    of start-up.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def quieten_thread_pools() -> None:
    """Gives the libraries one thread each until the command ends, for one that has its own pool.

    Any command with `--threads` already keeps each library within them. Together with the command's
    own threads, they would still be too many.
    """
    click.get_current_context().with_resource(limited(1))
