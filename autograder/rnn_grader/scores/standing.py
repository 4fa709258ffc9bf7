"""Where a student stands in a chapter: marks, weighed by the course's points, less any penalty."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from rnn_grader.collect.attempts import read_attempt
from rnn_grader.course.folder import Course
from rnn_grader.course.gradebook import automatic_scores
from rnn_grader.course.marks import Grade, Marks, read_marks
from rnn_grader.course.outline import Item, read_outline
from rnn_grader.course.people import Directory, Person
from rnn_grader.course.register import load_people
from rnn_grader.course.results import Exercise, Result
from rnn_grader.course.settings import load_settings
from rnn_grader.lms.times import in_utc

Status = Literal["graded", "needs_marking", "missing", "unreadable", "ungraded"]


@dataclass(frozen=True)
class Line:
    """One item of one submission. `share` is of its full marks, and None until it is marked.

    A mark is `outdated` if the student has changed the work since. It counts until it is reviewed.
    """

    item: Item
    worth: float
    share: float | None
    by_hand: bool
    outdated: bool
    comment: str
    exercise: Exercise | None
    answer: str | None

    @property
    def score(self) -> float | None:
        """The points, out of `worth`."""
        return None if self.share is None else self.share * self.worth

    @property
    def waits(self) -> bool:
        """Whether a marker has to look at it."""
        return self.share is None or self.outdated

    @property
    def state(self) -> Literal["unmarked", "full", "part", "blank", "none"]:
        """The result in a word. "blank" is no attempt, and "none" is one that earned nothing."""
        if self.share is None:
            return "unmarked"
        if self.share > 0:
            return "full" if self.share >= 1 else "part"
        not_started = self.exercise and self.exercise.status == "not_started"
        return "blank" if not_started or self.answer == "" else "none"


@dataclass(frozen=True)
class Standing:
    """A student's result. `flagged_late` means that the LMS says late, and gives no time."""

    person: Person
    status: Status
    lines: list[Line] = field(default_factory=list)
    cause: str = ""
    repairs: list[str] = field(default_factory=list)
    submitted: datetime | None = None
    due: datetime | None = None
    extended: bool = False
    days_late: int = 0
    percent_off: float = 0
    flagged_late: bool = False

    @property
    def late(self) -> bool:
        """Whether the time says late, or the LMS does."""
        return bool(self.days_late or self.flagged_late)

    @property
    def unmarked(self) -> list[str]:
        """The names of the answers that count and wait for a marker."""
        return _unmarked(self.lines)

    @property
    def earned(self) -> float | None:
        """The points before any penalty; None if nothing could be graded."""
        return sum(line.score or 0 for line in self.lines) if self.lines else None

    @property
    def score(self) -> float | None:
        """The points after the penalty, which never raises a score."""
        earned = self.earned
        return None if earned is None else earned - max(earned, 0) * self.percent_off / 100


class Scorer:
    """A chapter's settings, class and manual marks, read once."""

    def __init__(self, course: Course, chapter: str) -> None:
        self.course, self.chapter = course, chapter
        self.settings = load_settings(course.root)
        self.outline = read_outline(course, chapter)
        self.directory = Directory(load_people(course))
        self.marks = read_marks(course, chapter)
        tables = self.settings.extensions
        self._extensions = {
            people[0].id: extension
            for table in (tables.get("all", {}), tables.get(chapter, {}))
            for key, extension in table.items()
            if len(people := self.directory.called(key)) == 1
        }

    def worth(self, item: Item) -> float:
        """Return the points that an item has in this course."""
        return self.settings.points.get(item.name, item.points)

    @property
    def max_score(self) -> float:
        """The points of the whole chapter."""
        return sum(map(self.worth, self.outline.items))

    def person(self, student: str) -> Person:
        """Return the student who has this id, on a roster or not."""
        return self.directory.people.get(student) or Person(id=student)

    def standing(self, student: str, result: Result | None) -> Standing:
        """Return a submission's standing. Without a result, stock nbgrader's scores are used."""
        marks = self.marks.get(student, Marks())
        timestamp = result.timestamp if result else marks.timestamp
        submitted = in_utc(datetime.fromisoformat(timestamp), UTC) if timestamp else None
        extension = self._extensions.get(student)
        due = self.settings.deadline(self.chapter, extension)
        days = self.settings.late.days(submitted, due) if submitted and due else 0
        flagged = not submitted and read_attempt(self.course.submitted(student, self.chapter)).late
        status: Status = "unreadable"
        lines = []
        if result is None or result.status == "graded":
            lines = list(self._lines(result, marks))
            status = "needs_marking" if _unmarked(lines) else "graded"
        return Standing(
            self.person(student),
            status,
            lines,
            cause=result.cause if result else "",
            repairs=result.repairs if result else [],
            submitted=submitted,
            due=due,
            extended=extension is not None,
            days_late=days,
            percent_off=self.settings.late.percent(days),
            flagged_late=flagged,
        )

    def _lines(self, result: Result | None, marks: Marks) -> Iterator[Line]:
        automatic = automatic_scores(result) if result else {}
        for item in self.outline.items:
            grade = marks.grades.get(item.graded_cell, Grade())
            by_hand = grade.manual is not None
            score = grade.manual if by_hand else automatic.get(item.graded_cell, grade.automatic)
            yield Line(
                item,
                self.worth(item),
                share=None if score is None else (score + (grade.extra or 0)) / item.points,
                by_hand=by_hand or bool(grade.extra),
                outdated=by_hand and bool(grade.needs_marking),
                comment=marks.comments.get(item.name, ""),
                exercise=result.exercises.get(item.name) if result else None,
                answer=result.answers.get(item.name) if result else None,
            )


def _unmarked(lines: list[Line]) -> list[str]:
    return [line.item.name for line in lines if line.worth and line.waits]


def points(value: float | None) -> str:
    """Return a score to two decimals at most, such as "7" or "6.67"; nothing for no score."""
    return "" if value is None else f"{round(value, 2) + 0:.2f}".rstrip("0").removesuffix(".")
