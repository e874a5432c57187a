from pathlib import Path

import pytest

from styleseam.cli import main

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def cases():
    return FIXTURES / "cases"


@pytest.fixture
def tiny(run, tiny_model):
    """Returns a function that runs a command with the tiny model."""

    def invoke(command, *arguments, model=tiny_model, **options):
        return run(main, command, "--model", model, "--device", "cpu", *arguments, **options)

    return invoke


@pytest.fixture
def enrol(run, tmp_path):
    """Returns a function that enrols a source in `tmp_path / "index"`."""

    def invoke(source, **options):
        return run(main, "authors", "add", tmp_path / "index", source, **options)

    return invoke
