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
from styleseam.cli.corpus import Job, Record
from styleseam.errors import StyleseamError, missing_extra
from styleseam.trunk.encoder import thread_count

ROUND_CHARACTERS = (
    200_000_000  # what the driver holds at once; workers load their model again for each round
)
BLOCK_CHARACTERS = 20_000  # what a killed worker's successor does again


class Worker:
    def __init__(self, job: Job, threads: int) -> None:
        self._lines = job.runner(threads=threads)

    def __call__(self, block: dict[str, Any]) -> dict[str, list[str]]:
        records = (tuple(record) for packed in block["records"] for record in json.loads(packed))
        return {"line": list(self._lines(records))}


def run_on_ray(job: Job, address: str, records: Iterable[Record]) -> Iterator[str]:
    """The driver reads the corpus and writes the results, so the nodes need no shared file system."""
    next(job.runner(device="cpu")([(0, "A trial run. " * 20, "", [])]))  # a fault is then one line
    with redirect_stdout(
        sys.stderr
    ):  # Ray prints its news of dead workers there, among the results
        yield from _run(connect(address), job, records)


def _run(ray: Any, job: Job, records: Iterable[Record]) -> Iterator[str]:
    try:
        resources, threads = ray.cluster_resources(), job.loading["threads"] or 1
        cards = 0 if job.loading["device"] == "cpu" else int(resources.get("GPU", 0))
        workers = cards or int(resources.get("CPU", 0)) // threads
        if not workers:
            raise StyleseamError(
                f"the Ray cluster has fewer than {threads} CPUs; lower --threads, or add a node"
            )
        for chunk in batches(records, _size, ROUND_CHARACTERS):
            # As JSON, because Arrow takes neither ids of mixed types nor lone surrogates.
            blocks = [{"records": json.dumps(b)} for b in batches(chunk, _size, BLOCK_CHARACTERS)]
            results = ray.data.from_items(blocks, override_num_blocks=len(blocks)).map_batches(
                Worker,
                fn_constructor_args=(job, threads),
                compute=ray.data.ActorPoolStrategy(size=min(workers, len(blocks))),
                batch_size=None,
                num_cpus=threads,
                num_gpus=min(1, cards),
            )
            for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
                yield from batch["line"]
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


def _size(record: Record) -> int:
    return len(record[1]) + sum(map(len, record[3])) + 200


def connect(address: str) -> Any:
    """`local` starts a Ray of its own, which talks to nothing outside this machine."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault(
        "RAY_BACKEND_LOG_LEVEL", "fatal"
    )  # it logs an error about its own actors in every run
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = (
            "0"  # despite its name, the switch for loopback everywhere
        )
    try:
        import ray
        import ray.data.exceptions
    except ImportError as error:
        raise missing_extra("--ray", "ray") from error
    local: dict[str, Any] = (
        {"num_cpus": thread_count(None), "include_dashboard": False} if address == "local" else {}
    )
    try:
        # Even with the dashboard and usage reporting off, this server would query the clouds' metadata addresses.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **local)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{address}: cannot start or reach Ray ({cause}); check the address"
        ) from error
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order, context.enable_progress_bars = True, False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    return ray
