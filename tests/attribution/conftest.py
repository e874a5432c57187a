import itertools

import pytest

from styleseam import AuthorIndex


@pytest.fixture
def build(tmp_path, tiny_features):
    """Returns a function that enrols texts in a new index, and returns the index's path."""
    numbers = itertools.count()

    def create(texts, model=tiny_features, style_only=False):
        path = tmp_path / f"{next(numbers)}.index"
        AuthorIndex(path, model=model, style_only=style_only).add(texts)
        return path

    return create
