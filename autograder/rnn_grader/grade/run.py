"""Grading a course: every submission that is new or has changed."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from functools import cache, cached_property
from typing import NamedTuple, NoReturn

from tqdm import tqdm

from rnn_grader.course.files import Files
from rnn_grader.course.folder import Course
from rnn_grader.course.limits import MB
from rnn_grader.course.results import Result
from rnn_grader.course.settings import load_settings
from rnn_grader.grade import job
from rnn_grader.grade.assignment import Assignment
from rnn_grader.grade.job import Graded
from rnn_grader.grade.pool import Pool, open_pool
from rnn_grader.grade.stale import read_submission
from rnn_grader.grade.store import Store
from rnn_grader.grade.summary import Summary
from rnn_grader.wording import some

_QUEUED_PER_WORKER = 8
_QUEUED_BYTES = 128 * MB


def grade(
    course: Course,
    chapter: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    confined: bool = True,
    only: str | None = None,
    force: bool = False,
) -> list[Summary]:
    """Grade one chapter, or all that have submissions, and print and return their summaries."""
    limits = load_settings(course.root).limits
    summaries = []
    with course.lock(), ExitStack() as stack:
        chapters = [name for name in course.chapters(chapter) if course.students(name)]
        assignments = [Assignment.load(course, name, limits) for name in chapters]
        workers = _Workers(stack, jobs, scheduler)
        for assignment in assignments:
            summaries.append(_grade_chapter(course, assignment, workers))
            print(summaries[-1], flush=True)
    if not summaries:
        folder = course.submitted("STUDENT", chapter or "chNN")
        print(f"There is nothing to grade. `rnn-course collect` puts submissions in {folder}.")
    if strays := course.strays():
        print(f"Not graded, as they are not in a folder submitted/STUDENT/chNN: {some(strays)}")
    return summaries


class _Task(NamedTuple):
    assignment: Assignment
    blank: Result
    files: Files


class _Workers:
    """The jobs in flight. The pool is started when the first one needs it."""

    def __init__(self, stack: ExitStack, jobs: int | None, scheduler: str | None) -> None:
        self._open: Callable[[], Pool] = lambda: stack.enter_context(open_pool(jobs, scheduler))
        self._warned: set[str] = set()
        self.running: dict[Future[Graded | None], _Task] = {}

    @cached_property
    def _pool(self) -> Pool:
        pool = self._open()
        self._warn(pool.executor.submit(job.unguarded).result())
        return pool

    def submit(self, task: _Task, whole: bool = False) -> None:
        sent = task.assignment if whole else task.assignment.stub()
        future = self._pool.executor.submit(job.grade_submission, sent, task.blank, task.files)
        self.running[future] = task

    def full(self) -> bool:
        """Say whether enough is queued. Memory then depends on the workers, not on the class."""
        size = sum(len(data) for task in self.running.values() for data in task.files.values())
        return bool(self.running) and (
            size > _QUEUED_BYTES or len(self.running) >= _QUEUED_PER_WORKER * self._pool.size()
        )

    def finished(self) -> Iterator[Graded]:
        """Yield the jobs that are done, after waiting a moment for one."""
        for future in wait(self.running, timeout=1, return_when=FIRST_COMPLETED).done:
            task = self.running.pop(future)
            if graded := future.result():
                self._warn(graded.unguarded)
                yield graded
            else:
                self.submit(task, whole=True)

    def _warn(self, unguarded: list[str]) -> None:
        for harm in unguarded:
            if harm not in self._warned:
                self._warned.add(harm)
                tqdm.write(f"Not enforced: students' code can {harm}.", file=sys.stderr)


def _grade_chapter(course: Course, assignment: Assignment, workers: _Workers) -> Summary:
    chapter = assignment.chapter
    students, store, summary = course.students(chapter), Store(course, chapter), Summary(chapter)

    @cache
    def bar() -> "tqdm[NoReturn]":
        """Made late, so that any warning about the guards comes before it."""
        pause = 0.1 if sys.stderr.isatty() else 10
        shown = tqdm(total=len(students), desc=chapter, unit=" notebooks", mininterval=pause)
        return stack.enter_context(shown)

    def keep(graded: Graded) -> None:
        store.add(graded)
        summary.count(graded.result)
        summary.fresh += 1

    def collect() -> None:
        for graded in workers.finished():
            keep(graded)
        store.tick()
        bar().update(summary.total - bar().n)

    with ExitStack() as stack:
        for student in students:
            blank, files = read_submission(course, assignment, student)
            if result := store.finished(student, blank.fingerprint):
                summary.count(result)
            elif blank.cause:
                keep(Graded(blank))
            else:
                workers.submit(_Task(assignment, blank, files))
            while workers.full():
                collect()
        while workers.running:
            collect()
        store.flush()
        if summary.fresh:
            bar().update(summary.total - bar().n)
    summary.to_mark = store.waiting()
    return summary
