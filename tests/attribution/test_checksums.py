import json
import shutil
from pathlib import Path

import pytest
from safetensors import safe_open

from styleseam import AuthorIndex, StyleseamError

OLD = Path(__file__).parents[1] / "fixtures" / "format-1" / "authors.index"


@pytest.fixture
def path(tmp_path):
    """An index from before the checksums, which gains them with its next update."""
    path = Path(shutil.copy(OLD, tmp_path / "index"))
    assert "checksums" not in safe_open(path, "numpy").metadata()
    AuthorIndex(path).add([("Zed", "Some words.")])
    return path


def flip(path, whole, array):
    start = 8 + int.from_bytes(whole[:8], "little")
    at = start + json.loads(whole[8:start])[array]["data_offsets"][0]
    path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])


def test_one_wrong_bit_in_any_array_is_found_before_it_is_used(path):
    whole, index, arrays = path.read_bytes(), AuthorIndex(path), safe_open(path, "numpy").keys()
    expected = index.attribute("Other words.")
    for array in arrays:
        flip(path, whole, array)
        with pytest.raises(StyleseamError, match="fails its checksum"):
            index.add([("Amy", "More words.")])
        if array in ("means", "factor"):  # the bulk of a large index, which answering does not read
            assert index.attribute("Other words.") == expected
        else:
            with pytest.raises(StyleseamError, match="fails its checksum"):
                index.attribute("Other words.")


@pytest.mark.parametrize(("old", "new"), [(b"Zed", b"Ted"), (b'"factor":{', b'"fbctor":{'), (b'"I64"', b'"U64"')])
def test_a_changed_name_or_type_is_found(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.raises(StyleseamError, match="fails its checksum"):
        AuthorIndex(path).authors()
