"""Marks and comments, read from the gradebook without the seconds that importing nbgrader takes."""

from collections import defaultdict
from dataclasses import dataclass, field

from rnn_grader.course.folder import Course
from rnn_grader.course.gradebook import connect

_SUBMISSIONS = """
    submitted_assignment AS handed JOIN assignment ON assignment.id = handed.assignment_id
    AND assignment.name = ?1 AND (?2 IS NULL OR student_id = ?2)"""
_CELLS = f"""{_SUBMISSIONS}
    JOIN submitted_notebook AS notebook ON notebook.assignment_id = handed.id
    JOIN {{0}} ON {{0}}.notebook_id = notebook.id
    JOIN base_cell AS cell ON cell.id = {{0}}.cell_id"""
_GRADES = f"""SELECT student_id, cell.name, auto_score, manual_score, extra_credit,
    needs_manual_grade FROM {_CELLS.format("grade")}"""
_COMMENTS = f"""SELECT student_id, cell.name, manual_comment
    FROM {_CELLS.format("comment")} WHERE manual_comment != ''"""
_TIMES = f"SELECT student_id, timestamp FROM {_SUBMISSIONS} WHERE timestamp IS NOT NULL"


@dataclass(frozen=True, slots=True)
class Grade:
    """The scores that the gradebook holds for one cell."""

    automatic: float | None = None
    manual: float | None = None
    extra: float | None = None
    needs_marking: bool = False

    def outdated(self, comment: str | None) -> bool:
        """Say whether the work has changed under a mark, extra credit or `comment`."""
        scored = self.manual is not None or (self.automatic is not None and (self.extra or comment))
        return bool(self.needs_marking and scored)


@dataclass
class Marks:
    """One submission in the gradebook. Grades and comments are by cell id; the time is UTC."""

    grades: dict[str, Grade] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    timestamp: str | None = None


def read_marks(course: Course, chapter: str, only: str | None = None) -> dict[str, Marks]:
    """Return what the gradebook has for a chapter, by student; or for `only` one of them."""
    marks: dict[str, Marks] = defaultdict(Marks)
    with connect(course) as book:
        for student, cell, *scores in book.execute(_GRADES, [chapter, only]):
            marks[student].grades[cell] = Grade(*scores)
        for student, cell, comment in book.execute(_COMMENTS, [chapter, only]):
            marks[student].comments[cell] = comment
        for student, timestamp in book.execute(_TIMES, [chapter, only]):
            marks[student].timestamp = timestamp
    return dict(marks)
