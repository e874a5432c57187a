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

# A child inherits its parent's peak memory, so this small program starts the measured one.
LAUNCHER = """
import pathlib, resource, subprocess, sys

status = subprocess.call(sys.argv[2:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
pathlib.Path(sys.argv[1]).write_text(str(peak), encoding="utf-8")
sys.exit(status)
"""


@dataclass(frozen=True)
class Bench:
    """The folders and the device of one benchmark. `space.output` is an empty scratch folder."""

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
    """A process's wall time, its peak memory, and what it printed."""

    seconds: float
    megabytes: float
    stdout: str


def timed(*arguments: object, **variables: str) -> Usage:
    """Measures `python ARGUMENTS`, start-up included, with these environment variables.

    It works on Linux only.
    """
    words = [str(argument) for argument in arguments]
    environment = {
        name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")
    }
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "peak")
        command = [sys.executable, "-S", "-c", LAUNCHER, str(report), sys.executable, *words]
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=ROOT, env=environment | variables, capture_output=True, encoding="utf-8"
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            raise StyleseamError(f"python {' '.join(words)} failed: {done.stderr[-500:]}")
        kibibytes = int(report.read_text(encoding="utf-8"))
    return Usage(seconds, kibibytes * 1024 / 1e6, done.stdout)


def styleseam(*arguments: object, **variables: str) -> Usage:
    """Measures one `styleseam` command."""
    return timed("-m", "styleseam", *arguments, **variables)


def write_jsonl(path: Path, records: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
