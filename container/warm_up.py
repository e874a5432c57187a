"""Downloads the backbones and builds every int8 graph.

The image then needs no network and writes nothing.
"""

from contextlib import suppress
from pathlib import Path

from styleseam import ChangeDetector, StyleseamError, Verifier
from styleseam.formats.layout import LEVELS

BAKED_MODEL = Path(__file__).resolve().parent / "baked-model"
# The units share no passage, because `verify` would set it aside unread.
UNITS = ["One sentence of a few words. " * 5, "And then it is the turn of another. " * 5]


def warm_up(model: Path | None) -> None:
    """Runs each job that uses a backbone once. The shuffled expert uses both."""
    detector = ChangeDetector.load(model, device="cpu")
    detector.predict(UNITS)
    for level in (*LEVELS, "everyday", "shuffled"):
        with suppress(StyleseamError):  # A model of the user's own may have no such expert.
            detector.predict(UNITS, level=level)
    detector.analyze(" ".join(UNITS))
    Verifier.load(model, device="cpu").verify(*UNITS)


if __name__ == "__main__":
    warm_up(None)
    if BAKED_MODEL.exists():
        warm_up(BAKED_MODEL)
