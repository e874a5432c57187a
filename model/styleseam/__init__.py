"""Tells who wrote which part of a text.

The names in `__all__` are the public interface, and everything else may change. Each is imported on
first use, so that `--help` and the scorers never wait for torch. `__init__.pyi` lists them for type
checkers.
"""

import importlib
import os
from typing import Any

# ONNX Runtime reports to Microsoft as soon as it is imported, before its own call could stop that.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_MODULES = {
    "Analysis": "segmentation.analysis",
    "Attribution": "attribution.result",
    "AuthorIndex": "attribution.index",
    "Boundary": "segmentation.analysis",
    "Candidate": "attribution.result",
    "ChangeDetector": "detector",
    "Changes": "changes.result",
    "Clade": "comparison.nodes",
    "Cluster": "comparison.nodes",
    "ComparedText": "comparison.nodes",
    "Comparison": "comparison.result",
    "Contrast": "comparison.contrast",
    "Features": "comparison.features",
    "Finding": "finding",
    "Habit": "stylometry.habits",
    "Imposters": "comparison.imposters",
    "MachinePassage": "machine.result",
    "MachineText": "machine.result",
    "Marker": "comparison.nodes",
    "Passage": "segmentation.analysis",
    "PassedOver": "formats.document",
    "PlacedSample": "comparison.nodes",
    "PlacedText": "comparison.nodes",
    "Portion": "segmentation.analysis",
    "Reason": "segmentation.analysis",
    "Rolling": "comparison.rolling",
    "RollingWindow": "comparison.nodes",
    "ScoredCandidate": "comparison.nodes",
    "Segment": "segmentation.analysis",
    "SourceText": "comparison.nodes",
    "Stretch": "comparison.nodes",
    "StyleseamError": "errors",
    "Tally": "verification.tallies",
    "Trust": "comparison.trust",
    "Verification": "verification.result",
    "Verifier": "verifier",
    "Window": "segmentation.analysis",
    "compare": "comparison.comparing",
    "contrast": "comparison.contrast",
    "embed": "comparison.embedding",
    "imposters": "comparison.imposters",
    "rolling": "comparison.rolling",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'styleseam' has no attribute {name!r}")
    return getattr(importlib.import_module(f"styleseam.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
