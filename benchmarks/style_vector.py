"""Whether the verifier's style vector would earn its time in an author index."""

import time

import numpy as np

from benchmarks.bench import Bench
from styleseam import model_folder
from styleseam.attribution.index import scores
from styleseam.attribution.odds import standardise
from styleseam.attribution.store import Fixed
from styleseam.attribution.sums import Sums
from styleseam.stylometry.tokens import plain
from train.attribution.sessions import PRESETS, build_sessions, read_parts
from train.card import table
from train.verifier.default_recipe import reopen

AUTHORS, KNOWN, ASKED = 20, 8, 6


def worth(bench: Bench) -> str:
    with model_folder.opened(None, "attribution") as folder:
        fixed = Fixed.from_arrays(folder.arrays)
    (session,) = build_sessions(read_parts(bench.corpus("blog50")), PRESETS["1"], bench.space.seed)
    texts = [
        text
        for author in session.authors[:AUTHORS]
        for text in [plain(text) for name, text in session.train if name == author][: KNOWN + ASKED]
    ]
    base = reopen(None, bench.space)
    base.profiler.read(base.encoder, texts[:1])  # loads the graphs
    times = [time.perf_counter()]
    counted = np.array([fixed.features.vector(text) for text in texts]).reshape(AUTHORS, KNOWN + ASKED, -1)
    times.append(time.perf_counter())
    styles = np.array([base.profiler.describe(p)["style vector"] for p in base.profiler.read(base.encoder, texts)])
    times.append(time.perf_counter())
    sums = Sums(counted.shape[2], [], {})
    for author, key in np.ndindex(AUTHORS, KNOWN):
        sums.add(f"{author:03}", key, counted[author, key])
    arrays = sums.finish(fixed.features.centre, fixed.ridge)[1]
    by_count = standardise(scores(np.concatenate(counted[:, KNOWN:]), arrays))
    styles = _unit(styles - styles.mean(0)).reshape(AUTHORS, KNOWN + ASKED, -1)
    by_style = standardise(np.concatenate(styles[:, KNOWN:]) @ _unit(styles[:, :KNOWN].mean(1)).T)
    truth, costs = np.arange(AUTHORS).repeat(ASKED), np.diff(times) * 1000 / len(texts)
    rows = [
        [name, f"{np.mean(values.argmax(1) == truth):.0%}", f"{cost:.0f}"]
        for name, values, cost in (
            ("N-grams", by_count, costs[0]),
            ("Style vector", by_style, costs[1]),
            ("Both", by_count + by_style, costs.sum()),
        )
    ]
    return table(
        [f"{AUTHORS} `blog50` authors, {KNOWN} texts each", f"Accuracy on {len(truth)} texts", "ms a text"], rows
    )


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
