"""All that one run of the app holds: its drafts and its jobs."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from styleseam.app import storage
from styleseam.app.drafts import Draft
from styleseam.app.forms.parts import Form
from styleseam.app.intake import Intake
from styleseam.app.jobs import Job, Jobs
from styleseam.app.limits import MOST_DRAFTS


class Desk:
    """The state behind the pages. Every file that it writes lies in `folder`."""

    def __init__(self, folder: Path, model: Mapping[str, Any]) -> None:
        self.intake = Intake(folder)
        self.jobs = Jobs(folder, model)
        self._folder = folder
        self._drafts: dict[str, Draft] = {}
        self._lock = threading.Lock()

    def draft(self, draft_id: str) -> Draft | None:
        return self._drafts.get(draft_id)

    def new_draft(self, form: Form) -> Draft:
        """Begins a form. Of those that were never started, the oldest are given up."""
        draft = Draft(form, self._folder)
        with self._lock:
            self._drafts[draft.id] = draft
            for old in self._unstarted()[:-MOST_DRAFTS]:
                self._discard(old)
        return draft

    def delete(self, job: Job) -> None:
        """Deletes a job, and its form's files too unless another job was started from them."""
        self.jobs.delete(job)
        with self._lock:
            if job.draft in self._unstarted():
                self._discard(job.draft)

    def stop(self) -> None:
        """Ends the workers, after which nothing more is written."""
        self.jobs.stop()
        self.intake.stop()

    def _unstarted(self) -> list[Draft]:
        started = {job.draft.id for job in self.jobs.all()}
        return [draft for draft in self._drafts.values() if draft.id not in started]

    def _discard(self, draft: Draft) -> None:
        del self._drafts[draft.id]
        storage.remove(draft.folder)
