"""Downloads the backbone and builds every int8 graph, so that the image needs no network and writes nothing."""

from contextlib import suppress

from styleseam import ChangeDetector, StyleseamError, Verifier
from styleseam.formats.layout import LEVELS

UNITS = ["One sentence.", "And another."]
detector = ChangeDetector.load(device="cpu")
for level in LEVELS:
    detector.predict(UNITS, level=level)
with suppress(StyleseamError):  # a model of the user's own may have no such expert
    detector.predict(UNITS, level="everyday")
Verifier.load(device="cpu").verify(*UNITS)
