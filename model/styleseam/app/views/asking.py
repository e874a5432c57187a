"""The forms: their files, their pasted texts and their settings."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from styleseam.app import forms, limits
from styleseam.app.drafts import Draft
from styleseam.app.forms.parts import Field
from styleseam.app.orders import WHOLE_FORM
from styleseam.app.views.context import desk, draft_of
from styleseam.errors import StyleseamError
from styleseam.formats.documents import MAX_BYTES
from styleseam.formats.text import MAX_TEXT_BYTES

pages = Blueprint("asking", __name__)
# The script refuses by these, so that nobody waits for an upload that would be refused.
SCRIPT_LIMITS = {
    "files": limits.MOST_FILES,
    "bytes": limits.MOST_BYTES,
    "text": MAX_TEXT_BYTES,
    "bySuffix": MAX_BYTES | dict.fromkeys(limits.BUNDLES, limits.MOST_BYTES),
}


@pages.get("/new/<key>")
@pages.get("/new/<key>/example/<int:example>")
def begin(key: str, example: int | None = None) -> ResponseReturnValue:
    form = forms.FORMS.get(key) or abort(404)
    if example is not None and example >= len(form.examples):
        abort(404)
    draft = desk().new_draft(form)
    earlier = desk().draft(request.args.get("from", ""))
    if example is not None:
        desk().intake.add_example(draft, form.examples[example])
    elif earlier and earlier.is_example:  # One method's example does not fill another's form.
        desk().intake.add_example(draft, form.examples[0])
    elif earlier:
        draft.adopt(earlier)
    return to_form(draft)


@pages.get("/forms/<draft_id>")
def show(draft_id: str) -> str:
    draft = draft_of(draft_id)
    entries = {field.key: _listed(draft, field) for field in draft.form.fields}
    return render_template("form.html", draft=draft, entries=entries, script_limits=SCRIPT_LIMITS)


@pages.post("/forms/<draft_id>")
def submit(draft_id: str) -> ResponseReturnValue:
    """Goes on to the next step. With `keep`, it only notes what has been typed so far."""
    draft = draft_of(draft_id)
    draft.fill(request.form)
    if "keep" in request.args:
        return "", 204
    if not draft.check():
        return to_form(draft)
    if draft.form is forms.CLASS:
        return redirect(url_for("matching.show_class", draft_id=draft.id), 303)
    if draft.form is forms.AUTHORS and draft.order.source("known").is_dir():
        return redirect(url_for("matching.show_authors", draft_id=draft.id), 303)
    return start(draft)


@pages.route("/forms/<draft_id>/<key>/files", methods=["PUT", "DELETE"])
def change_files(draft_id: str, key: str) -> ResponseReturnValue:
    """Adds the request's body to a field as the file `name`, or removes the entry of that name."""
    draft = draft_of(draft_id)
    field = next((field for field in draft.form.fields if field.key == key), None) or abort(404)
    name = request.args.get("name", "")
    draft.is_example = False
    if request.method == "DELETE":
        draft.remove(field, name)
        return {"entries": _listed(draft, field)}
    try:
        desk().intake.receive(draft, field, name, request.stream, request.content_length or 0)
    except StyleseamError as error:
        return {"entries": _listed(draft, field), "fault": str(error)}
    return {"entries": _listed(draft, field)}


def start(draft: Draft) -> ResponseReturnValue:
    """Starts a job and shows its page, or else shows the form with what stands in the way."""
    if not draft.check():
        return to_form(draft)
    try:
        job = desk().jobs.start(draft)
    except StyleseamError as error:
        draft.faults = {WHOLE_FORM: str(error)}
        return to_form(draft)
    return redirect(url_for("results.show", job_id=job.id), 303)


def to_form(draft: Draft) -> ResponseReturnValue:
    return redirect(url_for("asking.show", draft_id=draft.id), 303)


def _listed(draft: Draft, field: Field) -> list[dict[str, Any]]:
    return [asdict(entry) for entry in draft.entries(field.key)]
