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
    """With `anneal`, the rate rises over the first twentieth of the steps and then falls in a line to zero."""

    epochs: float
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.01
    seed: int = 0
    anneal: bool = True


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it; elsewhere it is emulated, and slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def autocast(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) is torch.bfloat16)


def halved(model: nn.Module) -> dict[str, np.ndarray]:
    """The model as it is stored, with parameters in half precision. It is rounded to match, and moved to the CPU."""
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
    """Train the parameters that require gradients, and leave the model at its highest-scoring epoch (or its last).

    `rates` gives a factor on the learning rate for each parameter's name. A finished checkpoint is simply loaded.
    """
    weights = {name: value for name, value in model.named_parameters() if value.requires_grad}
    factors = sorted({rates(name) for name in weights})
    groups = [
        {"params": [value for name, value in weights.items() if rates(name) == factor]}
        for factor in factors
    ]
    stepper = optimizer(groups, weight_decay=schedule.weight_decay)
    state = _State(weights, stepper, checkpoint)
    per_epoch = math.ceil(len(examples) / schedule.batch_size)
    steps = math.ceil(per_epoch * schedule.epochs)
    saved = time.monotonic()
    with tqdm(
        desc=checkpoint.stem, initial=state.step, total=steps, disable=state.step >= steps or None
    ) as bar:
        while state.step < steps:
            epoch, position = divmod(state.step, per_epoch)
            order = random.Random(f"{schedule.seed} {epoch}").sample(
                range(len(examples)), len(examples)
            )
            model.train()
            for start in range(position, min(per_epoch, steps - epoch * per_epoch)):
                torch.manual_seed(
                    schedule.seed * 1_000_003 + state.step
                )  # so that a resumed run draws the same
                share = (
                    min((state.step + 1) / math.ceil(steps / 20), 1 - state.step / steps)
                    if schedule.anneal
                    else 1
                )
                for group, factor in zip(stepper.param_groups, factors, strict=True):
                    group["lr"] = schedule.learning_rate * factor * share
                value = loss(
                    [
                        examples[i]
                        for i in order[start * schedule.batch_size :][: schedule.batch_size]
                    ]
                )
                if not value.isfinite():
                    raise StyleseamError(
                        f"{checkpoint.stem}: the loss is no longer finite; lower the learning rate"
                    )
                stepper.zero_grad()
                value.backward()
                nn.utils.clip_grad_norm_(weights.values(), 1.0)
                stepper.step()
                state.step += 1
                bar.set_postfix(loss=f"{value.item():.3f}", refresh=False)
                bar.update()
                if (
                    time.monotonic() - saved > SAVE_SECONDS
                    and state.step % per_epoch
                    and state.step < steps
                ):
                    state.save()
                    saved = time.monotonic()
            model.eval()
            with torch.no_grad():
                result = score() if score else float(state.step)
            if score:
                log.info("%s: epoch %d scores %.4f", checkpoint.stem, epoch + 1, result)
            state.offer(result)
            if time.monotonic() - saved > SAVE_SECONDS or state.step == steps:
                state.save(finished=state.step == steps)
                saved = time.monotonic()
    model.load_state_dict(state.best, strict=False)
    model.eval()


class _State:
    """Everything that a resumed run needs, as one safetensors file."""

    def __init__(
        self, weights: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer, path: Path
    ) -> None:
        self._weights, self._optimizer, self._path = weights, optimizer, path
        self.step, self._best_score = 0, -math.inf
        self.best: dict[str, torch.Tensor] = {}
        for key, value in (load_file(path) if path.exists() else {}).items():
            kind, _, name = key.partition("/")
            if kind == "progress":
                self.step, self._best_score = int(value[0]), float(value[1])
            elif kind == "best":
                self.best[name] = value
            elif kind == "weights":
                weights[name].data.copy_(value)
            else:
                optimizer.state[weights[name]][kind] = value.to(weights[name].device, copy=True)

    def offer(self, score: float) -> None:
        if score > self._best_score or not self.best:
            self._best_score = score
            self.best = {
                name: value.detach().to("cpu", copy=True) for name, value in self._weights.items()
            }

    def save(self, *, finished: bool = False) -> None:
        tensors = {"progress": torch.tensor([self.step, self._best_score], dtype=torch.float64)}
        tensors |= {f"best/{name}": value for name, value in self.best.items()}
        for name, weight in ({} if finished else self._weights).items():
            parts = {"weights": weight, **self._optimizer.state.get(weight, {})}
            tensors |= {
                f"{kind}/{name}": value.detach().cpu().contiguous() for kind, value in parts.items()
            }
        atomic.write_bytes(self._path, save(tensors))
