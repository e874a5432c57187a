"""What every benchmark is given, and how it times a process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from train.workspace import Workspace

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Bench:
    """`space.output` is a scratch folder, which is empty at the start of each part."""

    data: Path
    docs: Path
    space: Workspace

    @property
    def where(self) -> list[object]:
        """The options that make a command run where the benchmark does."""
        return ["--device", self.space.device.type, "--threads", self.space.threads]

    def corpus(self, name: str) -> Path:
        if not (self.data / name).is_dir():
            raise StyleseamError(
                f"{self.data / name}: no such folder; docs/training.md says where to get it"
            )
        return self.data / name


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    stdout: str


def timed(*arguments: object, **variables: str) -> Usage:
    """The wall time and peak memory of `python ARGUMENTS`, start-up included. Linux only."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "peak")
        # A child inherits its parent's peak, so a small launcher stands between this process and the measured one.
        launcher = (
            "import pathlib, resource, subprocess, sys; status = subprocess.call(sys.argv[2:]); "
            "pathlib.Path(sys.argv[1]).write_text(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)); "
            "sys.exit(status)"
        )
        command = [
            sys.executable,
            "-S",
            "-c",
            launcher,
            str(report),
            sys.executable,
            *map(str, arguments),
        ]
        environment = {
            name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")
        }
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=ROOT, env=environment | variables, capture_output=True, encoding="utf-8"
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            raise StyleseamError(
                f"python {' '.join(map(str, arguments))} failed: {done.stderr[-500:]}"
            )
        return Usage(seconds, int(report.read_text(encoding="utf-8")) * 1024 / 1e6, done.stdout)


def write_jsonl(path: Path, records: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def styleseam(*arguments: object, **variables: str) -> Usage:
    return timed("-m", "styleseam", *arguments, **variables)
