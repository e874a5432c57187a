"""Turns a model folder of format 1 or 2 into today's parts. No other code knows those formats.

Such a folder has one `model.safetensors`, and a `kind`. In format 2, each kind holds its own copy
of the style model, which becomes the style part. Format 1 has no style encoder, so its models
cannot be converted: they become parts of the frozen recipe, which `styleseam.frozen` reads. So
does the shuffled expert of format 2.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.numpy

from styleseam.model import format_1_checks
from styleseam.model.weights import (
    ATTRIBUTION,
    CHANGES,
    FROZEN_RECIPE,
    PAPER_RECIPE,
    SEGMENTATION,
    SHUFFLED,
    STYLE,
    VERIFICATION,
    Part,
    Weights,
)

WEIGHTS_FILE = "model.safetensors"
HEADER = {"format_version": int, "kind": str, "sha256": str}
CONFIG_DIGEST = "config_sha256"
PART_OF_KIND = {
    "verifier": VERIFICATION,
    "segmentation": SEGMENTATION,
    "changes": CHANGES,
    "shuffled": SHUFFLED,
    "attribution": ATTRIBUTION,
}
STYLE_SECTIONS = ("encoder", "scorer", "delta")
SCORER_ARRAYS = ("centres", "weights", "biases", "variance")
DELTA_ARRAYS = ("rates", "spread", "chance")


@dataclass(frozen=True)
class ConvertedFolder:
    """The parts of a folder from an earlier release. The folder itself stays as it is."""

    parts: Mapping[str, Part]

    @property
    def names(self) -> list[str]:
        return list(self.parts)

    def settings(self, name: str) -> Mapping[str, Any]:
        return self.parts[name].config

    def read(self, name: str) -> Part:
        return self.parts[name]


def convert(path: Path, config: Mapping[str, Any]) -> ConvertedFolder:
    """Reads the folder that has this config. Raises ValueError if it is damaged."""
    weights = _read(path, config)
    name = PART_OF_KIND[config["kind"]]
    if config["format_version"] == 1:
        converted = _from_format_1(name, weights)
    else:
        converted = _from_format_2(name, weights)

    def digest(part: str) -> str:
        return hashlib.sha256(json.dumps([part, config], sort_keys=True).encode()).hexdigest()

    def fitted_on(part: str) -> dict[str, str]:
        return {STYLE: digest(STYLE)} if STYLE in converted and part != STYLE else {}

    parts = {
        part: Part(
            own.config,
            own.arrays,
            name=part,
            folder=path,
            digest=digest(part),
            fitted_on=fitted_on(part),
        )
        for part, own in converted.items()
    }
    return ConvertedFolder(parts)


def part_of_kind(kind: str) -> str:
    """Returns the name of the part that took the place of a kind of folder."""
    return PART_OF_KIND.get(kind, kind)


def is_config(content: Mapping[str, Any]) -> bool:
    return all(isinstance(content.get(name), kind) for name, kind in HEADER.items())


def weights_files(path: Path) -> list[Path]:
    """Returns the weights that an earlier release saved in a folder, if they are there."""
    with suppress(OSError, ValueError, RecursionError), (path / WEIGHTS_FILE).open("rb") as file:
        config = json.loads((path / "config.json").read_bytes())
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
        if isinstance(config, dict) and config.get("sha256") == checksum:
            return [path / WEIGHTS_FILE]
    return []


def _read(path: Path, config: Mapping[str, Any]) -> Weights:
    for name, kind in HEADER.items():
        if not isinstance(config.get(name), kind):
            raise ValueError(f'"{name}" in config.json is missing, or has the wrong type')
    if config["kind"] not in PART_OF_KIND:
        raise ValueError('"kind" in config.json is unknown')
    data = (path / WEIGHTS_FILE).read_bytes()
    if hashlib.sha256(data).hexdigest() != config["sha256"]:
        raise ValueError(f"{WEIGHTS_FILE} does not match its checksum")
    arrays = safetensors.numpy.load(data)
    content = {name: value for name, value in config.items() if name != CONFIG_DIGEST}
    if config["format_version"] == 1:
        format_1_checks.check(config, arrays)
    elif config.get(CONFIG_DIGEST) != _checksum(content):
        raise ValueError("config.json does not match its checksum")
    return Weights({name: value for name, value in content.items() if name not in HEADER}, arrays)


def _checksum(config: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()


def _from_format_1(name: str, weights: Weights) -> dict[str, Weights]:
    if name == CHANGES:  # Runs of spaces bear on its answers, which must stay as they were.
        weights = weights.with_config(keeps_spaces=True)
    if weights.recipe == PAPER_RECIPE:
        return {name: weights}
    frozen = weights.with_config(recipe=FROZEN_RECIPE)
    if name == CHANGES and "everyday" in weights.config:
        return {CHANGES: frozen, SEGMENTATION: frozen}  # One expert answered both jobs.
    return {name: frozen}


def _from_format_2(name: str, weights: Weights) -> dict[str, Weights]:
    if name == SHUFFLED:  # It has no sentence encoder.
        return {name: weights.with_config(recipe=FROZEN_RECIPE)}
    if weights.recipe == PAPER_RECIPE:
        return {name: weights}
    if name == VERIFICATION:
        return {STYLE: _style(weights), VERIFICATION: weights.without(*STYLE_SECTIONS)}
    if name == SEGMENTATION:
        # Such a folder answered `predict` too, by itself.
        return _from_segmenter(weights.with_config(answers_predict=True))
    if name == ATTRIBUTION:
        style = _style_of_features(weights.section("style"))
        return {STYLE: style, ATTRIBUTION: weights.without("style")}
    return _from_detector(weights)


def _from_segmenter(weights: Weights) -> dict[str, Weights]:
    verifier = weights.section("verifier")
    segmentation = weights.with_section("verifier", verifier.without(*STYLE_SECTIONS))
    return {STYLE: _style(verifier), SEGMENTATION: segmentation}


def _from_detector(weights: Weights) -> dict[str, Weights]:
    """A detector may have an everyday expert, and with it a segmenter on the same style model."""
    parts = {CHANGES: weights.without("segmenter")}
    if "everyday" in weights.config:
        everyday = weights.section("everyday")
        parts[STYLE] = _style(everyday.section("verifier"))
        parts[CHANGES] = parts[CHANGES].with_section("everyday", everyday.without("verifier"))
    if "segmenter" in weights.config:
        parts |= _from_segmenter(weights.section("segmenter"))
    return parts


def _style(verifier: Weights) -> Weights:
    style = Weights()
    for name in STYLE_SECTIONS:
        style = style.with_section(name, verifier.section(name))
    return style


def _style_of_features(stored: Weights) -> Weights:
    """An index's features have all of a style model but the scorer's calibrations."""
    arrays = dict(stored.arrays)
    scorer = {name: arrays.pop(name) for name in SCORER_ARRAYS}
    delta = {name: arrays.pop(name) for name in DELTA_ARRAYS}
    style = Weights().with_section("encoder", Weights(stored.config, arrays))
    return style.with_arrays("scorer", scorer).with_arrays("delta", delta)
