"""Keeps the encoder's states on disk, so that the frozen layers read each text once."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from styleseam import atomic
from styleseam.batching import map_batches
from styleseam.console import progress
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoded, Encoder
from styleseam.trunk.onnx_backend import GRAPH_VERSION
from styleseam.trunk.windows import TokenWindow

Adaptations = Mapping[str, Mapping[str, np.ndarray]]


class StateCache(Encoder):
    """An encoder that keeps a file for each document, so that a killed run loses nothing.

    A file is named by its document's tokens, and takes 10 kB a unit. With `tokens`, which only the
    top layers need, it takes a further 1.5 kB a token. States are computed by the back end that
    will serve users, and rounded to half precision.
    """

    def __init__(
        self,
        folder: Path,
        backbone: Backbone,
        adaptations: Adaptations | None,
        *,
        tokens: bool,
        device: str,
        threads: int,
    ) -> None:
        super().__init__(backbone, adaptations, device=device, threads=threads)
        source = f"{backbone.fingerprint()}:{type(self.backend).__name__}:{GRAPH_VERSION}:{tokens}"
        self._folder = folder / f"states-{_short_digest(source.encode())}"
        self._keeps_tokens = tokens
        self._adaptation_digests = {}
        for name, arrays in self.adaptations.items():
            content = b"".join(arrays[key].tobytes() for key in sorted(arrays))
            self._adaptation_digests[name] = _short_digest(content)

    def encode(
        self, documents: Sequence[list[TokenWindow]], *, attention: bool = False
    ) -> list[Encoded]:
        """Returns the trunk's states, computing only those that are not on disk."""
        self._store(self._missing(documents, attention), attention)
        return [self.read(windows, attention=attention) for windows in documents]

    def adapt(self, adaptation: str, documents: Sequence[Encoded]) -> list[np.ndarray]:
        """Returns the top layers' states, computing only those that are not on disk."""
        digest = self._adaptation_digests[adaptation]
        paths = [
            self._path(document.windows, bool(document.attention), digest) for document in documents
        ]
        missing = {
            path: document
            for path, document in zip(paths, documents, strict=True)
            if not path.exists()
        }
        computed = super().adapt(adaptation, list(missing.values()))
        for path, units in zip(missing, computed, strict=True):
            _write_halved(path, {"units": units})
        return [load_file(path)["units"] for path in paths]

    def fill(self, documents: Sequence[list[TokenWindow]], *, attention: bool = False) -> None:
        """Puts the states of any number of documents on disk, showing progress."""
        missing = self._missing(documents, attention)
        done = map_batches(lambda batch: self._store(batch, attention), missing, size=len, limit=24)
        for _ in progress(done, desc="trunk", total=len(missing), unit="doc", disable=not missing):
            pass

    def read(self, windows: list[TokenWindow], *, attention: bool = False) -> Encoded:
        """Reads the states of a document that is already on disk."""
        arrays = load_file(self._path(windows, attention))

        def by_window(name: str) -> list[np.ndarray]:
            return [arrays[f"{name}.{i}"] for i in range(len(windows))]

        tokens = by_window("tokens") if self._keeps_tokens else []
        attention_weights = by_window("attention") if attention else []
        return Encoded(windows, tokens, arrays["units"], attention_weights)

    def units(self, windows: list[TokenWindow]) -> np.ndarray:
        """Reads only the units' states of a document that is already on disk."""
        return self.read(windows).units

    def adapted(
        self, adaptation: str, documents: Sequence[list[TokenWindow]], *, attention: bool
    ) -> list[np.ndarray]:
        """Encodes and adapts any number of documents, showing progress."""

        def work(batch: list[list[TokenWindow]]) -> list[np.ndarray]:
            return self.adapt(adaptation, self.encode(batch, attention=attention))

        done = map_batches(work, documents, size=len, limit=24)
        label = f"top layers ({adaptation})"
        return list(progress(done, desc=label, total=len(documents), unit="doc"))

    def _missing(
        self, documents: Sequence[list[TokenWindow]], attention: bool
    ) -> list[list[TokenWindow]]:
        return [windows for windows in documents if not self._path(windows, attention).exists()]

    def _store(self, batch: list[list[TokenWindow]], attention: bool) -> list[list[TokenWindow]]:
        for encoded in super().encode(batch, attention=attention):
            arrays = {"units": encoded.units}
            if self._keeps_tokens:
                arrays |= {f"tokens.{i}": states for i, states in enumerate(encoded.tokens)}
            arrays |= {f"attention.{i}": weights for i, weights in enumerate(encoded.attention)}
            _write_halved(self._path(encoded.windows, attention), arrays)
        return batch

    def _path(
        self, windows: list[TokenWindow], attention: bool, adaptation_digest: str = ""
    ) -> Path:
        digest = hashlib.sha256(b"".join(window.ids.tobytes() for window in windows)).hexdigest()
        folder = self._folder / "attention" if attention else self._folder
        return folder / adaptation_digest / f"{digest[:32]}.safetensors"


def _short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _write_halved(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    halved = {name: array.astype(np.float16) for name, array in arrays.items()}
    atomic.write_bytes(path, save(halved))
