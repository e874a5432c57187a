"""What every training command shares: its options, its device and its folder of resumable work."""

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

COUNT, AMOUNT, POSITIVE = click.IntRange(1), click.FloatRange(0), click.FloatRange(0, min_open=True)


@dataclass(frozen=True)
class Workspace:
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
        """Refuse a run that could not finish, or whose `writes` would replace a file of the user's.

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
            output,
            work,
            torch.device("cuda" if wants_cuda(device) else "cpu"),
            thread_count(threads),
            seed,
        )

    def file(self, name: str, *depends_on: object) -> Path:
        """A checkpoint's path. It changes with what it depends on, so a changed run never resumes a stale one."""
        digest = hashlib.sha256(repr(depends_on).encode("utf-8", "replace")).hexdigest()[:12]
        return self.work / digest / f"{name}.safetensors"

    def encoder(self, backbone: Backbone, adaptations: Adaptations | None = None) -> Encoder:
        return Encoder(backbone, adaptations, device=self.device.type, threads=self.threads)

    def states(
        self, backbone: Backbone, adaptations: Adaptations | None = None, *, tokens: bool = False
    ) -> StateCache:
        tokens = tokens or bool(adaptations)
        return StateCache(
            self.work,
            backbone,
            adaptations,
            tokens=tokens,
            device=self.device.type,
            threads=self.threads,
        )


def workspace_options(
    output: str | None = None,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds the arguments of `Workspace.open`. Without a default for `output`, the user must give one."""
    default: dict[str, Any] = (
        {"default": output, "show_default": True} if output else {"required": True}
    )

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in (
            threads_option,
            device_option,
            click.option("--seed", default=0, show_default=True, type=click.IntRange(0)),
            click.option(
                "--work",
                type=PATH,
                help="For cached states and checkpoints.  [default: OUTPUT.work]",
            ),
            click.option("--output", type=PATH, help="The folder to write.", **default),
        ):
            command = option(command)
        return limited(1)(
            command
        )  # the threads go to torch and the trunk, and BLAS would add its own

    return add


def take_workspace_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes the arguments of `Workspace.open` out of a command's options."""
    return {name: options.pop(name) for name in ("output", "work", "device", "threads", "seed")}


def writers_option(*, required: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    about = "A folder of .jsonl files with author, text and perhaps topic, one for each genre. Repeat it for more."
    return click.option("--writers", type=PATH, multiple=True, required=required, help=about)


def chosen(settings: type, recipe: str, options: dict[str, object]) -> dict:
    """The options that the user gave, which must all be fields of the recipe's settings."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    for name in given.keys() - settings.__annotations__.keys():
        raise StyleseamError(f"--{name.replace('_', '-')} does not apply to the {recipe} recipe")
    return given


def source_of(name: str) -> str | Path:
    """A folder if there is one of that name, or else a hub name."""
    return Path(name) if Path(name).is_dir() else name


def command_line() -> str:
    return shlex.join(["python", "-m", "train", *sys.argv[1:]])
