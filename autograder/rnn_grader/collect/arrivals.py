"""What follows from the records and today's settings: whose work counts, and when it came."""

from dataclasses import dataclass, field
from datetime import datetime

from rnn_grader.collect.attempts import read_attempt
from rnn_grader.collect.ledger import load_ledger
from rnn_grader.collect.timestamp import read_timestamp
from rnn_grader.course.files import TIMESTAMP
from rnn_grader.course.folder import Course
from rnn_grader.course.settings import load_settings
from rnn_grader.lms.upload import Unplaced


@dataclass(frozen=True)
class Arrival:
    """The attempt that counts for a student. The lists hold whole sentences."""

    time: datetime | None = None  # In UTC.
    late: bool = False  # The LMS's own flag.
    extension: datetime | None = None  # A due date granted in the LMS, in UTC.
    doubts: list[str] = field(default_factory=list)  # What a person must settle first.
    notes: list[str] = field(default_factory=list)  # Worth saying, and holds nothing up.
    left_out: list[str] = field(default_factory=list)  # Their files that were not taken, and why.
    # The path, in a zip of feedback, by which Canvas or Moodle pairs a page with this student.
    feedback_name: str = ""
    earlier: int = 0  # How many other attempts of theirs are in `attempts/`.


@dataclass(frozen=True)
class Collected:
    """A chapter's arrivals by student, the ids on its rosters, and the files that are nobody's."""

    arrivals: dict[str, Arrival]
    expected: list[str]
    unplaced: list[Unplaced]


def derive(course: Course, chapter: str) -> Collected:
    """Bring `submitted/` up to date, and describe it. The caller holds the course's lock."""
    arrivals = {}
    for student in course.students(chapter):
        folder = course.submitted(student, chapter)
        stamp = {path.name: path.read_bytes() for path in folder.glob(TIMESTAMP)}
        utc, notes = read_timestamp(stamp)
        time = datetime.fromisoformat(utc) if utc else None
        arrivals[student] = Arrival(time, read_attempt(folder).late, notes=notes)
    ledger, aliases = load_ledger(course, chapter), load_settings(course.root).aliases
    left = [u for files in ledger.unplaced.values() for u in files if aliases.get(u.key) != ""]
    return Collected(arrivals, ledger.expected, left)
