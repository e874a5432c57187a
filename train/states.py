"""Keeps the trunk's states on disk, so that the frozen layers read each text once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save
from tqdm import tqdm

from styleseam import atomic
from styleseam.batching import map_batches
from styleseam.trunk.encoder import Encoded, Encoder
from styleseam.trunk.onnx_backend import GRAPH_VERSION
from styleseam.trunk.windows import Window


class StateCache:
    """A file a document, named by its tokens, so a killed run loses nothing. It takes 1.7 kB a token."""

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.encoder = encoder
        source = f"{encoder.backbone.fingerprint()}:{type(encoder.backend).__name__}:{GRAPH_VERSION}"
        self._folder = folder / f"states-{hashlib.sha256(source.encode()).hexdigest()[:12]}"

    def fill(self, documents: Sequence[list[Window]], *, quiet: bool = False) -> None:
        missing = [windows for windows in documents if not self._path(windows).exists()]
        done = map_batches(self._encode, missing, size=len, limit=24)
        for _ in tqdm(done, desc="trunk", total=len(missing), unit="doc", mininterval=5, disable=quiet or not missing):
            pass

    def units(self, windows: list[Window]) -> np.ndarray:
        with safe_open(self._path(windows), "numpy") as file:
            return file.get_tensor("units")

    def read(self, windows: list[Window]) -> Encoded:
        with safe_open(self._path(windows), "numpy") as file:
            return Encoded(windows, [file.get_tensor(str(i)) for i in range(len(windows))], file.get_tensor("units"))

    def adapted(self, encoder: Encoder, adaptation: str, documents: Sequence[list[Window]]) -> list[np.ndarray]:
        """Unit states after an adaptation, computed by the back end that will serve users."""

        def adapt(batch: list[list[Window]]) -> list[np.ndarray]:
            return [units.astype(np.float16) for units in encoder.adapt(adaptation, [self.read(w) for w in batch])]

        done = map_batches(adapt, documents, size=len, limit=24)
        return list(tqdm(done, desc=f"top layers ({adaptation})", total=len(documents), unit="doc", mininterval=5))

    def _encode(self, batch: list[list[Window]]) -> list[list[Window]]:
        for encoded in self.encoder.encode(batch):
            arrays = {"units": encoded.units, **{str(i): states for i, states in enumerate(encoded.tokens)}}
            atomic.write_bytes(self._path(encoded.windows), save({k: v.astype(np.float16) for k, v in arrays.items()}))
        return batch

    def _path(self, windows: list[Window]) -> Path:
        digest = hashlib.sha256(b"".join(window.ids.tobytes() for window in windows))
        return self._folder / f"{digest.hexdigest()[:32]}.safetensors"
