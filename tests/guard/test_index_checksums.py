"""Damage to a stored index of any format fails a checksum."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors import safe_open

from styleseam import AuthorIndex, StyleseamError

OLD = Path(__file__).parents[1] / "fixtures" / "format-1" / "authors.index"


@pytest.fixture(params=[1, 2, 3])
def path(request, tmp_path):
    """The first is from before the checksums, and gains them with its next update."""
    if request.param > 1:
        return Path(
            shutil.copy(
                OLD.parents[1] / f"format-{request.param}" / "factor.index", tmp_path / "index"
            )
        )
    path = Path(shutil.copy(OLD, tmp_path / "index"))
    assert "checksums" not in safe_open(path, "numpy").metadata()
    AuthorIndex(path).add([("Zed", "Some words.")])
    return path


def flip(path, whole, array):
    start = 8 + int.from_bytes(whole[:8], "little")
    at = start + json.loads(whole[8:start])[array]["data_offsets"][0]
    path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])


def test_one_wrong_bit_in_any_array_is_found_before_it_is_used(path):
    whole = path.read_bytes()
    index = AuthorIndex(path)
    arrays = safe_open(path, "numpy").keys()
    has_records = "record_sizes" in arrays
    expected = index.attribute("Other words.")
    for array in arrays:
        flip(path, whole, array)
        with pytest.raises(StyleseamError, match="fails its checksum"):
            index.add([("Amy", "More words.")])
        if (
            array == "rows"
            or array.startswith("records.")
            or (array in ("means", "factor") and has_records)
        ):
            # Answering does not read these, which are the bulk of a large index.
            assert index.attribute("Other words.") == expected
        else:
            with pytest.raises(StyleseamError, match="fails its checksum"):
                index.attribute("Other words.")


@pytest.mark.parametrize(
    ("old", "new"), [(b"Zed", b"Ted"), (b'"factor":{', b'"fbctor":{'), (b'"I64"', b'"U64"')]
)
def test_a_changed_name_or_type_is_found(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.raises(StyleseamError, match="fails its checksum"):
        AuthorIndex(path).authors()


@pytest.mark.parametrize("path", [2], indirect=True)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'\\"the\\"', b'\\"thy\\"'),
        (b'"checksums"', b'"checksumz"'),
        (b':"2"', b':"1"'),
        (b':"2"', b':"3"'),
    ],
)
def test_the_rest_of_a_format_2_header_is_guarded(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.raises(StyleseamError, match="damaged"):
        AuthorIndex(path).authors()
