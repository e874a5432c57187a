"""Who wrote which part of a text. The names in `__all__` are the public interface; everything else may change."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from styleseam.attribution.index import Attribution, AuthorIndex, Candidate
    from styleseam.changes.detector import ChangeDetector, Changes
    from styleseam.comparison.comparing import compare
    from styleseam.comparison.result import Cluster, ComparedText, Comparison
    from styleseam.errors import StyleseamError
    from styleseam.formats.document import PassedOver
    from styleseam.segmentation.analysis import Analysis, Boundary, Passage, Reason, Segment, Window
    from styleseam.stylometry.habits import Habit
    from styleseam.verification.verifier import Verification, Verifier

__all__ = [
    "Analysis",
    "Attribution",
    "AuthorIndex",
    "Boundary",
    "Candidate",
    "ChangeDetector",
    "Changes",
    "Cluster",
    "ComparedText",
    "Comparison",
    "Habit",
    "Passage",
    "PassedOver",
    "Reason",
    "Segment",
    "StyleseamError",
    "Verification",
    "Verifier",
    "Window",
    "compare",
]

# ONNX Runtime otherwise reports to Microsoft as soon as it is imported, which is too early for its own call to stop it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported on first use, so that `--help` and the scorers never wait for torch.
_HOMES = {
    "Analysis": "segmentation.analysis",
    "Attribution": "attribution.index",
    "AuthorIndex": "attribution.index",
    "Boundary": "segmentation.analysis",
    "Candidate": "attribution.index",
    "ChangeDetector": "changes.detector",
    "Changes": "changes.detector",
    "Cluster": "comparison.result",
    "ComparedText": "comparison.result",
    "Comparison": "comparison.result",
    "Habit": "stylometry.habits",
    "Passage": "segmentation.analysis",
    "PassedOver": "formats.document",
    "Reason": "segmentation.analysis",
    "Segment": "segmentation.analysis",
    "StyleseamError": "errors",
    "Verification": "verification.verifier",
    "Verifier": "verification.verifier",
    "Window": "segmentation.analysis",
    "compare": "comparison.comparing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'styleseam' has no attribute {name!r}")
    return getattr(importlib.import_module(f"styleseam.{_HOMES[name]}"), name)
