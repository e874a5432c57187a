"""The trunk's encoder, which picks a back end and moves to the CPU if the card fails."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import joblib
import numpy as np

from styleseam.errors import StyleseamError
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.device import card_errors, wants_cuda, warn_card_failed
from styleseam.trunk.onnx_backend import OnnxBackend
from styleseam.trunk.windows import TokenWindow, Windower, pool

T = TypeVar("T")
LEAST_ATTENTION = 1e-6  # keeps its log finite


class Backend(Protocol):
    """A way to run the backbone's layers. Each method returns one result for each window."""

    def lower(self, windows: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Turns token ids into the trunk's middle and last states, each (tokens, width)."""

    def attend(
        self, windows: Sequence[TokenWindow]
    ) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Returns the states of `lower`, and the attention between units, (heads, units, units).

        That is the mean attention from a token of one unit to a token of the other.
        """

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Runs the trunk's last states through one adaptation of the top layers."""


@dataclass(frozen=True)
class Encoded:
    """A document after the trunk.

    tokens: (tokens, width) for each window, which the top layers continue from.
    units: (units, 5, width), the middle layer's mean and then the last layer's views.
    attention: (heads, units, units) for each window, if it was asked for. It is the log of what
        `Backend.attend` gives.
    """

    windows: list[TokenWindow]
    tokens: list[np.ndarray]
    units: np.ndarray
    attention: Sequence[np.ndarray] = ()


def thread_count(threads: int | None) -> int:
    """Returns `threads`, or else the cores that the cgroup's quota and the affinity mask allow."""
    return threads or joblib.cpu_count()


class Encoder:
    """The trunk, with any named adaptations of the top layers, on a card or on the CPU."""

    def __init__(
        self,
        backbone: Backbone,
        adaptations: Mapping[str, Mapping[str, np.ndarray]] | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        self.backbone = backbone
        self.adaptations = adaptations or {}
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
        """Raises a StyleseamError unless the backbone's states have this width."""
        if self.backbone.width() != width:
            raise StyleseamError(
                f"{self.backbone.name}: not the backbone that this model was trained on"
            )

    def encode(
        self, documents: Sequence[list[TokenWindow]], *, attention: bool = False
    ) -> list[Encoded]:
        """Runs the trunk over each document's windows, and pools the states by unit."""
        all_windows = [window for windows in documents for window in windows]

        def job(backend: Backend) -> Sequence[tuple[np.ndarray, ...]]:
            if attention:
                return backend.attend(all_windows)
            return backend.lower([window.ids for window in all_windows])

        all_outputs = iter(self._call(job))
        encoded = []
        for windows in documents:
            outputs = [next(all_outputs) for _ in windows]
            middle = [output[0] for output in outputs]
            last = [output[1] for output in outputs]
            units = np.concatenate([pool(windows, middle)[:, :1], pool(windows, last)], axis=1)
            log_attention = []
            if attention:
                log_attention = [np.log(output[2] + LEAST_ATTENTION) for output in outputs]
            encoded.append(Encoded(windows, last, units, log_attention))
        return encoded

    def adapt(self, adaptation: str, documents: Sequence[Encoded]) -> list[np.ndarray]:
        """Returns each document's `units`, with the adapted top layer's views for the trunk's."""
        inputs = [
            states.astype(np.float32, copy=False)
            for document in documents
            for states in document.tokens
        ]
        outputs = iter(self._call(lambda backend: backend.upper(adaptation, inputs)))
        adapted = []
        for document in documents:
            views = pool(document.windows, [next(outputs) for _ in document.windows])
            adapted.append(np.concatenate([document.units[:, :1], views], axis=1))
        return adapted

    def _call(self, job: Callable[[Backend], T]) -> T:
        """Runs a job on the back end. If the card fails, this and all later jobs use the CPU."""
        backend = self.backend
        if backend is not self._cpu:
            try:
                return job(backend)
            except card_errors() as error:
                if self.backend is backend:  # otherwise another thread has already warned
                    warn_card_failed(error)
                self.backend = self._cpu
        return job(self._cpu)
