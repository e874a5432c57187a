"""Ways to look at an index, and to make one as a release stored it."""

import json

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from styleseam.attribution import store


def probabilities(answer):
    return {candidate.author: candidate.probability for candidate in answer.candidates} | {
        None: answer.none_probability
    }


def assert_alike(answer, expected, tolerance=1e-3):
    assert not answer.not_judged
    assert probabilities(answer) == pytest.approx(probabilities(expected), abs=tolerance)


def contents(path):
    """Returns all that a file holds: its header, and each array's bytes."""
    arrays = {name: value.tobytes() for name, value in load_file(path).items()}
    return safe_open(path, "numpy").metadata(), arrays


def as_format_2(path):
    """Rewrites an index with only its sums, which are all that format 2 holds."""
    header = safe_open(path, "numpy").metadata()
    arrays = {
        name: value
        for name, value in load_file(path).items()
        if not name.startswith(("record", "fingerprint"))
    }
    header["format_version"] = "2"
    header["checksums"] = json.dumps(store._checksums(header, arrays))
    save_file(arrays, path, header)
    return path
