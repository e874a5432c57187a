"""The CPU path: int8 graphs in ONNX Runtime, one unpadded window a call and one thread a window.

Dynamic quantisation takes its scales from the whole input, so batching would make a document's answer depend on
its neighbours.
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
from styleseam.trunk.windows import Window

GRAPH_VERSION = 1  # raise it with any change to graph.py, so that cached graphs are built again
log = logging.getLogger(__name__)
onnxruntime.disable_telemetry_events()  # for a program that imported it before styleseam could switch it off


class OnnxBackend:
    def __init__(
        self, backbone: Backbone, adaptations: Mapping[str, Mapping[str, np.ndarray]], threads: int
    ) -> None:
        self._backbone, self._adaptations = backbone, adaptations
        self._pool = ThreadPoolExecutor(threads)
        self._sessions: dict[tuple[str | None, bool], onnxruntime.InferenceSession] = {}
        self._opening = threading.Lock()

    def lower(self, windows: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        return [
            (middle[0], last[0])
            for middle, last in self._run(None, [{"input": x[None]} for x in windows])
        ]

    def attend(self, windows: Sequence[Window]) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        inputs = [{"input": window.ids[None], "means": window.means()} for window in windows]
        return [(middle[0], last[0], paid[0]) for middle, last, paid in self._run(None, inputs)]

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [last[0] for (last,) in self._run(adaptation, [{"input": x[None]} for x in states])]

    def _run(
        self, adaptation: str | None, inputs: Sequence[dict[str, np.ndarray]]
    ) -> list[list[np.ndarray]]:
        if not inputs:
            return []
        key = adaptation, "means" in inputs[0]
        with self._opening:
            if key not in self._sessions:
                self._sessions[key] = self._open(
                    None if adaptation is None else self._adaptations[adaptation], key[1]
                )
        run = self._sessions[key].run
        longest_first = sorted(
            range(len(inputs)), key=lambda i: -inputs[i]["input"].size
        )  # the threads end together
        jobs = {i: self._pool.submit(run, None, inputs[i]) for i in longest_first}
        try:
            return [jobs[i].result() for i in range(len(inputs))]
        finally:
            for job in jobs.values():  # after Ctrl-C
                job.cancel()

    def _open(
        self, adaptation: Mapping[str, np.ndarray] | None, attention: bool
    ) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = (
            False  # it would plan and keep a buffer for every window length
        )
        # The graph is already fused where that pays; the runtime's own fused LayerNorm is slower than the plain one.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 4
        path = self._cache_path(adaptation, attention)

        def build() -> bytes:
            from styleseam.trunk import graph

            _announce(path.parent)
            return graph.build(self._backbone, adaptation, attention=attention)

        return onnxruntime.InferenceSession(
            cache.fetch(path, build), options, providers=["CPUExecutionProvider"]
        )

    def _cache_path(self, adaptation: Mapping[str, np.ndarray] | None, attention: bool) -> Path:
        digest = hashlib.sha256(f"{GRAPH_VERSION}:{self._backbone.fingerprint()}".encode())
        for name in sorted(adaptation or {}):
            assert adaptation
            digest.update(adaptation[name].astype(np.float32).tobytes())
        name = "attention" if attention else "trunk" if adaptation is None else "top"
        return cache.folder() / f"{name}-{digest.hexdigest()[:24]}.onnx"


@functools.cache
def _announce(folder: Path) -> None:
    """Once, though a model has a graph for each expert."""
    log.info("building int8 graphs in %s; later starts will be quicker", folder)
