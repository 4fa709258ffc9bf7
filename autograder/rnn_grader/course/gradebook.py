"""nbgrader's gradebook, through plain SQLite: importing nbgrader takes as long as 50 gradings."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from uuid import uuid4

from rnn_grader.course.folder import Course
from rnn_grader.course.outline import check_id
from rnn_grader.course.results import Result
from rnn_kit._errors import UserError

_WAIT_SECONDS = 30
_NO_RESPONSE = "No response."
_WAITING = """
SELECT count(DISTINCT grade.notebook_id) FROM grade
JOIN base_cell ON base_cell.id = grade.cell_id
WHERE base_cell.notebook_id = ? AND needs_manual_grade
"""
# As in nbgrader, a marker is asked to look again when the work under a manual mark changes.
_GRADE = """
INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)
VALUES (:id, :notebook, :cell, :score, :score IS NULL)
ON CONFLICT (cell_id, notebook_id) DO UPDATE
SET auto_score = :score, needs_manual_grade = (:score IS NULL OR manual_score IS NOT NULL)
WHERE :changed OR auto_score IS NOT :score
"""
_COMMENT = """
INSERT INTO comment (id, notebook_id, cell_id, auto_comment) VALUES (?, ?, ?, ?)
ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = excluded.auto_comment
"""


@contextmanager
def connect(course: Course) -> Iterator[sqlite3.Connection]:
    """Open the gradebook for one transaction, which is undone if anything is raised."""
    if not course.gradebook.is_file():
        raise UserError(f"{course.gradebook} is missing. `rnn-course init` makes an empty one.")
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=_WAIT_SECONDS)) as db, db:
            yield db
    except sqlite3.DatabaseError as error:
        raise UserError(f"{course.gradebook} cannot be used: {error}.") from None


def released(course: Course) -> set[str]:
    """Return the names of the notebooks that the gradebook knows."""
    with connect(course) as db:
        return {name for (name,) in db.execute("SELECT name FROM notebook")}


def automatic_scores(result: Result) -> dict[str, float | None]:
    """Return a result's score for each graded cell; None where a person has to decide."""
    scores = {
        check_id(name): None if exercise.waits or exercise.status == "broken" else exercise.score
        for name, exercise in result.exercises.items()
    }
    return scores | {name: None if text else 0 for name, text in result.answers.items()}


def _work(result: Result | None) -> dict[str, str]:
    if result is None:
        return {}
    return {name: exercise.code for name, exercise in result.exercises.items()} | result.answers


class Rows:
    """One chapter's part of the gradebook. It never changes a manual mark or comment."""

    def __init__(self, db: sqlite3.Connection, chapter: str) -> None:
        self._db = db
        found = db.execute(
            "SELECT assignment.id, notebook.id FROM assignment JOIN notebook"
            " ON assignment_id = assignment.id WHERE assignment.name = ?1 AND notebook.name = ?1",
            [chapter],
        ).fetchone()
        if found is None:
            raise UserError(f"The gradebook has no {chapter}. `rnn-course init` adds it.")
        self._assignment, self._notebook = found
        self._cells = db.execute(
            "SELECT id, name, type FROM base_cell WHERE notebook_id = ?", [self._notebook]
        ).fetchall()

    def record(self, result: Result, earlier: Result | None) -> None:
        """Replace a student's automatic scores. `earlier` is the result that they came from."""
        self._db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [result.student])
        submission, notebook = self._submission(result)
        if result.status == "unreadable":
            self._withdraw(submission, notebook)
            return
        scores, work, before = automatic_scores(result), _work(result), _work(earlier)
        changed = {name for name in before if before[name] != work.get(name)}
        changed |= set(map(check_id, changed))
        for cell, name, kind in self._cells:
            if kind != "SolutionCell":
                row = {"id": uuid4().hex, "notebook": notebook, "cell": cell}
                self._db.execute(
                    _GRADE, row | {"score": scores.get(name), "changed": name in changed}
                )
            if kind != "GradeCell":
                remark = None if work.get(name) else _NO_RESPONSE
                self._db.execute(_COMMENT, [uuid4().hex, notebook, cell, remark])

    def waiting(self) -> int:
        """Return how many submissions wait for a marker."""
        return self._db.execute(_WAITING, [self._notebook]).fetchone()[0]

    def _submission(self, result: Result) -> tuple[str, str]:
        """Return the ids of a student's submission and of its notebook, adding them if need be."""
        time = (
            result.timestamp and f"{datetime.fromisoformat(result.timestamp):%Y-%m-%d %H:%M:%S.%f}"
        )
        owner = [self._assignment, result.student]
        self._db.execute(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp)"
            " VALUES (?, ?, ?, ?) ON CONFLICT (assignment_id, student_id)"
            " DO UPDATE SET timestamp = excluded.timestamp",
            [uuid4().hex, *owner, time],
        )
        (submission,) = self._db.execute(
            "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?", owner
        ).fetchone()
        self._db.execute(
            "INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)"
            " VALUES (?, ?, ?, 0)",
            [uuid4().hex, submission, self._notebook],
        )
        (notebook,) = self._db.execute(
            "SELECT id FROM submitted_notebook WHERE assignment_id = ? AND notebook_id = ?",
            [submission, self._notebook],
        ).fetchone()
        return submission, notebook

    def _withdraw(self, submission: str, notebook: str) -> None:
        """Leave no grade: no rows at all, or empty scores where a person has entered something."""
        # Naming the cells lets SQLite use its index, which starts with them.
        db, own = self._db, "WHERE notebook_id = ?1 AND cell_id IN (SELECT id FROM base_cell)"
        entered = db.execute(
            f"SELECT 1 FROM grade {own} AND coalesce(manual_score, extra_credit) IS NOT NULL"
            f" UNION SELECT 1 FROM comment {own} AND manual_comment IS NOT NULL"
            " UNION SELECT 1 FROM submitted_assignment WHERE id = ?2 AND extension IS NOT NULL",
            [notebook, submission],
        ).fetchone()
        if entered:
            db.execute(
                f"UPDATE grade SET auto_score = NULL, needs_manual_grade = 1 {own}", [notebook]
            )
            return
        for table in ("grade", "comment"):
            db.execute(f"DELETE FROM {table} {own}", [notebook])
        db.execute("DELETE FROM submitted_notebook WHERE id = ?", [notebook])
        db.execute("DELETE FROM submitted_assignment WHERE id = ?", [submission])
