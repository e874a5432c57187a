import ipaddress
import subprocess
import sys
import time
from contextlib import suppress
from unittest import mock

import psutil
from ray.data.exceptions import ExecutionTimeoutError

from styleseam.cli import main
from tests.synthetic import write_corpus


def test_a_local_ray_stays_on_loopback_and_survives_a_killed_worker(tiny_everyday, tmp_path):
    corpus, out = write_corpus(tmp_path / "c.jsonl", 300), tmp_path / "out.jsonl"
    arguments = [
        sys.executable,
        "-m",
        "styleseam",
        "analyze",
        "--model",
        tiny_everyday,
        corpus,
        "--ray",
    ]
    with out.open("w") as file:
        driver = psutil.Popen(arguments, stdout=file, stderr=subprocess.PIPE)
    try:
        while driver.poll() is None and not out.stat().st_size:
            time.sleep(0.05)
        commands, addresses = {}, set()
        for process in driver.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                commands[process] = " ".join(process.cmdline())
                addresses |= {
                    end.ip
                    for link in process.net_connections()
                    for end in (link.laddr, link.raddr)
                    if end
                }
        next(
            process for process, command in commands.items() if command.startswith("ray::MapWorker")
        ).kill()
        written = len(out.read_text().splitlines())
        errors = driver.communicate(timeout=400)[1]
    finally:
        if driver.poll() is None:
            driver.terminate()
    assert driver.returncode == 0, errors
    assert written < 300
    # A process of its own too, because this one's thread pools round the last digits differently.
    assert (
        out.read_text()
        == subprocess.run(arguments[:-1], capture_output=True, text=True, check=True).stdout
    )
    assert addresses
    assert all(
        ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback for address in addresses
    ), addresses
    assert not any("dashboard/dashboard.py" in command for command in commands.values())


def test_a_missing_extra_says_what_to_install(run, tiny_everyday, tmp_path):
    with mock.patch.dict(sys.modules, ray=None), mock.patch.dict("os.environ"):
        result = run(
            main,
            "analyze",
            "--model",
            tiny_everyday,
            write_corpus(tmp_path / "c.jsonl", 1),
            "--ray",
            status=1,
        )
    assert '".[ray]"' in result.stderr


def test_a_stalled_cluster_gets_one_line_and_keeps_what_was_done(run, tiny_everyday, tmp_path):
    def stalling(*_, **__):
        yield {"line": ['{"id": 0}']}
        raise ExecutionTimeoutError("Dataset execution made no progress")

    out = tmp_path / "out.jsonl"
    with (
        mock.patch.multiple(
            "ray", init=mock.DEFAULT, shutdown=mock.DEFAULT, cluster_resources=lambda: {"CPU": 1}
        ) as ray,
        mock.patch("ray.data.from_items") as dataset,
        mock.patch.dict("os.environ"),
    ):
        dataset().map_batches().iter_batches = stalling
        result = run(
            main,
            "analyze",
            "--model",
            tiny_everyday,
            write_corpus(tmp_path / "c.jsonl", 2),
            "-o",
            out,
            "--ray",
            status=1,
        )
    assert "Ray made no progress for 1800 s" in result.stderr.splitlines()[-1]
    assert out.read_text() == '{"id": 0}\n'
    ray["shutdown"].assert_called_once()
