"""Downloads the backbone and builds every int8 graph, so that the image needs no network and writes nothing."""

from styleseam import ChangeDetector, Verifier
from styleseam.formats.layout import LEVELS

detector = ChangeDetector.load(device="cpu")
for level in LEVELS:
    detector.predict(["One sentence.", "And another."], level=level)
Verifier.load(device="cpu").verify("One text.", "And another.")
