#!/usr/bin/env python3
"""TIRA's entry point, which is the same as `styleseam predict`."""

import sys
from pathlib import Path

sys.path.insert(
    0, str(Path(__file__).resolve().parent / "model")
)  # a checkout runs without being installed

from styleseam.cli.predict import predict

if __name__ == "__main__":
    predict()
