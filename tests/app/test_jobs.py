"""Jobs wait their turn, can be cancelled, and fail without harm to the others."""

import json
import shutil

import psutil

from styleseam.app.limits import MOST_WAITING
from styleseam.cli import main
from tests.app.texts import EARLIER, ESSAY, until
from tests.guard.probes import ARCHIVE_2
from tests.guard.test_model_format_3 import ARCHIVE_3

PASTED = {"text": ESSAY.read_text("utf-8")}
FAST = PASTED | {"fast": "on"}


def downloading(app):
    """Starts a job, and returns it once the first part of the backbone has come."""
    job = app.post(app.new_form("document"), PASTED)
    until(lambda: app.status(job)["done"])
    return job


def workers(app):
    return psutil.Process(app.process.pid).children()


def test_jobs_wait_up_to_a_limit_and_a_cancelled_one_makes_way(app, slow_hub):
    running = downloading(app)
    assert app.status(running)["total"] == 30
    form = app.new_form("document")
    first, *others = (app.post(form, FAST) for _ in range(MOST_WAITING))
    assert app.status(others[0])["text"] == "Waiting for 2 other jobs"
    assert app.post(form, FAST) == form
    assert f"{MOST_WAITING} jobs are waiting" in app.get(form).text

    for job in others:
        app.post(f"{job}/cancel")
    app.post(f"{form}?keep", {"text": "An edit that the waiting job must not see."})
    app.post(f"{running}/cancel")
    assert app.result(first)["text"] == PASTED["text"]
    assert {app.wait(job) for job in (running, *others)} == {"Cancelled"}


def test_a_crash_loses_one_job_alone(app, slow_hub):
    job = downloading(app)
    following = app.post(app.new_form("document"), FAST)
    for worker in workers(app):
        worker.kill()
    assert app.wait(job) == "Failed"
    assert "ended unexpectedly" in app.get(job).text
    assert app.wait(following) == "Done"
    assert not app.upload(app.new_form("document"), "text", "essay.txt", ESSAY.read_bytes())


def test_the_full_check_equals_the_commands_and_opens_the_trunk_once(
    start, run, tmp_path, monkeypatch
):
    for archive in (ARCHIVE_2, ARCHIVE_3):  # The first has a tiny backbone, and the second a model.
        shutil.rmtree(tmp_path / "segmentation", ignore_errors=True)
        shutil.unpack_archive(archive, tmp_path)
    known = EARLIER / "Cy Example"
    options = ["--model", tmp_path / "segmentation", "--backbone", tmp_path / "backbone"]
    options += ["--device", "cpu"]
    graphs = tmp_path / "graphs"
    monkeypatch.setenv("STYLESEAM_CACHE", str(graphs))
    printed = run(main, "analyze", ESSAY, "--known", known, "--json", "--threads", 1, *options)
    expected = json.loads(printed.stdout)
    with start(tmp_path / "app", *options) as app:
        form = app.new_form("document/example/0")
        result = app.result(app.post(form))
        built = list(graphs.glob("*.onnx"))
        assert built
        for graph in built:
            graph.unlink()
        assert app.result(app.post(form)) == result
        assert app.result(app.post(app.post(app.new_form("class/example/0"))))["submissions"]
        assert not list(graphs.glob("*.onnx"))
    assert result["boundaries"] == expected["boundaries"]
    assert result["log10_likelihood_ratio"] == expected["log10_likelihood_ratio"]


def test_a_wrong_model_is_refused_before_the_app_starts(run, tmp_path):
    result = run(main, "app", "--no-browser", "--port", 0, "--model", tmp_path / "no", status=1)
    assert str(tmp_path / "no") in result.stderr
