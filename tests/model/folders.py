"""Ways to take a model folder apart, and to save an altered copy of it."""

import json

from styleseam.model import folder
from styleseam.model.weights import Weights
from train.parts import write


def parts_of(path):
    opened = folder.open_folder(path)
    return {name: opened.read(name) for name in opened.names}


def saved(path, parts):
    """Saves the parts as training would."""
    write(path, parts)
    return path


def nudged(part):
    """Returns the part with a small change to one array."""
    name = min(name for name, array in part.arrays.items() if array.dtype.kind == "f")
    array = part.arrays[name]
    return Weights(part.config, part.arrays | {name: (array + 1 / 64).astype(array.dtype)})


def edit_config(path, change):
    """Lets `change` alter a folder's config in place."""
    config = json.loads((path / "config.json").read_text())
    change(config)
    (path / "config.json").write_text(json.dumps(config))
