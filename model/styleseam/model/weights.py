"""What a part of the model holds, and the names of the parts."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

PathLike = str | os.PathLike[str]

STYLE = "style"
VERIFICATION = "verification"
SEGMENTATION = "segmentation"
CHANGES = "changes"
SHUFFLED = "shuffled"
MACHINE = "machine"
ATTRIBUTION = "attribution"
CLASSROOM = "classroom"
PARTS = (STYLE, VERIFICATION, SEGMENTATION, CHANGES, SHUFFLED, MACHINE, ATTRIBUTION, CLASSROOM)

# A part's recipe says which code reads it.
DEFAULT_RECIPE = "default"
PAPER_RECIPE = "paper"
FROZEN_RECIPE = "frozen"  # It still answers, but nothing trains it or starts from it any more.


@dataclass(frozen=True, eq=False)
class Weights:
    """Settings, which are JSON, and arrays. A dot in an array's name marks a section."""

    config: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def recipe(self) -> str:
        return str(self.config.get("recipe", DEFAULT_RECIPE))

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """Returns the arrays whose names start with `prefix`, without it."""
        return {
            name.removeprefix(prefix): array
            for name, array in self.arrays.items()
            if name.startswith(prefix)
        }

    def section(self, name: str) -> "Weights":
        """Returns the settings and the arrays that are stored under `name`."""
        return Weights(self.config.get(name, {}), self.under(f"{name}."))

    def with_section(self, name: str, section: "Weights") -> "Weights":
        """Returns these weights with `section` under `name`, in place of what was there."""
        rest = self.without(name)
        config = rest.config | ({name: section.config} if section.config else {})
        arrays = {f"{name}.{key}": array for key, array in section.arrays.items()}
        return Weights(config, rest.arrays | arrays)

    def with_arrays(self, name: str, arrays: Mapping[str, np.ndarray]) -> "Weights":
        """Returns these weights with a section that has no settings."""
        return self.with_section(name, Weights({}, dict(arrays)))

    def with_config(self, **settings: Any) -> "Weights":
        return Weights(self.config | settings, self.arrays)

    def without(self, *names: str) -> "Weights":
        """Returns these weights without the settings and the sections of those names."""
        config = {key: value for key, value in self.config.items() if key not in names}
        arrays = {
            key: array for key, array in self.arrays.items() if key.partition(".")[0] not in names
        }
        return Weights(config, arrays)


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Weights):
    """Weights as a model folder holds them.

    `digest` changes whenever they do. `fitted_on` has the digest of each part that they need.
    """

    name: str
    folder: Path
    digest: str
    fitted_on: Mapping[str, str]
