"""The jobs of one run, which one worker does in the order in which they came."""

import datetime
import enum
import secrets
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from styleseam.app import storage
from styleseam.app.drafts import Draft
from styleseam.app.limits import MOST_WAITING
from styleseam.app.orders import Order
from styleseam.app.worker import Worker, WorkError
from styleseam.classroom.progress import Progress
from styleseam.errors import StyleseamError


class State(enum.StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass
class Job:
    """A draft that was started, and what came of it.

    A job that is done has `files` in its `folder`, and `notes` on what its page does not mention.
    """

    id: str
    title: str
    draft: Draft
    order: Order
    folder: Path
    started: datetime.datetime = field(default_factory=datetime.datetime.now)
    state: State = State.WAITING
    progress: Progress = field(default_factory=lambda: Progress("Starting", 0, 0))
    files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fault: str = ""
    download_failed: bool = False

    @property
    def has_ended(self) -> bool:
        return self.state not in (State.WAITING, State.RUNNING)


class Jobs:
    """The queue, and the thread that feeds it to the worker. `model` is for `Model.load`."""

    def __init__(self, folder: Path, model: Mapping[str, Any]) -> None:
        self._folder = folder
        self._model = model
        self._jobs: dict[str, Job] = {}
        self._changed = threading.Condition()
        self._is_stopping = False
        self._worker: Worker | None = None
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def all(self) -> list[Job]:
        """Lists the jobs, oldest first."""
        with self._changed:
            return list(self._jobs.values())

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def ahead_of(self, job: Job) -> int:
        """Counts the jobs that must end before this one starts."""
        return sum(not other.has_ended and other.started < job.started for other in self.all())

    def start(self, draft: Draft) -> Job:
        """Queues a job on a draft as it now is."""
        with self._changed:
            if sum(job.state is State.WAITING for job in self.all()) >= MOST_WAITING:
                raise StyleseamError(
                    f"{MOST_WAITING} jobs are waiting, which is the limit. Wait for one to end, or "
                    "cancel one under Results."
                )
            job_id = secrets.token_hex(6)
            folder = self._folder / job_id
            order = draft.snapshot(folder / "inputs")
            self._jobs[job_id] = Job(job_id, draft.title(), draft, order, folder)
            self._changed.notify_all()
            return self._jobs[job_id]

    def cancel(self, job: Job) -> None:
        """Ends a job that waits or runs. A running one takes the worker with it."""
        with self._changed:
            if job.has_ended:
                return
            worker = self._worker if job.state is State.RUNNING else None
            job.state = State.CANCELLED
            if worker:
                worker.close()
        if worker:
            worker.stop()
        storage.remove(job.folder)

    def delete(self, job: Job) -> None:
        """Forgets a job, and deletes its files."""
        self.cancel(job)
        with self._changed:
            self._jobs.pop(job.id, None)
        storage.remove(job.folder)

    def stop(self) -> None:
        """Ends the worker and the thread."""
        with self._changed:
            self._is_stopping = True
            self._changed.notify_all()
        if self._worker:
            self._worker.stop()
        self._thread.join()

    def _serve(self) -> None:
        while not self._is_stopping:
            self._prepare()
            if job := self._next():
                self._do(job)
                storage.remove(job.order.folder)

    def _prepare(self) -> None:
        """Starts a worker if there is none, or the last has ended, and has it load the model."""
        with self._changed:
            if self._is_stopping or (self._worker and self._worker.is_usable):
                return
            self._worker = Worker()
        with suppress(WorkError):  # The next job meets the same fault, and shows it.
            self._worker.ask({"task": "load", "model": self._model})

    def _next(self) -> Job | None:
        """Waits for a job and marks it as running, or returns None once the app is stopping."""
        with self._changed:
            while not self._is_stopping:
                for job in self._jobs.values():
                    if job.state is State.WAITING:
                        job.state = State.RUNNING
                        return job
                self._changed.wait()
        return None

    def _do(self, job: Job) -> None:
        def on_progress(progress: Progress) -> None:
            job.progress = progress

        self._prepare()  # The system may have ended the worker while it was idle.
        if not self._worker or job.has_ended:
            return
        order = asdict(job.order)
        request = {"task": "answer", "model": self._model, "order": order, "results": job.folder}
        try:
            result = self._worker.ask(request, on_progress)
        except WorkError as error:
            self._fail(job, error)
            return
        with self._changed:
            if job.state is State.RUNNING:
                job.files = result["files"]
                job.notes = result["notes"]
                job.state = State.DONE

    def _fail(self, job: Job, error: WorkError) -> None:
        """Notes the fault on the job, and on its form beside the field that it is about."""
        with self._changed:
            if job.state is State.RUNNING:
                job.fault = job.order.unplaced(str(error))
                job.download_failed = error.is_download
                if not error.is_download:
                    job.draft.faults = {job.order.field_of(str(error)): job.fault}
                job.state = State.FAILED
