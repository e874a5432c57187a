"""The one training loop. It keeps the best epoch, and resumes from where it was killed."""

import functools
import logging
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import nn
from tqdm import tqdm

from styleseam import atomic
from styleseam.errors import StyleseamError

log = logging.getLogger(__name__)
T = TypeVar("T")
SAVE_SECONDS = 60
ADAMW = functools.partial(torch.optim.AdamW, fused=True)


@dataclass(frozen=True)
class Schedule:
    """The length and pace of a training run.

    With `anneal`, the rate rises over the first twentieth of the steps, and then falls in a line
    to zero.
    """

    epochs: float
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.01
    seed: int = 0
    anneal: bool = True

    def rate_share(self, step: int, steps: int) -> float:
        """Returns the share of the learning rate that applies at one of `steps`."""
        if not self.anneal:
            return 1
        rising = (step + 1) / math.ceil(steps / 20)
        falling = 1 - step / steps
        return min(rising, falling)

    def batches(self, examples: int, epoch: int) -> list[list[int]]:
        """Shuffles the numbers of the examples into one epoch's batches."""
        order = random.Random(f"{self.seed} {epoch}").sample(range(examples), examples)
        return [order[i : i + self.batch_size] for i in range(0, examples, self.batch_size)]


def fast_dtype(device: torch.device) -> torch.dtype:
    """Returns bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def autocast(device: torch.device) -> torch.autocast:
    """Returns a context that computes in the device's `fast_dtype`."""
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) is torch.bfloat16)


def stored_arrays(model: nn.Module) -> dict[str, np.ndarray]:
    """Returns a model's arrays as they are stored, with its parameters in half precision.

    The model itself is rounded to match, and moved to the CPU.
    """
    for parameter in model.cpu().eval().parameters():
        parameter.data = parameter.data.half().float()
    names = {name for name, _ in model.named_parameters()}
    return {
        name: (value.half() if name in names else value).numpy()
        for name, value in model.state_dict().items()
    }


def fit(
    model: nn.Module,
    examples: Sequence[T],
    loss: Callable[[list[T]], torch.Tensor],
    schedule: Schedule,
    *,
    checkpoint: Path,
    score: Callable[[], float] | None = None,
    rates: Callable[[str], float] = lambda _: 1.0,
    optimizer: Callable[..., torch.optim.Optimizer] = ADAMW,
) -> None:
    """Trains the parameters that require gradients.

    The model is left at its highest-scoring epoch or, without `score`, at its last. `rates` gives a
    factor on the learning rate for each parameter's name. A finished checkpoint is simply loaded.
    """
    run = _Run(model, schedule, rates, optimizer, checkpoint)
    per_epoch = math.ceil(len(examples) / schedule.batch_size)
    steps = math.ceil(per_epoch * schedule.epochs)
    hidden = True if run.step >= steps else None  # None hides the bar unless there is a terminal
    with tqdm(desc=checkpoint.stem, initial=run.step, total=steps, disable=hidden) as bar:
        while run.step < steps:
            epoch, first = divmod(run.step, per_epoch)
            epoch_end = min(steps, (epoch + 1) * per_epoch)
            batches = schedule.batches(len(examples), epoch)
            model.train()
            for batch in batches[first : epoch_end - epoch * per_epoch]:
                # Each step has its own seed, so that a resumed run draws the same.
                torch.manual_seed(schedule.seed * 1_000_003 + run.step)
                batch_loss = loss([examples[i] for i in batch])
                run.descend(batch_loss, steps)
                bar.set_postfix(loss=f"{batch_loss.item():.3f}", refresh=False)
                bar.update()
                # An epoch's last step is saved only once the epoch has been scored.
                if run.step < epoch_end:
                    run.save_if_due()
            model.eval()
            if score:
                with torch.no_grad():
                    epoch_score = score()
                log.info("%s: epoch %d scores %.4f", checkpoint.stem, epoch + 1, epoch_score)
            else:
                epoch_score = float(run.step)
            run.keep_if_best(epoch_score)
            if run.step < steps:
                run.save_if_due()
            else:
                run.save(finished=True)
    model.load_state_dict(run.best, strict=False)
    model.eval()


class _Run:
    """A run's optimizer, progress and best weights, kept in one safetensors file for resuming."""

    def __init__(
        self,
        model: nn.Module,
        schedule: Schedule,
        rates: Callable[[str], float],
        optimizer: Callable[..., torch.optim.Optimizer],
        checkpoint: Path,
    ) -> None:
        self._schedule = schedule
        self._checkpoint = checkpoint
        self._weights = {
            name: weight for name, weight in model.named_parameters() if weight.requires_grad
        }
        self._factors = sorted({rates(name) for name in self._weights})
        groups = [
            {"params": [weight for name, weight in self._weights.items() if rates(name) == factor]}
            for factor in self._factors
        ]
        self._optimizer = optimizer(groups, weight_decay=schedule.weight_decay)
        self.step = 0
        self.best: dict[str, torch.Tensor] = {}
        self._best_score = -math.inf
        if checkpoint.exists():
            self._resume()
        self._saved_at = time.monotonic()

    def descend(self, loss: torch.Tensor, steps: int) -> None:
        """Takes one of `steps` down the gradient of `loss`."""
        if not loss.isfinite():
            raise StyleseamError(
                f"{self._checkpoint.stem}: the loss is no longer finite; lower the learning rate"
            )
        share = self._schedule.rate_share(self.step, steps)
        for group, factor in zip(self._optimizer.param_groups, self._factors, strict=True):
            group["lr"] = self._schedule.learning_rate * factor * share
        self._optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        self._optimizer.step()
        self.step += 1

    def keep_if_best(self, score: float) -> None:
        if score > self._best_score or not self.best:
            self._best_score = score
            self.best = {
                name: weight.detach().to("cpu", copy=True) for name, weight in self._weights.items()
            }

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self.save(finished=False)

    def save(self, *, finished: bool) -> None:
        """Writes the checkpoint. A finished run needs only its best weights."""
        tensors = {"progress": torch.tensor([self.step, self._best_score], dtype=torch.float64)}
        tensors |= {f"best/{name}": weight for name, weight in self.best.items()}
        if not finished:
            for name, weight in self._weights.items():
                state = {"weights": weight, **self._optimizer.state.get(weight, {})}
                for kind, tensor in state.items():
                    tensors[f"{kind}/{name}"] = tensor.detach().cpu().contiguous()
        atomic.write_bytes(self._checkpoint, save(tensors))
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        for key, tensor in load_file(self._checkpoint).items():
            kind, _, name = key.partition("/")
            if kind == "progress":
                self.step = int(tensor[0])
                self._best_score = float(tensor[1])
            elif kind == "best":
                self.best[name] = tensor
            elif kind == "weights":
                self._weights[name].data.copy_(tensor)
            else:
                weight = self._weights[name]
                self._optimizer.state[weight][kind] = tensor.to(weight.device, copy=True)
