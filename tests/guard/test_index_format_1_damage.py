"""A damaged format 1 index is refused, although it has no checksums."""

import json
import random
import zipfile

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from styleseam import AuthorIndex, StyleseamError
from tests.guard.probes import ARCHIVE, STORED
from tests.synthetic import passage


@pytest.fixture(params=["factor.index", "packed.index"])
def path(request, tmp_path):
    path = tmp_path / "old.index"
    path.write_bytes(zipfile.Path(ARCHIVE, request.param).read_bytes())
    assert "checksums" not in safe_open(path, "numpy").metadata()
    return path


def assert_refused(path):
    before = path.read_bytes()
    index = AuthorIndex(path)
    actions = [
        index.authors,
        lambda: index.attribute("Some words."),
        lambda: index.add([("Zed", "Some words.")]),
        lambda: index.remove("Dora"),
    ]
    for action in actions:
        with pytest.raises(StyleseamError, match=r"old\.index: .*damaged"):
            action()
    assert path.read_bytes() == before


def with_value(value):
    def harm(array):
        array.flat[array.size // 2] = value
        return array

    return harm


def half_zeroed(array):
    array.reshape(-1)[array.size // 2 :] = 0
    return array


@pytest.mark.parametrize(
    ("harm", "kinds"),
    [
        (lambda array: array[:-1], "fi"),
        (lambda array: np.tile(array, 2), "u"),
        (lambda array: array[None], "fiu"),
        (lambda array: array.astype(np.float16), "f"),
        (lambda array: None, "fiu"),
        (with_value(np.nan), "f"),
        (with_value(-np.inf), "f"),
        (with_value(1e30), "f"),
        (with_value(0), "iu"),
    ],
    ids=["short", "long", "shape", "type", "missing", "nan", "infinite", "huge", "zero"],
)
def test_harm_to_any_array_is_found(path, harm, kinds):
    header = safe_open(path, "numpy").metadata()
    arrays = load_file(path)
    for name, array in arrays.items():
        # An author's first digest may be any number.
        if array.dtype.kind in kinds and (name, kinds) != ("digests", "iu"):
            harmed = arrays | {name: harm(array.copy())}
            save_file(
                {key: value for key, value in harmed.items() if value is not None}, path, header
            )
            assert_refused(path)


@pytest.mark.parametrize("harm", [half_zeroed, with_value(0.4), lambda array: array * 1.1, np.flip])
def test_sums_that_do_not_agree_are_found(path, harm):
    header = safe_open(path, "numpy").metadata()
    arrays = load_file(path)
    for name in arrays.keys() & {"means", "weights", "centre", "factor", "packed", "fixed.centre"}:
        save_file(arrays | {name: np.ascontiguousarray(harm(arrays[name].copy()))}, path, header)
        assert_refused(path)


@pytest.mark.parametrize(
    "harm", [lambda names: names[1:], lambda names: names[::-1], lambda names: [1, *names[1:]], len]
)
def test_names_that_do_not_fit_are_found(path, harm):
    header = safe_open(path, "numpy").metadata()
    header["authors"] = json.dumps(harm(json.loads(header["authors"])))
    save_file(load_file(path), path, header)
    assert_refused(path)


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_truncated_file_is_found(path, share):
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    assert_refused(path)


def test_an_index_does_not_lose_its_checksums_to_damage(path):
    AuthorIndex(path).add([("Zed", "Some words.")])
    path.write_bytes(path.read_bytes().replace(b'"checksums"', b'"checksumz"'))
    assert_refused(path)


def test_the_oddest_sound_indexes_are_not_refused(tmp_path):
    text = passage(901, random.Random(0))
    odd = (
        [("Ann", text)],
        [("Ann", text), ("Bo", text)],
        [("Ann", "?"), ("Ann", "!"), ("Bo", "x")],
    )
    for number, texts in enumerate(odd):
        index = AuthorIndex(tmp_path / str(number), model=STORED / "features")
        index.add(texts)
        assert index.add([("Cy", "More words.")]) == 1
        index.remove(*index.authors())
        assert index.add(texts) == len(texts)
