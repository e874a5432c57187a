"""A model is a folder: `config.json` with a format version, `model.safetensors`, and a card."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.formats.text import read_text
from styleseam.trunk.backbone import Backbone

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "weights"
PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): value for name, value in self.arrays.items() if name.startswith(prefix)}

    def part(self, name: str) -> "ModelFolder":
        """A model that is stored inside this one."""
        return ModelFolder(self.path, self.config[name], self.under(f"{name}."))

    def backbone(self, folder: PathLike | None) -> Backbone:
        """The backbone that the model was trained on, or the user's own copy of it."""
        backbone = Backbone(**self.config["backbone"])
        return backbone if folder is None else replace(backbone, name=str(folder), revision=None)


@contextmanager
def opened(path: PathLike | None, kind: str) -> Iterator[ModelFolder]:
    """Read a folder (by default the shipped one). Content that the block cannot use is reported as damage."""
    folder = SHIPPED / kind if path is None else Path(path)
    if not (folder / "config.json").is_file():
        raise StyleseamError(f"{folder}: not a model folder (no config.json); name one made by `python -m train`")
    try:
        config = json.loads(read_text(folder / "config.json"))
        if config["format_version"] > FORMAT_VERSION:
            raise StyleseamError(f"{folder}: made by a newer styleseam (format {config['format_version']}); upgrade")
        if config["kind"] != kind:
            raise StyleseamError(f"{folder}: holds a model for {config['kind']}, and this needs one for {kind}")
        data = (folder / "model.safetensors").read_bytes()
        if hashlib.sha256(data).hexdigest() != config["sha256"]:
            raise ValueError("model.safetensors does not match its checksum")
        yield ModelFolder(folder, config, safetensors.numpy.load(data))
    except (OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise StyleseamError(f"{folder}: the model folder is damaged ({cause}); copy or train it again") from error


def save(folder: Path, kind: str, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    data = safetensors.numpy.save({name: np.asarray(value, order="C") for name, value in arrays.items()})
    header = {"format_version": FORMAT_VERSION, "kind": kind, "sha256": hashlib.sha256(data).hexdigest()}
    atomic.write_bytes(folder / "model.safetensors", data)
    atomic.write_text(folder / "config.json", json.dumps({**header, **config, **header}, indent=1) + "\n")
