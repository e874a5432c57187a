"""Gives a new index its own copy of the model, and reads that copy back."""

from pathlib import Path

from styleseam.attribution.frozen import FrozenModel
from styleseam.attribution.model import IndexModel
from styleseam.attribution.profiles import Profiler
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import ATTRIBUTION, FROZEN_RECIPE, Weights


def copy_of(model: Model) -> Weights:
    """Returns the attribution part, together with what it needs of the style part."""
    part = model.part(ATTRIBUTION)
    weights = Weights(part.config, part.arrays)
    if part.recipe == FROZEN_RECIPE:
        return weights
    profiler = Profiler.of_style(model.style_of(part))
    return weights.with_section("style", Weights(*profiler.stored()))


def read_copy(
    weights: Weights, source: Path | None, *, needs_style: bool = False
) -> IndexModel | FrozenModel:
    """Returns the model in such a copy. `source` is the file or the folder that it came from."""
    if weights.recipe != FROZEN_RECIPE:
        return IndexModel.read(weights)
    if needs_style:
        raise StyleseamError(
            f"{source}: is from the first release, which had n-grams alone; for style, enrol the "
            "texts in a new index with the shipped features"
        )
    return FrozenModel.read(weights.arrays)
