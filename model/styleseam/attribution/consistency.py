"""Finds damage in a format 1 index, which may have no checksums, by whether its arrays agree."""

from collections.abc import Collection, Mapping

import numpy as np
from scipy.linalg import blas

from styleseam.attribution.discriminant import CENTRE_AUTHORS

FORMAT_1_TYPES = {
    "counts": "int64",
    "digests": "uint64",
    "centre": "float32",
    "weights": "float32",
    "means": "float32",
    "factor": "float32",
    "packed": "float32",
    "fixed.characters": "uint64",
    "fixed.tokens": "uint64",
    "fixed.rarity": "float32",
    "fixed.shares": "float32",
    "fixed.centre": "float32",
    "fixed.sharpness": "float64",
    "fixed.stranger": "float64",
    "fixed.ridge": "float64",
}
SCATTERS = ("factor", "packed")  # an index has one or the other
TOLERANCE = 1e-3  # relative, and far above what rounding to float32 leaves
LARGEST_SETTING = 1e4  # no rarity, share, ridge or fitted weight comes near it
Arrays = Mapping[str, np.ndarray]


class DamageError(Exception):
    """The message is a clause that says what is wrong with the index."""


def check_format_1(names: object, keys: Collection[str], arrays: Arrays) -> None:
    """Raises `DamageError` for an index that no release can have written.

    `keys` names all the file's arrays. The sums are compared only if all have been loaded.
    """
    if not isinstance(names, list) or not all(isinstance(name, str) and name for name in names):
        raise DamageError("its authors' names cannot be read")
    _require(names == sorted(set(names)), "its authors' names are out of order")
    complete = any(set(keys) == FORMAT_1_TYPES.keys() - {absent} for absent in SCATTERS)
    _require(complete, "an array is missing")
    _check_layout(len(names), arrays)
    _check_settings(arrays)
    if len(arrays) == len(keys):
        with np.errstate(all="ignore"):  # damaged values may overflow, and then fail their test
            _check_digests(arrays)
            _check_means(arrays)
            _check_weights(arrays)


def _check_layout(authors: int, arrays: Arrays) -> None:
    for name, value in arrays.items():
        _require(value.dtype == FORMAT_1_TYPES[name], f"the array {name!r} has the wrong type")
    size = arrays["fixed.rarity"].size
    shapes = {
        "counts": (authors,),
        "digests": (arrays["counts"].sum(),),
        "centre": (size,),
        "weights": (authors, size),
        "means": (authors, size),
        "packed": (size * (size + 1) // 2,),
        "fixed.shares": (3,),
        "fixed.centre": (size,),
        "fixed.sharpness": (5,),
        "fixed.stranger": (15,),
        "fixed.ridge": (2,),
    }
    for name, value in arrays.items():
        # The factor may have any number of rows, and a list of n-grams any length.
        expected = (*value.shape[:1], size) if name == "factor" else shapes.get(name, (value.size,))
        _require(value.shape == expected, f"the array {name!r} has the wrong shape")
        extremes = [value.min(initial=0), value.max(initial=0)]
        _require(
            np.isfinite(extremes).all(), f"the array {name!r} holds a value that is not a number"
        )
    _require((arrays["counts"] > 0).all(), "an author has no texts")


def _check_settings(arrays: Arrays) -> None:
    characters = arrays["fixed.characters"]
    tokens = arrays["fixed.tokens"]
    _require(_ascends(characters) and _ascends(tokens), "its n-grams are out of order")
    _require(
        len(characters) + len(tokens) < len(arrays["fixed.rarity"]),
        "it has more n-grams than features",
    )
    for name in ("rarity", "shares", "centre", "sharpness", "stranger", "ridge"):
        values = arrays[f"fixed.{name}"]
        lowest = 0 if name in ("rarity", "shares", "ridge") else -LARGEST_SETTING
        in_range = (lowest <= values) & (values < LARGEST_SETTING)
        _require(in_range.all(), f"the array 'fixed.{name}' holds a value that is out of range")


def _check_digests(arrays: Arrays) -> None:
    by_author = np.split(arrays["digests"], np.cumsum(arrays["counts"]))
    _require(all(map(_ascends, by_author)), "its counts do not agree with its digests")


def _check_means(arrays: Arrays) -> None:
    means = arrays["means"]
    longest = np.linalg.norm(arrays["fixed.shares"]) * (1 + TOLERANCE)
    _require(
        (np.linalg.norm(means, axis=1) <= longest).all(),
        "an author's mean is longer than any text's vector",
    )
    centre = (means.sum(0) + CENTRE_AUTHORS * arrays["fixed.centre"]) / (
        len(means) + CENTRE_AUTHORS
    )
    _require(_agree(arrays["centre"], centre), "its centre does not agree with its authors' means")


def _check_weights(arrays: Arrays) -> None:
    """Checks that the scatter times each author's weights points along that author's mean.

    One random mixture of the authors stands for them all, so that it takes a single product.
    """
    weights = arrays["weights"]
    if not len(weights):
        return
    targets = arrays["means"] - arrays["centre"]
    mixture = np.random.default_rng(0).uniform(1, 2, len(weights)).astype(np.float32)
    mixture[::2] *= -1
    lengths = np.einsum("ij,ij->i", weights, targets)
    found = _times_scatter((mixture * lengths) @ weights, arrays)
    expected = mixture @ targets
    parallel = _agree(found / np.linalg.norm(found), expected / np.linalg.norm(expected))
    scaled = abs(np.einsum("ij,ij->i", weights, weights).mean() - 1) < TOLERANCE
    _require(
        parallel and scaled, "its weights do not agree with its authors' means and its scatter"
    )


def _times_scatter(vector: np.ndarray, arrays: Arrays) -> np.ndarray:
    """Multiplies by the scatter with its ridge."""
    size = len(vector)
    if "factor" in arrays:
        factor = arrays["factor"]
        product = (factor @ vector) @ factor
        trace = np.einsum("ij,ij->i", factor, factor).sum()
    else:
        product = blas.sspmv(size, 1.0, arrays["packed"], vector)
        trace = arrays["packed"][np.arange(1, size + 1).cumsum() - 1].sum()
    least, share = arrays["fixed.ridge"]
    return product + (least + share * trace / size) * vector


def _agree(found: np.ndarray, expected: np.ndarray) -> bool:
    return bool(np.linalg.norm(found - expected) <= TOLERANCE * np.linalg.norm(expected))


def _ascends(values: np.ndarray) -> bool:
    return bool((values[1:] > values[:-1]).all())


def _require(condition: bool | np.bool_, fault: str) -> None:
    if not condition:
        raise DamageError(fault)
