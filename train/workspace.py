"""What every training command shares: its options, its device and its folder of work."""

import hashlib
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import torch

from styleseam import atomic
from styleseam.console import PATH, device_option, threads_option
from styleseam.errors import StyleseamError
from styleseam.threads import limited
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoder, thread_count, wants_cuda
from train import ownership
from train.states import Adaptations, StateCache

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]

COUNT = click.IntRange(1)
AMOUNT = click.FloatRange(0)
POSITIVE = click.FloatRange(0, min_open=True)


@dataclass(frozen=True)
class Workspace:
    """Where a run writes its model and its checkpoints, and what it computes on."""

    output: Path
    work: Path
    device: torch.device
    threads: int
    seed: int

    @classmethod
    def open(
        cls,
        output: Path,
        work: Path | None,
        device: str,
        threads: int | None,
        seed: int,
        *,
        writes: ownership.Outputs = ownership.MODEL,
        resumes: bool = True,
    ) -> "Workspace":
        """Refuses a run that could not finish, or whose `writes` would replace a user's file.

        Only a command that `resumes` uses `work`. All that it keeps there lies in folders named by
        a digest, so it never meets the user's files.
        """
        work = work or output.resolve().with_name(output.resolve().name + ".work")
        ownership.require_own(output, writes)
        if resumes:
            atomic.require_creatable(work)
        atomic.require_writable(output)
        torch.set_num_threads(thread_count(threads))
        return cls(
            output=output,
            work=work,
            device=torch.device("cuda" if wants_cuda(device) else "cpu"),
            threads=thread_count(threads),
            seed=seed,
        )

    def file(self, name: str, *depends_on: object) -> Path:
        """Returns a checkpoint's path.

        It changes with `depends_on`, so a run with other settings never resumes a stale checkpoint.
        """
        return self.work / digest_of(depends_on)[:12] / f"{name}.safetensors"

    def encoder(self, backbone: Backbone, adaptations: Adaptations | None = None) -> Encoder:
        """Opens a trunk that keeps nothing on disk."""
        return Encoder(backbone, adaptations, device=self.device.type, threads=self.threads)

    def states(
        self, backbone: Backbone, adaptations: Adaptations | None = None, *, tokens: bool = False
    ) -> StateCache:
        """Opens a trunk that keeps its states in the work folder."""
        return StateCache(
            self.work,
            backbone,
            adaptations,
            tokens=tokens or bool(adaptations),
            device=self.device.type,
            threads=self.threads,
        )


def digest_of(data: object) -> str:
    """Returns a digest of anything whose `repr` shows all that it holds."""
    return hashlib.sha256(repr(data).encode("utf-8", "replace")).hexdigest()


def stacked(*options: Decorator) -> Decorator:
    """Joins several options into one decorator. `--help` lists them in this order."""

    def add(command: Callback) -> Callback:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def workspace_options(output: str | None = None) -> Decorator:
    """Adds the arguments of `Workspace.open`. `output` is a default, without which it is needed."""
    default: dict[str, Any] = {"required": True}
    if output:
        default = {"default": output, "show_default": True}
    about_work = "For cached states and checkpoints.  [default: OUTPUT.work]"
    return stacked(
        limited(1),  # The threads go to torch and the trunk, and BLAS would add its own.
        click.option("--output", type=PATH, help="The folder to write.", **default),
        click.option("--work", type=PATH, help=about_work),
        click.option("--seed", default=0, show_default=True, type=click.IntRange(0)),
        device_option,
        threads_option,
    )


def take_workspace_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes the arguments of `Workspace.open` out of a command's options."""
    return {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}


def writers_option(*, required: bool) -> Decorator:
    """Adds the option that names the folders of known writers."""
    about = (
        "A folder of .jsonl files with author, text and perhaps topic, one for each genre. "
        "Repeat it for more."
    )
    return click.option("--writers", type=PATH, multiple=True, required=required, help=about)


def chosen(settings: type, recipe: str, options: dict[str, object]) -> dict:
    """Returns the options that the user gave, which must all be fields of the recipe's settings."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    for name in given.keys() - settings.__annotations__.keys():
        raise StyleseamError(f"--{name.replace('_', '-')} does not apply to the {recipe} recipe")
    return given


def source_of(name: str) -> str | Path:
    """Returns a folder if there is one of that name, or else a hub name."""
    return Path(name) if Path(name).is_dir() else name


def command_line() -> str:
    """Returns the command that is running, for the card."""
    return shlex.join(["python", "-m", "train", *sys.argv[1:]])
