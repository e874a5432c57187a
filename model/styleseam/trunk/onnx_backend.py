"""The CPU path: int8 graphs in ONNX Runtime, one unpadded window a call and one thread a window.

Dynamic quantisation takes its scales from the whole input, so batching would make a document's
answer depend on its neighbours.
"""

import functools
import hashlib
import logging
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from styleseam import cache
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.windows import TokenWindow

GRAPH_VERSION = 1  # raise it with any change to graph.py, so that cached graphs are built again
log = logging.getLogger(__name__)
# A program may have imported it before styleseam could switch telemetry off.
onnxruntime.disable_telemetry_events()


class OnnxBackend:
    """The back end for a CPU. It opens each graph on first use, and builds it if need be."""

    def __init__(
        self, backbone: Backbone, adaptations: Mapping[str, Mapping[str, np.ndarray]], threads: int
    ) -> None:
        self._backbone = backbone
        self._adaptations = adaptations
        self._pool = ThreadPoolExecutor(threads)
        self._sessions: dict[tuple[str | None, bool], onnxruntime.InferenceSession] = {}
        self._opening = threading.Lock()

    def lower(self, windows: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Returns each window's middle and last states."""
        outputs = self._run([{"input": ids[None]} for ids in windows])
        return [(middle[0], last[0]) for middle, last in outputs]

    def attend(
        self, windows: Sequence[TokenWindow]
    ) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Returns each window's middle and last states, and the attention between its units."""
        inputs = [{"input": window.ids[None], "means": window.means()} for window in windows]
        outputs = self._run(inputs, attention=True)
        return [(middle[0], last[0], attention[0]) for middle, last, attention in outputs]

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Returns each window's states after the adapted top layers."""
        outputs = self._run([{"input": window[None]} for window in states], adaptation)
        return [last[0] for (last,) in outputs]

    def _run(
        self,
        inputs: Sequence[dict[str, np.ndarray]],
        adaptation: str | None = None,
        *,
        attention: bool = False,
    ) -> list[list[np.ndarray]]:
        """Runs a graph on each input, across the threads, and returns the outputs in order."""
        if not inputs:
            return []
        session = self._session(adaptation, attention)
        indices = range(len(inputs))
        # The longest go first, so that the threads end together.
        order = sorted(indices, key=lambda index: -inputs[index]["input"].size)
        jobs = {index: self._pool.submit(session.run, None, inputs[index]) for index in order}
        try:
            return [jobs[index].result() for index in indices]
        finally:
            for job in jobs.values():  # Ctrl-C leaves some of them waiting
                job.cancel()

    def _session(self, adaptation: str | None, attention: bool) -> onnxruntime.InferenceSession:
        key = (adaptation, attention)
        with self._opening:
            if key not in self._sessions:
                weights = None if adaptation is None else self._adaptations[adaptation]
                self._sessions[key] = self._open(weights, attention)
            return self._sessions[key]

    def _open(
        self, adaptation: Mapping[str, np.ndarray] | None, attention: bool
    ) -> onnxruntime.InferenceSession:
        path = self._cache_path(adaptation, attention)

        def build() -> bytes:
            from styleseam.trunk import graph

            _announce(path.parent)
            return graph.build(self._backbone, adaptation, attention=attention)

        return onnxruntime.InferenceSession(
            cache.fetch(path, build), _session_options(), providers=["CPUExecutionProvider"]
        )

    def _cache_path(self, adaptation: Mapping[str, np.ndarray] | None, attention: bool) -> Path:
        digest = hashlib.sha256(f"{GRAPH_VERSION}:{self._backbone.fingerprint()}".encode())
        if adaptation:
            for name in sorted(adaptation):
                digest.update(adaptation[name].astype(np.float32).tobytes())
        if attention:
            kind = "attention"
        elif adaptation is None:
            kind = "trunk"
        else:
            kind = "top"
        return cache.folder() / f"{kind}-{digest.hexdigest()[:24]}.onnx"


def _session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would plan and keep a buffer for every window length
    # The graph is already fused where that pays. The runtime's own fused LayerNorm is slower than
    # the plain one.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.log_severity_level = 4  # fatal errors only
    return options


@functools.cache
def _announce(folder: Path) -> None:
    """Tells the user of the wait only once, though a model has a graph for each expert."""
    log.info("building int8 graphs in %s; later starts will be quicker", folder)
