"""A model is a folder: `config.json` with a format version, `model.safetensors`, and a card."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.formats.text import read_text
from styleseam.trunk.backbone import Backbone

FORMAT_VERSION = 2
HEADER = {"format_version": int, "kind": str, "sha256": str}
CONFIG_DIGEST = "config_sha256"
BACKBONE_DIGEST = "backbone_sha256"
WEIGHTS_MARK = {
    "producer": "styleseam"
}  # shows whose they are even if a killed run wrote no config
SHIPPED = Path(__file__).parent / "weights"
PathLike = str | os.PathLike[str]
Stored = tuple[dict[str, Any], dict[str, np.ndarray]]  # a config and its arrays


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: dict[str, Any]
    arrays: dict[str, np.ndarray]

    @property
    def version(self) -> int:
        return int(self.config["format_version"])

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        return {
            name.removeprefix(prefix): value
            for name, value in self.arrays.items()
            if name.startswith(prefix)
        }

    def part(self, name: str) -> "ModelFolder":
        """A model that is stored inside this one."""
        return ModelFolder(self.path, self.config[name], self.under(f"{name}."))

    def backbone(self, folder: PathLike | None) -> Backbone:
        """The backbone that the model was trained on, or the user's own copy of it.

        A folder on disk is checked by its content. That cannot be done for a model that was trained on one and
        records no digest.
        """
        trained = Backbone(**self.config["backbone"])
        used = trained if folder is None else replace(trained, name=str(folder), revision=None)
        if used.revision is None:
            expected = self.config.get(BACKBONE_DIGEST) or trained.pinned_digest()
            if expected and used.digest() != expected:
                raise StyleseamError(
                    f"{used.name}: not the backbone that {self.path} was trained on, for its weights or vocabulary "
                    f"differ; give --backbone a copy of {trained.name} as it then was"
                )
        return used


def read(path: PathLike | None, *kinds: str) -> ModelFolder:
    """A folder of one of `kinds`, or by default the shipped one of the first."""
    folder = SHIPPED / kinds[0] if path is None else Path(path)
    try:
        if not (folder / "config.json").is_file():
            raise StyleseamError(
                f"{folder}: not a model folder (no config.json); name one made by `python -m train`"
            )
        config = json.loads(read_text(folder / "config.json"))
        if (
            isinstance(config, dict)
            and isinstance(v := config.get("format_version"), int)
            and v > FORMAT_VERSION
        ):
            raise StyleseamError(f"{folder}: made by a newer styleseam (format {v}); upgrade")
        for name, expected in HEADER.items():
            if not isinstance(config, dict) or not isinstance(config.get(name), expected):
                raise ValueError(f'"{name}" in config.json is missing, or has the wrong type')
        if config["kind"] not in kinds:
            raise StyleseamError(
                f"{folder}: holds a model for {config['kind']}, and this needs one for {kinds[0]}"
            )
        data = (folder / "model.safetensors").read_bytes()
        if hashlib.sha256(data).hexdigest() != config["sha256"]:
            raise ValueError("model.safetensors does not match its checksum")
        arrays = safetensors.numpy.load(data)
        if config["format_version"] == 1:
            from styleseam.format1.config import check

            check(config, arrays)
        elif config.get(CONFIG_DIGEST) != _digest(config):
            raise ValueError("config.json does not match its checksum")
    except (FileNotFoundError, ValueError, RecursionError, safetensors.SafetensorError) as error:
        raise StyleseamError(
            f"{folder}: the model folder is damaged ({error}); copy or train it again"
        ) from error
    except OSError as error:
        raise StyleseamError(
            f"{error.filename or folder}: cannot read ({error.strerror})"
        ) from error
    return ModelFolder(folder, config, arrays)


def _digest(config: Mapping[str, Any]) -> str:
    content = {name: value for name, value in config.items() if name != CONFIG_DIGEST}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def nested(name: str, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Stored:
    """A model as `ModelFolder.part` finds it inside another."""
    return {name: dict(config)}, {f"{name}.{key}": value for key, value in arrays.items()}


def merged(*parts: Stored) -> Stored:
    configs, arrays = (
        {key: value for part in parts for key, value in part[i].items()} for i in (0, 1)
    )
    return configs, arrays


def save(
    folder: Path,
    kind: str,
    config: Mapping[str, Any],
    arrays: Mapping[str, np.ndarray],
    version: int = FORMAT_VERSION,
) -> None:
    data = safetensors.numpy.save(
        {name: np.asarray(value, order="C") for name, value in arrays.items()}, WEIGHTS_MARK
    )
    header = {"format_version": version, "kind": kind, "sha256": hashlib.sha256(data).hexdigest()}
    if "backbone" in config and BACKBONE_DIGEST not in config:
        with suppress(
            StyleseamError
        ):  # a backbone that has gone since training began must not cost the model
            header[BACKBONE_DIGEST] = Backbone(**config["backbone"]).digest()
    atomic.write_bytes(folder / "model.safetensors", data)
    whole = {**header, **config, **header}
    whole |= {CONFIG_DIGEST: _digest(whole)} if version > 1 else {}
    atomic.write_text(folder / "config.json", json.dumps(whole, indent=1) + "\n")
