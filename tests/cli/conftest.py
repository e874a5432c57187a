from pathlib import Path

import pytest

from styleseam.cli import main

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def cases():
    return FIXTURES / "cases"


@pytest.fixture
def stored(run):
    """Runs a command with one of the stored models, which need no training."""

    def invoke(model, command, *arguments, backbone=FIXTURES / "format-1" / "backbone", **options):
        where = [
            "--model",
            FIXTURES / "format-1" / model,
            "--backbone",
            backbone,
            "--device",
            "cpu",
        ]
        return run(main, command, *where, *arguments, **options)

    return invoke


@pytest.fixture
def enrol(run, tmp_path):
    """Into `tmp_path / "index"`."""
    features = FIXTURES / "format-1" / "features"
    return lambda source, **options: run(
        main, "authors", "add", tmp_path / "index", source, "--model", features, **options
    )
