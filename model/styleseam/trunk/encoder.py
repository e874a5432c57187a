"""Picks a back end for the trunk, and moves to the CPU if the card fails."""

import itertools
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import joblib
import numpy as np

from styleseam.errors import StyleseamError
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.lazy import check_device
from styleseam.trunk.onnx_backend import OnnxBackend
from styleseam.trunk.windows import Window, Windower, pool

log = logging.getLogger(__name__)
T = TypeVar("T")
LEAST_ATTENTION = 1e-6


class Backend(Protocol):
    def lower(self, windows: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Token ids to the states of the trunk's middle and last layers, each (tokens, width)."""

    def attend(self, windows: Sequence[Window]) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """`lower`, with the mean attention from a token of each unit to a token of each: (heads, units, units)."""

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The trunk's last states through one adaptation of the top layers."""


@dataclass(frozen=True)
class Encoded:
    """A document after the trunk.

    tokens: (tokens, width) for each window, which the top layers continue from.
    units: (units, 5, width), the middle layer's mean and then the last layer's views.
    attention: (heads, units, units) for each window, if it was asked for: the log of what `Backend.attend` gives.
    """

    windows: list[Window]
    tokens: list[np.ndarray]
    units: np.ndarray
    attention: Sequence[np.ndarray] = ()


def wants_cuda(device: str) -> bool:
    check_device(device)
    if device == "cpu":
        return False
    import torch  # it takes seconds, and the int8 graphs run without it

    found = torch.cuda.is_available()
    if device == "cuda" and not found:
        log.warning("no usable CUDA card was found; running on the CPU")
    return found


def card_errors() -> tuple[type[Exception], ...]:
    """RuntimeError covers no memory, no kernel for this card and a lost card, but not a card that fails to start."""
    import torch

    return RuntimeError, torch.cuda.DeferredCudaCallError


def warn_card_failed(error: Exception) -> None:
    log.warning("the CUDA card failed (%s); finishing on the CPU", str(error).partition("\n")[0])


def thread_count(threads: int | None) -> int:
    """The default follows the cgroup's quota and the affinity mask, not the host's cores."""
    return threads or joblib.cpu_count()


class Encoder:
    def __init__(
        self,
        backbone: Backbone,
        adaptations: Mapping[str, Mapping[str, np.ndarray]] | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        self.backbone, self.adaptations = backbone, adaptations or {}
        self.windower = Windower(backbone.folder())
        self._cpu = OnnxBackend(backbone, self.adaptations, thread_count(threads))
        self.backend: Backend = self._cpu
        if wants_cuda(device):
            from styleseam.trunk.torch_backend import TorchBackend

            try:
                self.backend = TorchBackend(backbone, self.adaptations, "cuda")
            except card_errors() as error:
                warn_card_failed(error)

    def require_width(self, width: int) -> None:
        if self.backbone.width() != width:
            raise StyleseamError(
                f"{self.backbone.name}: not the backbone that this model was trained on"
            )

    def encode(
        self, documents: Sequence[list[Window]], *, attention: bool = False
    ) -> list[Encoded]:
        every = [window for windows in documents for window in windows]

        def job(backend: Backend) -> Sequence[tuple[np.ndarray, ...]]:
            return (
                backend.attend(every)
                if attention
                else backend.lower([window.ids for window in every])
            )

        states, encoded = iter(self._call(job)), []
        for windows in documents:
            middle, last, *paid = zip(*(next(states) for _ in windows), strict=True)
            units = np.concatenate([pool(windows, middle)[:, :1], pool(windows, last)], axis=1)
            logs = [np.log(each + LEAST_ATTENTION) for each in itertools.chain(*paid)]
            encoded.append(Encoded(windows, list(last), units, logs))
        return encoded

    def adapt(self, adaptation: str, documents: Sequence[Encoded]) -> list[np.ndarray]:
        """Like `Encoded.units`, with the adapted top layer's views in place of the trunk's."""
        tokens = [
            states.astype(np.float32, copy=False)
            for document in documents
            for states in document.tokens
        ]
        states = iter(self._call(lambda backend: backend.upper(adaptation, tokens)))
        return [
            np.concatenate(
                [each.units[:, :1], pool(each.windows, [next(states) for _ in each.windows])],
                axis=1,
            )
            for each in documents
        ]

    def _call(self, job: Callable[[Backend], T]) -> T:
        backend = self.backend
        if backend is not self._cpu:
            try:
                return job(backend)
            except card_errors() as error:
                if self.backend is backend:
                    warn_card_failed(error)
                self.backend = self._cpu
        return job(self._cpu)
