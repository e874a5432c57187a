"""Downloads the backbone and builds every int8 graph, so that the image needs no network and writes nothing."""

from contextlib import suppress

from styleseam import ChangeDetector, StyleseamError, Verifier
from styleseam.formats.layout import LEVELS

UNITS = ["One sentence of a few words. " * 5, "And then it is the turn of another. " * 5]
detector = ChangeDetector.load(device="cpu")
detector.predict(UNITS)
for level in (*LEVELS, "everyday", "shuffled"):
    with suppress(StyleseamError):  # a model of the user's own may have no such expert
        detector.predict(UNITS, level=level)
detector.analyze(" ".join(UNITS))
Verifier.load(device="cpu").verify(*UNITS)
