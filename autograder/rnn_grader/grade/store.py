"""Keeping what the jobs find, in an order that makes a kill at any moment harmless.

A result's record is written last, and a rerun trusts nothing that has no such record.
"""

import shutil
import time
from dataclasses import replace
from pathlib import Path

from rnn_grader.collect.timestamp import write_timestamp
from rnn_grader.course.files import TIMESTAMP
from rnn_grader.course.folder import Course, write_file
from rnn_grader.course.gradebook import Rows, automatic_scores, connect
from rnn_grader.course.marks import Marks, read_marks
from rnn_grader.course.results import Result, load_result, save_result
from rnn_grader.grade.job import Graded
from rnn_grader.pages.feedback import FeedbackWriter

_BATCH = 50
_BATCH_SECONDS = 1


class Store:
    """The only writer of one chapter's gradebook rows, notebooks, pages and records."""

    def __init__(self, course: Course, chapter: str) -> None:
        self._course, self._chapter = course, chapter
        self.waiting()  # A gradebook that cannot take results is refused before any work.
        self._marks = read_marks(course, chapter)
        self._feedback = FeedbackWriter(course, chapter)
        self._batch: list[Graded] = []
        self._flushed = time.monotonic()

    def finished(self, student: str, fingerprint: str) -> Result | None:
        """Return the stored result, if it has this fingerprint and all of it is still in place."""
        course, chapter = self._course, self._chapter
        result = load_result(course, student, chapter)
        if result is None or result.fingerprint != fingerprint:
            return None
        grades = self._marks.get(student, Marks()).grades
        stored = {cell: grade.automatic for cell, grade in grades.items()}
        if result.status == "unreadable":
            return result if set(stored.values()) <= {None} else None
        files = course.autograded(student, chapter), course.feedback(student, chapter)
        whole = all(path.is_file() and path.stat().st_size for path in files)
        return result if whole and stored == automatic_scores(result) else None

    def waiting(self) -> int:
        """Return how many submissions wait for a marker."""
        with connect(self._course) as db:
            return Rows(db, self._chapter).waiting()

    def add(self, graded: Graded) -> None:
        """Queue a result. Each commit waits for the disk, so results go in batches."""
        self._batch.append(graded)
        if len(self._batch) >= _BATCH:
            self.flush()

    def tick(self) -> None:
        """Write the queue if it has waited long."""
        if time.monotonic() > self._flushed + _BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Write all that is queued."""
        batch, self._batch, self._flushed = self._batch, [], time.monotonic()
        if not batch:
            return
        results = [graded.result for graded in batch]
        earlier = [load_result(self._course, result.student, self._chapter) for result in results]
        for result in filter(None, earlier):
            save_result(self._course, replace(result, fingerprint=""))
        with connect(self._course) as db:
            db.execute("BEGIN IMMEDIATE")
            rows = Rows(db, self._chapter)
            for pair in zip(results, earlier, strict=True):
                rows.record(*pair)
        for graded in batch:
            self._write_notebook(graded)
            self._feedback.write(graded.result)
            save_result(self._course, graded.result)

    def _write_notebook(self, graded: Graded) -> None:
        result = graded.result
        path = self._course.autograded(result.student, self._chapter)
        for old in filter(Path.exists, (path, path.with_name(TIMESTAMP))):
            old.chmod(0o644)  # nbgrader leaves them read-only, which Windows will not remove.
            old.unlink()
        if not graded.notebook and path.parent.exists():
            shutil.rmtree(path.parent, ignore_errors=True)
        if graded.notebook:
            write_file(path, graded.notebook)
            if result.timestamp:
                write_timestamp(path.parent, result.timestamp)
