"""Puts the pages together as one Flask application."""

import threading
from collections.abc import Callable

from flask import Flask, render_template
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from styleseam.app import forms, limits
from styleseam.app.desk import Desk
from styleseam.app.views import asking, matching, results

LAST_PAGE_SECONDS = 0.5  # for the page that says goodbye to load its style
MESSAGES = {
    404: "This form or result is not here. It may have been deleted.",
    413: "That is more text than a form takes. Go back, and paste less or choose a file.",
    500: "Something went wrong in styleseam. Its terminal has the details.",
}


def create_site(desk: Desk, stop: Callable[[], None]) -> Flask:
    """Returns the application. `stop` ends the server, when the user asks for that."""
    site = Flask("styleseam.app")
    site.config.update(DESK=desk, MAX_FORM_MEMORY_SIZE=limits.MOST_FORM_BYTES)
    site.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    site.jinja_env.globals.update(
        jobs=desk.jobs, limits=limits, forms=forms, buttons=results.BUTTONS
    )
    for blueprint in (asking.pages, matching.pages, results.pages):
        site.register_blueprint(blueprint)

    @site.get("/")
    def first_page() -> str:
        return render_template("first.html")

    @site.get("/stop")
    def confirm_stop() -> str:
        return render_template("stop.html")

    @site.post("/stop")
    def stop_app() -> str:
        threading.Timer(LAST_PAGE_SECONDS, stop).start()
        return render_template("stopped.html")

    @site.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[str, int]:
        status = error.code or 500
        message = MESSAGES.get(status, error.description)
        return render_template("error.html", name=error.name, message=message), status

    return site
