"""Only the holder of the link gets in, and nothing is left when the app stops."""

import signal
import socket
import stat
import subprocess
import sys

import psutil
import pytest

from tests.app.texts import ESSAY, holding, until

SECRET = "A sentence that must not stay on the disk."
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and modes")


@pytest.fixture(scope="module")
def job(app):
    job = app.post(app.new_form("document/example/0"), {"fast": "on"})
    assert app.wait(job) == "Done"
    return job


def test_every_path_is_refused_without_the_token(app, job):
    below = job.removeprefix(app.root)
    paths = ["", "results", "new/document", "static/app.js", below, f"{below}/files/result.json"]
    almost = app.root[:-2] + "/"
    for path in paths:
        assert app.get(path).status in (200, 303)
        for root in ("/", "/wrong/", almost, "/%C3%A9/"):
            reply = app.get(root + path)
            assert reply.status == 403
            assert app.root not in reply.text
    assert app.request("POST", "/stop").status == 403
    assert app.request("POST", f"/{below}/delete").status == 403
    assert app.get(job).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "example.test:{port}", "Origin": "http://example.test:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(app, job, headers):
    port = app.host.split(":")[1]
    sent = {name: value.format(port=port) for name, value in headers.items()}
    assert app.request("GET", f"{job}/report", headers=sent).status == 403
    assert app.request("POST", f"{job}/delete", headers=sent).status == 403
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert app.request("GET", f"{job}/report", headers=own).status == 200


def test_it_listens_on_the_loopback_address_alone(app):
    server = psutil.Process(app.process.pid)
    processes = [server, *server.children()]
    sockets = [each for process in processes for each in process.net_connections()]
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert [f"{address.ip}:{address.port}" for address in listening] == [app.host]
    assert app.host.startswith("127.0.0.1:")


def test_every_reply_has_a_strict_policy_and_is_not_cached(app, job):
    for path in ("", "/no-token", "no-such-page", job, f"{job}/files/report.html"):
        headers = app.get(path).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers.get_all("Cache-Control") == ["no-store"]
    headers = app.get(f"{job}/report").headers
    assert headers["Content-Security-Policy"].startswith("sandbox ")
    assert "script" not in headers["Content-Security-Policy"]
    assert headers.get_all("Cache-Control") == ["no-store"]


def test_a_result_does_not_tell_the_token_or_the_folder(app, job):
    for name in ("report.html", "result.json"):
        text = app.get(f"{job}/files/{name}").text
        assert "Cy Example.txt" in text
        assert app.root not in text
        assert "styleseam-app-" not in text


def test_a_class_names_its_unreadable_files_without_the_folder(app):
    form = app.new_form("class/example/0")
    app.upload(form, "submissions", "Essay 3/Ed Example.docx", b"PK\x03\x04 cut short")
    app.upload(form, "earlier", "Earlier essays/Bo Example/cut.docx", b"PK\x03\x04 cut short")
    job = app.post(app.post(form, {"fast": "on"}))
    app.result(job)
    for name in ("report.html", "result.json", "table.csv"):
        text = app.get(f"{job}/files/{name}").text
        assert "Ed Example.docx" in text
        assert "styleseam-app-" not in text


def test_deleting_a_result_deletes_its_texts(app):
    form = app.new_form("document")
    app.upload(form, "text", "essay.txt", ESSAY.read_bytes() + SECRET.encode())
    job = app.post(form, {"fast": "on"})
    app.result(job)
    assert holding(app.scratch, SECRET)
    app.post(f"{job}/delete")
    assert not holding(app.scratch, SECRET)
    assert app.get(job).status == app.get(form).status == 404


def with_an_upload(app):
    """Gives an app a text, and returns its processes."""
    form = app.new_form("class")
    assert not app.upload(form, "submissions", "essays/ann.txt", SECRET.encode())
    assert holding(app.scratch, SECRET)
    server = psutil.Process(app.process.pid)
    until(server.children)
    return [server, *server.children()]


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


@posix
@pytest.mark.parametrize("way", ["Quit", "SIGINT", "SIGHUP"])
def test_nothing_is_left_after_a_stop(start, tmp_path, way, capfd):
    with start(tmp_path) as app:
        processes = with_an_upload(app)
        (folder,) = tmp_path.iterdir()
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        if way == "Quit":
            assert "has stopped" in app.request("POST", "stop").text
        else:
            app.process.send_signal(getattr(signal, way))
        assert app.process.wait(60) == 0
    assert not list(tmp_path.iterdir())
    assert have_ended(processes)
    assert "Traceback" not in capfd.readouterr().err


@posix
def test_ctrl_c_during_a_job_leaves_nothing(start, slow_hub, tmp_path, capfd):
    with start(tmp_path) as app:
        processes = with_an_upload(app)
        job = app.post(app.new_form("document"), {"text": ESSAY.read_text("utf-8")})
        until(lambda: app.status(job)["text"].startswith("Downloading"))
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(60) == 0
    assert not list(tmp_path.iterdir())
    assert have_ended(processes)
    assert "Traceback" not in capfd.readouterr().err


@posix
def test_the_next_start_removes_what_a_kill_left_but_not_a_running_apps_files(app, start):
    kept = with_an_upload(app)
    with start(app.scratch) as killed:
        processes = with_an_upload(killed)
        killed.process.kill()
    until(lambda: have_ended(processes))
    assert len(holding(app.scratch, SECRET)) == 2
    with start(app.scratch):
        (left,) = holding(app.scratch, SECRET)
    assert len(list(app.scratch.iterdir())) == 1
    assert not have_ended(kept)
    left.write_text("no longer a secret")


@posix
def test_a_busy_port_is_passed_over_and_the_browser_gets_a_link_that_works_once(start, tmp_path):
    browser = tmp_path / "browser"
    opened = tmp_path / "opened"
    browser.write_text(f"#!/bin/sh\necho $1 > '{opened}.new' && mv '{opened}.new' '{opened}'\n")
    browser.chmod(0o700)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with start(tmp_path / "app", "--port", port, BROWSER=str(browser)) as app:
            assert app.host != f"127.0.0.1:{port}"
            until(opened.exists)
            path = opened.read_text().strip().removeprefix(f"http://{app.host}")
            assert path != app.root
            assert app.get(path).headers["Location"] == app.link
            assert app.get(path).status == 403
            assert "What do you want to know?" in app.get("").text


def test_other_commands_do_not_import_the_app():
    code = "import sys, styleseam.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "styleseam.cli.app" in modules
    assert not {"styleseam.app", "flask", "waitress", "werkzeug"} & set(modules)
