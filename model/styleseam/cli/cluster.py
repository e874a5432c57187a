"""Runs a corpus job on Ray Data."""

import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any
from unittest import mock

from styleseam.batching import batches
from styleseam.cli.corpus import CorpusRecord, Job
from styleseam.errors import StyleseamError, missing_extra
from styleseam.trunk.encoder import thread_count

# What the driver holds at once. Workers load their model again for each round.
ROUND_CHARACTERS = 200_000_000
BLOCK_CHARACTERS = 20_000  # what a killed worker's successor does again
RECORD_OVERHEAD = 200  # characters that a record counts for, beyond those of its texts


class Worker:
    """A Ray actor that holds the model, and turns blocks of records into lines of JSON."""

    def __init__(self, job: Job, threads: int) -> None:
        self._lines = job.with_model_options(threads=threads).runner()

    def __call__(self, block: dict[str, Any]) -> dict[str, list[str]]:
        records = (
            CorpusRecord(*fields) for packed in block["records"] for fields in json.loads(packed)
        )
        return {"line": list(self._lines(records))}


def run_on_ray(job: Job, address: str, records: Iterable[CorpusRecord]) -> Iterator[str]:
    """Yields each record's line from the workers of the Ray cluster at `address`.

    The driver reads the corpus and writes the results, so the nodes need no shared file system.
    """
    # A fault that shows in a trial on the driver ends the command with one line.
    trial = CorpusRecord(id=0, text="A trial run. " * 20, digest="", known=[])
    next(job.with_model_options(device="cpu").run_here([trial]))
    # Ray prints its news of dead workers to stdout, among the results.
    with redirect_stdout(sys.stderr):
        yield from _run(connect(address), job, records)


def _run(ray: Any, job: Job, records: Iterable[CorpusRecord]) -> Iterator[str]:
    """Runs the job, turns Ray's errors into ours, and disconnects."""
    try:
        yield from _run_rounds(ray, job, records)
    except ray.data.exceptions.ExecutionTimeoutError as error:  # not a RayError
        seconds = ray.data.DataContext.get_current().execution_no_progress_timeout_s
        raise StyleseamError(
            f"Ray made no progress for {seconds:g} s; free some of the cluster's CPUs or GPUs, "
            "or raise RAY_DATA_EXECUTION_NO_PROGRESS_TIMEOUT_S"
        ) from error
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise StyleseamError(
            f"a Ray worker failed ({cause}); each node needs styleseam and the same paths"
        ) from error
    finally:
        ray.shutdown()


def _run_rounds(ray: Any, job: Job, records: Iterable[CorpusRecord]) -> Iterator[str]:
    """Runs the job with one worker for each GPU, or else as many as the CPUs allow."""
    resources = ray.cluster_resources()
    threads = job.model_options.threads or 1
    gpus = 0 if job.model_options.device == "cpu" else int(resources.get("GPU", 0))
    workers = gpus or int(resources.get("CPU", 0)) // threads
    if not workers:
        raise StyleseamError(
            f"the Ray cluster has fewer than {threads} CPUs; lower --threads, or add a node"
        )
    for round_records in batches(records, _size, ROUND_CHARACTERS):
        # They go as JSON, because Arrow takes neither ids of mixed types nor lone surrogates.
        blocks = [
            {"records": json.dumps(block)}
            for block in batches(round_records, _size, BLOCK_CHARACTERS)
        ]
        results = ray.data.from_items(blocks, override_num_blocks=len(blocks)).map_batches(
            Worker,
            fn_constructor_args=(job, threads),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(blocks))),
            batch_size=None,
            num_cpus=threads,
            num_gpus=min(1, gpus),
        )
        for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
            yield from batch["line"]


def _size(record: CorpusRecord) -> int:
    return len(record.text) + sum(map(len, record.known)) + RECORD_OVERHEAD


def connect(address: str) -> Any:
    """Connects to Ray, and returns its module.

    The address `local` starts a Ray of its own, which talks to nothing outside this machine.
    """
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Ray logs an error about its own actors in every run.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == "local":
        # Despite its name, this is the switch for loopback on every system.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    try:
        import ray
        import ray.data.exceptions
    except ImportError as error:
        raise missing_extra("--ray", "ray") from error
    local: dict[str, Any] = {}
    if address == "local":
        local = {"num_cpus": thread_count(None), "include_dashboard": False}
    try:
        # Even with the dashboard and usage reporting off, this server would query the clouds'
        # metadata addresses.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **local)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{address}: cannot start or reach Ray ({cause}); check the address"
        ) from error
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    return ray
