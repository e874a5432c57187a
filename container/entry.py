#!/usr/bin/env python3
"""The image's `predict.py`, whose `--model` defaults to the folder that the build baked in."""

from pathlib import Path

from styleseam.cli.predict import predict

BAKED_MODEL = Path(__file__).resolve().parent / "baked-model"

if __name__ == "__main__":
    predict(default_map={"model": BAKED_MODEL} if BAKED_MODEL.exists() else None)
