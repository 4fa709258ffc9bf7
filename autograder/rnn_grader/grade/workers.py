"""The jobs in flight. One that kills its worker is found, and costs no one else."""

import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack
from typing import NamedTuple

from rnn_grader.course.files import Files
from rnn_grader.course.limits import MB
from rnn_grader.course.results import Result
from rnn_grader.grade import job
from rnn_grader.grade.assignment import Assignment
from rnn_grader.grade.job import Graded
from rnn_grader.grade.pool import Pool, open_pool

_QUEUED_PER_WORKER = 8
_QUEUED_BYTES = 128 * MB
_KILLED = "its process was killed, perhaps for lack of memory"


class Task(NamedTuple):
    """The arguments of a job."""

    assignment: Assignment
    blank: Result
    files: Files


class Workers(ExitStack):
    """A pool that starts when the first job needs it, and again if it breaks."""

    def __init__(self, jobs: int | None, scheduler: str | None, confined: bool) -> None:
        super().__init__()
        self._where, self._confined = (jobs, scheduler), confined
        self._pool: Pool | None = None
        self._announced = False
        self._running: dict[Future[Graded | None], Task] = {}
        self._suspects: list[Task] = []

    @property
    def busy(self) -> bool:
        """Whether any job is still to finish."""
        return bool(self._running or self._suspects)

    def submit(self, task: Task, whole: bool = False) -> None:
        """Start a job."""
        sent = task.assignment if whole else task.assignment.stub()
        arguments = sent, task.blank, task.files, self._confined
        try:
            future = self._started().executor.submit(job.grade_submission, *arguments)
        except BrokenExecutor as error:
            (future := Future[Graded | None]()).set_exception(error)
        self._running[future] = task

    def full(self) -> bool:
        """Say whether enough is queued. Memory then depends on the workers, not on the class."""
        if not self._running or self._suspects:
            return bool(self._suspects)
        size = sum(len(data) for task in self._running.values() for data in task.files.values())
        most = _QUEUED_PER_WORKER * self._started().size()
        return size > _QUEUED_BYTES or len(self._running) >= most

    def finished(self) -> Iterator[Graded]:
        """Yield the jobs that are done, after waiting a moment for one."""
        if not self._running and self._suspects:
            self.submit(self._suspects[0], whole=True)
        for future in wait(self._running, timeout=1, return_when=FIRST_COMPLETED).done:
            task, error = self._running.pop(future), future.exception()
            alone = bool(self._suspects) and task is self._suspects[0]
            if isinstance(error, BrokenExecutor):
                self.close()
                self._pool = None
                if not alone:  # Any of them may have done it, so each runs again by itself.
                    self._suspects, self._running = [task, *self._running.values()], {}
                    return
            if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
                yield job.failed(task.assignment, task.blank, _KILLED)
            elif graded := future.result():
                yield graded
            else:
                self.submit(task, whole=True)
            del self._suspects[:alone]

    def _started(self) -> Pool:
        if self._pool is None:
            self._pool = self.enter_context(open_pool(*self._where))
            where = self._pool.executor.submit(job.try_sandbox, self._confined).result()
            if not self._announced:
                print(f"Students' code runs {where}.", file=sys.stderr, flush=True)
            self._announced = True
        return self._pool
