"""Who wrote which part of a text. The names in `__all__` are the public interface; everything else may change."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from styleseam.attribution.index import Attribution, AuthorIndex, Candidate
    from styleseam.changes.analysis import Analysis, Boundary, Segment
    from styleseam.changes.detector import ChangeDetector, Changes
    from styleseam.errors import StyleseamError
    from styleseam.formats.document import PassedOver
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
    "Habit",
    "PassedOver",
    "Segment",
    "StyleseamError",
    "Verification",
    "Verifier",
]

# ONNX Runtime otherwise reports to Microsoft as soon as it is imported, which is too early for its own call to stop it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported on first use, so that `--help` and the scorers never wait for torch.
_HOMES = {
    "Analysis": "changes.analysis",
    "Attribution": "attribution.index",
    "AuthorIndex": "attribution.index",
    "Boundary": "changes.analysis",
    "Candidate": "attribution.index",
    "ChangeDetector": "changes.detector",
    "Changes": "changes.detector",
    "Habit": "stylometry.habits",
    "PassedOver": "formats.document",
    "Segment": "changes.analysis",
    "StyleseamError": "errors",
    "Verification": "verification.verifier",
    "Verifier": "verification.verifier",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'styleseam' has no attribute {name!r}")
    return getattr(importlib.import_module(f"styleseam.{_HOMES[name]}"), name)
