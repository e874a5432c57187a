"""A job's progress and its result, and the list of them all."""

import re

from flask import Blueprint, abort, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from styleseam.app.forms.authorship import FAST
from styleseam.app.guard import REPORT_POLICY
from styleseam.app.jobs import Job, State
from styleseam.app.orders import DATA, PAGE, PUPILS, TABLE
from styleseam.app.views.asking import start
from styleseam.app.views.context import desk, job_of

pages = Blueprint("results", __name__)
# These files get a button each. Any others are listed by name.
BUTTONS = {
    PAGE: "Save the page",
    TABLE: "Save as CSV",
    DATA: "Save as JSON",
    PUPILS: "Save each pupil's page",
}
# A saved file is named after its job, without a suffix or what a file system would refuse.
SUFFIX = re.compile(r"\.[A-Za-z]{2,5}$")
UNFIT = re.compile(r"[^\w ,.()-]+")
LONGEST_TITLE = 60


@pages.get("/results")
def listing() -> str:
    return render_template("results.html", status=status_of)


@pages.get("/results/<job_id>")
def show(job_id: str) -> str:
    job = job_of(job_id)
    template = "result.html" if job.state is State.DONE else "job.html"
    return render_template(template, job=job, status=status_of(job))


@pages.get("/results/<job_id>/status")
def status(job_id: str) -> ResponseReturnValue:
    return status_of(job_of(job_id))


@pages.get("/results/<job_id>/report")
def report(job_id: str) -> ResponseReturnValue:
    response = send_file(_finished(job_id, PAGE).folder / PAGE)
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response


@pages.get("/results/<job_id>/files/<name>")
def save(job_id: str, name: str) -> ResponseReturnValue:
    job = _finished(job_id, name)
    title = UNFIT.sub(" ", SUFFIX.sub("", job.title))[:LONGEST_TITLE].strip(" .")
    saved_as = f"{title or 'styleseam'} - {name}"
    return send_file(job.folder / name, as_attachment=True, download_name=saved_as)


@pages.post("/results/<job_id>/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    desk().jobs.cancel(job_of(job_id))
    return redirect(url_for("results.show", job_id=job_id), 303)


@pages.post("/results/<job_id>/again")
def again(job_id: str) -> ResponseReturnValue:
    return start(job_of(job_id).draft)


@pages.post("/results/<job_id>/fast")
def again_fast(job_id: str) -> ResponseReturnValue:
    draft = job_of(job_id).draft
    draft.values[FAST.key] = "on"
    return start(draft)


@pages.post("/results/<job_id>/delete")
def delete(job_id: str) -> ResponseReturnValue:
    desk().delete(job_of(job_id))
    return redirect(url_for("results.listing"), 303)


def status_of(job: Job) -> dict[str, object]:
    """Returns how far a job has come. A `total` of 0 says that this is not known."""
    progress = job.progress
    text = job.state.capitalize()
    if job.state is State.WAITING and (ahead := desk().jobs.ahead_of(job)):
        text = f"Waiting for {ahead} other {'job' if ahead == 1 else 'jobs'}"
    elif not job.has_ended:
        count = f": {progress.done:,} of {progress.total:,}" if progress.total else "…"
        text = progress.stage + count
    return {"ended": job.has_ended, "text": text, "done": progress.done, "total": progress.total}


def _finished(job_id: str, name: str) -> Job:
    job = job_of(job_id)
    return job if name in job.files else abort(404)
