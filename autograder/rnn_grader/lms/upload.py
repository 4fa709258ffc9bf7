"""A file in a download, and a file that could not be given to anyone."""

from dataclasses import dataclass, field
from datetime import datetime

from rnn_grader.course.people import Person
from rnn_grader.lms.archive import Member


@dataclass(frozen=True)
class Upload:
    """A file, the name that the student gave it, and all that the download says about it.

    `key` is the download's word for the student, which `[aliases]` can translate. Files with the
    same `stamp` came in together. A later file has a higher `serial`, where there is one.
    """

    member: Member
    name: str
    key: str
    who: Person
    stamp: str = ""
    time: datetime | None = None
    serial: int = 0
    late: bool = False


@dataclass(frozen=True)
class Unplaced:
    """A file that was left out: why, what to do, and the ids of those whose it may be."""

    path: str
    key: str
    cause: str
    remedy: str
    candidates: list[str] = field(default_factory=list)
