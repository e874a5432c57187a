"""Keeps the encoder's states on disk, so that the frozen layers read each text once."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save

from styleseam import atomic
from styleseam.batching import map_batches
from styleseam.console import progress
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoded, Encoder
from styleseam.trunk.onnx_backend import GRAPH_VERSION
from styleseam.trunk.windows import Window

Adaptations = Mapping[str, Mapping[str, np.ndarray]]


class StateCache(Encoder):
    """An encoder that remembers: a file a document, named by its tokens, so a killed run loses nothing.

    It takes 1.7 kB a token. States are computed by the back end that will serve users, and rounded to half precision.
    """

    def __init__(
        self, folder: Path, backbone: Backbone, adaptations: Adaptations | None, *, device: str, threads: int
    ) -> None:
        super().__init__(backbone, adaptations, device=device, threads=threads)
        source = f"{backbone.fingerprint()}:{type(self.backend).__name__}:{GRAPH_VERSION}"
        self._folder = folder / f"states-{hashlib.sha256(source.encode()).hexdigest()[:12]}"
        self._tops = {
            name: hashlib.sha256(b"".join(value.tobytes() for _, value in sorted(arrays.items()))).hexdigest()[:12]
            for name, arrays in self.adaptations.items()
        }

    def encode(self, documents: Sequence[list[Window]]) -> list[Encoded]:
        self._store([windows for windows in documents if not self._path(windows).exists()])
        return [self.read(windows) for windows in documents]

    def adapt(self, adaptation: str, documents: Sequence[Encoded]) -> list[np.ndarray]:
        paths = [self._path(each.windows, self._tops[adaptation]) for each in documents]
        missing = {path: each for path, each in zip(paths, documents, strict=True) if not path.exists()}
        for path, units in zip(missing, super().adapt(adaptation, [*missing.values()]), strict=True):
            atomic.write_bytes(path, save({"units": units.astype(np.float16)}))
        return [load_file(path)["units"] for path in paths]

    def fill(self, documents: Sequence[list[Window]]) -> None:
        missing = [windows for windows in documents if not self._path(windows).exists()]
        done = map_batches(self._store, missing, size=len, limit=24)
        for _ in progress(done, desc="trunk", total=len(missing), unit="doc", disable=not missing):
            pass

    def units(self, windows: list[Window]) -> np.ndarray:
        with safe_open(self._path(windows), "numpy") as file:
            return file.get_tensor("units")

    def read(self, windows: list[Window]) -> Encoded:
        with safe_open(self._path(windows), "numpy") as file:
            return Encoded(windows, [file.get_tensor(str(i)) for i in range(len(windows))], file.get_tensor("units"))

    def adapted(self, adaptation: str, documents: Sequence[list[Window]]) -> list[np.ndarray]:
        """`adapt` for any number of documents."""
        done = map_batches(lambda batch: self.adapt(adaptation, self.encode(batch)), documents, size=len, limit=24)
        return list(progress(done, desc=f"top layers ({adaptation})", total=len(documents), unit="doc"))

    def _store(self, batch: list[list[Window]]) -> list[list[Window]]:
        for encoded in super().encode(batch):
            arrays = {"units": encoded.units, **{str(i): states for i, states in enumerate(encoded.tokens)}}
            atomic.write_bytes(self._path(encoded.windows), save({k: v.astype(np.float16) for k, v in arrays.items()}))
        return batch

    def _path(self, windows: list[Window], subfolder: str = "") -> Path:
        digest = hashlib.sha256(b"".join(window.ids.tobytes() for window in windows))
        return self._folder / subfolder / f"{digest.hexdigest()[:32]}.safetensors"
