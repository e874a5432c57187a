"""Checks the `config.json` of a format 1 model folder, for `migration`.

The weights have a checksum and the config has none, so it is checked here: against this table, and
against the weights.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

NUMBER = (int, float)
BACKBONE = {"name": str, "revision": (str, type(None)), "depth": int, "top": int}
SHAPE = {"levels": [str], "width": int, "heads": int, "adapted": [str], "vocabulary": [str]}
RULES = {
    **{name: [NUMBER] for name in ("cut", "document", "edge")},
    **{f"{name}_threshold": NUMBER for name in ("cut", "document", "group")},
}
VERIFIER = {"threshold": NUMBER, "backbone": BACKBONE, "families": [str], "vocabulary": [str]}
EVERYDAY = {"shape": SHAPE, "rules": RULES, "verifier": dict}
RECIPES: dict[str, dict[str, Mapping[str, Any]]] = {
    "changes": {
        "default": {"backbone": BACKBONE, "shape": SHAPE},
        "paper": {"levels": [str], "max_tokens": int, "gate_size": int},
    },
    "verifier": {"default": VERIFIER, "paper": {"threshold": NUMBER, "max_tokens": int}},
}


def check(config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Raises ValueError with the first thing that is wrong."""
    if config["kind"] not in RECIPES:
        return
    _require_fields(config, {"recipe": str})
    _require(config["recipe"] in RECIPES[config["kind"]], "recipe", "is unknown")
    _require_fields(config, RECIPES[config["kind"]][config["recipe"]])
    if config["recipe"] == "paper":
        if config["kind"] == "changes":
            _require_agreement(
                "gate_size", config["gate_size"], len(arrays.get("gate.layers.0.bias", ()))
            )
            _require_agreement(
                "levels", len(set(config["levels"])), len(arrays.get("gate.layers.3.bias", ()))
            )
    elif config["kind"] == "verifier":
        _require_agreement(
            "families", set(config["families"]), _names(arrays, r"family\.(.+)\.codes")
        )
    else:
        _check_changes(config, arrays)


def _check_changes(config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    shape = config["shape"]
    experts = r"ensemble\.experts\."
    _check_shape(shape, arrays, "ensemble")
    _require_agreement("levels", set(shape["levels"]), _names(arrays, experts + r"(\w+)\.blend"))
    _require_agreement(
        "adapted", set(shape["adapted"]), _names(arrays, experts + r"(\w+)\.adapted\.")
    )
    _require_agreement("everyday", "everyday" in config, bool(_names(arrays, r"(everyday)\.")))
    if "everyday" in config:
        _require_value(part := config["everyday"], EVERYDAY, "everyday")
        _require_fields(part["verifier"], VERIFIER)
        _check_shape(part["shape"], arrays, "everyday.network")
        families = _names(arrays, r"everyday\.verifier\.family\.(.+)\.codes")
        _require_agreement("families", set(part["verifier"]["families"]), families)


def _check_shape(shape: Mapping[str, Any], arrays: Mapping[str, np.ndarray], prefix: str) -> None:
    _require_agreement(
        "width", (2, shape["width"]), np.shape(arrays.get(f"{prefix}.reader.centre", ()))
    )
    _require_agreement(
        "heads", shape["heads"], len(_names(arrays, rf"{prefix}\.expert.*?\.heads\.(\d+)\."))
    )
    _require_agreement(
        "adapted",
        bool(shape["adapted"]),
        bool(_names(arrays, rf"{prefix}\.expert.*?\.(adapted)\.")),
    )


def _names(arrays: Mapping[str, np.ndarray], pattern: str) -> set[str]:
    return {match[1] for name in arrays if (match := re.match(pattern, name))}


def _require_fields(config: Any, fields: Mapping[str, Any]) -> None:
    for name, kind in fields.items():
        _require(isinstance(config, dict) and name in config, name, "is missing")
        _require_value(config[name], kind, name)


def _require_value(value: Any, kind: Any, name: str) -> None:
    """`kind` is a type, a list of one kind, or a dict of exactly the fields that the value has."""
    _require(
        isinstance(value, type(kind) if isinstance(kind, list | dict) else kind),
        name,
        "has the wrong type",
    )
    if isinstance(kind, list):
        _require(all(isinstance(each, kind[0]) for each in value), name, "has the wrong type")
    elif isinstance(kind, dict):
        _require_fields(value, kind)
        _require(value.keys() == kind.keys(), name, "has an unknown field")


def _require_agreement(name: str, stated: object, stored: object) -> None:
    _require(stated == stored, name, "does not match the weights")


def _require(holds: bool, name: str, otherwise: str) -> None:
    if not holds:
        raise ValueError(f'"{name}" in config.json {otherwise}')
