"""The pages on which the user sees who is taken to have written each file, and corrects that."""

from collections import defaultdict
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from styleseam.app import forms
from styleseam.app.drafts import Draft
from styleseam.app.forms.parts import Form
from styleseam.app.orders import WHOLE_FORM, Names
from styleseam.app.views.asking import start, to_form
from styleseam.app.views.context import draft_of
from styleseam.classroom.roll import Roll
from styleseam.errors import StyleseamError
from styleseam.formats.documents import UNREAD

pages = Blueprint("matching", __name__)
TOO_FEW_AUTHORS = "Name two different authors or more."
NOBODY = "Every file is left out. Give at least one a pupil's name."


@pages.route("/forms/<draft_id>/pupils", methods=["GET", "POST"])
def show_class(draft_id: str) -> ResponseReturnValue:
    draft = _draft(draft_id, forms.CLASS)
    try:
        if request.method == "POST":
            draft.names = _corrections(replace(draft.order, names={}).roll())
        roll = draft.order.roll()
    except StyleseamError as error:
        return _refused(draft, error)
    if request.method == "POST":
        return _go_on(draft, None if roll.writers else NOBODY)

    # Earlier work refers to a pupil by their first file, so that it follows a change of name.
    first_files: dict[str | None, str] = {}
    for work in roll.submissions:
        if work.writer:
            first_files.setdefault(work.writer, work.file.name)
    doubtful = []
    settled = defaultdict(list)
    for work in roll.earlier:
        if work.writer in first_files and not work.candidates:
            settled[first_files[work.writer]].append(work)
        else:
            doubtful.append(work)
    return render_template(
        "pupils.html",
        draft=draft,
        roll=roll,
        first_files=first_files,
        doubtful=doubtful,
        settled=settled,
        unread=UNREAD,
    )


@pages.route("/forms/<draft_id>/authors", methods=["GET", "POST"])
def show_authors(draft_id: str) -> ResponseReturnValue:
    draft = _draft(draft_id, forms.AUTHORS)
    try:
        authors = draft.order.authors("known")
    except StyleseamError as error:
        return _refused(draft, error)
    if request.method == "GET":
        return render_template("authors.html", draft=draft, authors=authors)
    named = {file: _typed(f"author:{file}", author) for file, author in authors.items()}
    draft.names = {"known": named}
    return _go_on(draft, TOO_FEW_AUTHORS if len(set(named.values()) - {""}) < 2 else None)


def _corrections(matched: Roll) -> Names:
    """Returns the posted names that differ from what the library `matched`."""
    pupils = {}
    submissions = {}
    for work in matched.submissions:
        name = work.file.name
        pupils[name] = _typed(f"pupil:{name}", work.writer)
        if pupils[name] != work.writer:
            submissions[name] = pupils[name]
    earlier = {}
    for work in matched.earlier:
        chosen = request.form.get(f"earlier:{work.file.name}")
        if chosen is not None and pupils.get(chosen) != work.writer:
            earlier[work.file.name] = pupils.get(chosen, "")
    return {"submissions": submissions, "earlier": earlier}


def _typed(key: str, shown: str | None) -> str:
    """Returns the name in a posted box, which had `shown` in it."""
    typed = request.form.get(key, shown or "")
    return typed if typed == shown else " ".join(typed.split())


def _go_on(draft: Draft, fault: str | None) -> ResponseReturnValue:
    """Starts the job, unless there is a fault or the script only sent what has been typed."""
    if "keep" in request.args:
        return "", 204
    if fault:
        draft.faults = {WHOLE_FORM: fault}
        return redirect(request.url, 303)
    return start(draft)


def _refused(draft: Draft, error: StyleseamError) -> ResponseReturnValue:
    draft.faults = {draft.order.field_of(str(error)): draft.order.unplaced(str(error))}
    return to_form(draft)


def _draft(draft_id: str, form: Form) -> Draft:
    draft = draft_of(draft_id)
    return draft if draft.form is form else abort(404)
