"""How a view finds the run's drafts and jobs."""

from flask import abort, current_app

from styleseam.app.desk import Desk
from styleseam.app.drafts import Draft
from styleseam.app.jobs import Job


def desk() -> Desk:
    return current_app.config["DESK"]


def draft_of(draft_id: str) -> Draft:
    """Returns a draft, or ends the request with the page that says it has gone."""
    return desk().draft(draft_id) or abort(404)


def job_of(job_id: str) -> Job:
    """Returns a job, or ends the request with the page that says it has gone."""
    return desk().jobs.get(job_id) or abort(404)
