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
from styleseam.trunk.windows import Window

Adaptations = Mapping[str, Mapping[str, np.ndarray]]


class StateCache(Encoder):
    """An encoder that remembers: a file a document, named by its tokens, so a killed run loses nothing.

    It takes 10 kB a unit. With `tokens`, which only the top layers need, it takes a further 1.5 kB a token. States are
    computed by the back end that will serve users, and rounded to half precision.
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
        self._folder, self._tokens = (
            folder / f"states-{hashlib.sha256(source.encode()).hexdigest()[:12]}",
            tokens,
        )
        self._tops = {
            name: hashlib.sha256(
                b"".join(value.tobytes() for _, value in sorted(arrays.items()))
            ).hexdigest()[:12]
            for name, arrays in self.adaptations.items()
        }

    def encode(
        self, documents: Sequence[list[Window]], *, attention: bool = False
    ) -> list[Encoded]:
        self._store(self._missing(documents, attention), attention)
        return [self.read(windows, attention=attention) for windows in documents]

    def adapt(self, adaptation: str, documents: Sequence[Encoded]) -> list[np.ndarray]:
        paths = [
            self._path(each.windows, bool(each.attention), self._tops[adaptation])
            for each in documents
        ]
        missing = {
            path: each for path, each in zip(paths, documents, strict=True) if not path.exists()
        }
        for path, units in zip(
            missing, super().adapt(adaptation, [*missing.values()]), strict=True
        ):
            atomic.write_bytes(path, save({"units": units.astype(np.float16)}))
        return [load_file(path)["units"] for path in paths]

    def fill(self, documents: Sequence[list[Window]], *, attention: bool = False) -> None:
        missing = self._missing(documents, attention)
        done = map_batches(lambda batch: self._store(batch, attention), missing, size=len, limit=24)
        for _ in progress(done, desc="trunk", total=len(missing), unit="doc", disable=not missing):
            pass

    def read(self, windows: list[Window], *, attention: bool = False) -> Encoded:
        arrays = load_file(self._path(windows, attention))
        tokens, paid = (
            [arrays[f"{name}.{i}"] for i in range(len(windows) * wanted)]
            for name, wanted in (("tokens", self._tokens), ("attention", attention))
        )
        return Encoded(windows, tokens, arrays["units"], paid)

    def units(self, windows: list[Window]) -> np.ndarray:
        return self.read(windows).units

    def adapted(
        self, adaptation: str, documents: Sequence[list[Window]], *, attention: bool
    ) -> list[np.ndarray]:
        """`adapt` for any number of documents."""

        def work(batch: list[list[Window]]) -> list[np.ndarray]:
            return self.adapt(adaptation, self.encode(batch, attention=attention))

        done = map_batches(work, documents, size=len, limit=24)
        return list(
            progress(done, desc=f"top layers ({adaptation})", total=len(documents), unit="doc")
        )

    def _missing(self, documents: Sequence[list[Window]], attention: bool) -> list[list[Window]]:
        return [windows for windows in documents if not self._path(windows, attention).exists()]

    def _store(self, batch: list[list[Window]], attention: bool) -> list[list[Window]]:
        for encoded in super().encode(batch, attention=attention):
            lists = {
                "tokens": encoded.tokens if self._tokens else [],
                "attention": encoded.attention,
            }
            arrays = {
                f"{name}.{i}": each
                for name, values in lists.items()
                for i, each in enumerate(values)
            }
            halved = {
                name: value.astype(np.float16)
                for name, value in {"units": encoded.units, **arrays}.items()
            }
            atomic.write_bytes(self._path(encoded.windows, attention), save(halved))
        return batch

    def _path(self, windows: list[Window], attention: bool, top: str = "") -> Path:
        digest = hashlib.sha256(b"".join(window.ids.tobytes() for window in windows))
        return (
            self._folder
            / ("attention" if attention else "")
            / top
            / f"{digest.hexdigest()[:32]}.safetensors"
        )
