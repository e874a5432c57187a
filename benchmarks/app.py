"""Measures how quick the app is, and whether its memory stays level."""

import io
import statistics
import time
import zipfile

import psutil

from benchmarks.app_client import RunningApp
from benchmarks.bench import Bench
from benchmarks.classroom import SIZE, essay_pairs
from styleseam.errors import StyleseamError
from train.card import table

ESSAY_WORDS = 1000
WARM_RUNS = 5
JOBS = 100
SETTLED = 10  # jobs, after which memory is first read
SHORT_WORDS = 200  # in each of those jobs
LOOK_EVERY = 0.1  # seconds


def cost(bench: Bench) -> str:
    """Times the start, an essay and the pages during a class, and runs a hundred jobs."""
    pairs = essay_pairs(bench)[:SIZE]
    words = " ".join(new for new, _ in pairs).split(" ")
    start = time.perf_counter()
    with RunningApp(bench.space.output, ["--no-browser", *bench.where]) as app:
        if app.get("").status != 200:
            raise StyleseamError("the app did not show its first page")
        rows = [["From the command to the first page", f"{time.perf_counter() - start:.2f} s"]]
        rows += _essays(app, words)
        rows += _many_jobs(app, words)
        rows += _class(app, pairs)
    return table(["`styleseam app`", ""], rows)


def _check(app: RunningApp, words: list[str], number: int, length: int) -> float:
    """Returns the seconds from dropping a document to having its report, by the full check."""
    text = " ".join(words[number * length : (number + 1) * length])
    form = app.new_form("document")
    start = time.perf_counter()
    app.upload(form, "text", "essay.txt", text.encode())
    job = app.post(form)
    app.result(job)
    app.get(f"{job}/report")
    return time.perf_counter() - start


def _essays(app: RunningApp, words: list[str]) -> list[list[str]]:
    first, *warm = (_check(app, words, number, ESSAY_WORDS) for number in range(1 + WARM_RUNS))
    return [
        [f"An essay of {ESSAY_WORDS:,} words, as the first job", f"{first:.1f} s"],
        [f"… once warm, the median of {WARM_RUNS}", f"{statistics.median(warm):.2f} s"],
    ]


def _many_jobs(app: RunningApp, words: list[str]) -> list[list[str]]:
    rows = []
    for number in range(1, JOBS + 1):
        _check(app, words, number, SHORT_WORDS)
        if number in (SETTLED, JOBS):
            label = f"Memory of all its processes after {number} more, of {SHORT_WORDS} words"
            rows.append([label, f"{_megabytes(app):,.0f} MB"])
    return rows


def _class(app: RunningApp, pairs: list[tuple[str, str]]) -> list[list[str]]:
    form = app.new_form("class")
    app.upload(form, "submissions", "class.zip", _zipped([new for new, _ in pairs]))
    app.upload(form, "earlier", "earlier.zip", _zipped([earlier for _, earlier in pairs]))
    matching = app.post(form, {"fast": "on"})
    start = time.perf_counter()
    job = app.post(matching)
    waits = []
    while not app.status(job)["ended"]:
        asked = time.perf_counter()
        app.get("results")
        waits.append(time.perf_counter() - asked)
        time.sleep(LOOK_EVERY)
    seconds = time.perf_counter() - start
    size = len(app.result(job)["submissions"])
    return [
        [f"A class of {size} with earlier work, by the fast check", f"{seconds:.0f} s"],
        ["… the longest wait for the list of results meanwhile", f"{max(waits):.2f} s"],
    ]


def _zipped(texts: list[str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, text in enumerate(texts):
            archive.writestr(f"{number}.txt", text)
    return buffer.getvalue()


def _megabytes(app: RunningApp) -> float:
    server = psutil.Process(app.process.pid)
    return sum(process.memory_info().rss for process in (server, *server.children())) / 1e6
