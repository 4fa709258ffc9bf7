"""What a download says of a file, and what a roster says of a person. All are kept as JSON."""

from dataclasses import dataclass, field

from rnn_grader.course.people import Person


@dataclass(frozen=True)
class Upload:
    """A file's path in the download, and the name that the student gave it.

    `key` is the download's word for the student, which `[aliases]` can translate. Files with the
    same `stamp` came in together, at `clock` if that can be read. A later file has a higher
    `serial`, where there is one. By `feedback`, the LMS pairs a file that goes back.
    """

    path: str
    name: str
    key: str
    who: Person
    stamp: str = ""
    clock: str = ""  # In ISO 8601, with a zone only if the LMS gives one.
    serial: int = 0
    late: bool = False
    feedback: str = ""


@dataclass(frozen=True)
class Entry:
    """A roster's row. Its `time` is as written, and `clock` and `extension` are in ISO 8601."""

    person: Person
    time: str = ""
    clock: str = ""
    extension: str = ""
    groups: list[str] = field(default_factory=list)  # Cells that may name the person's group.
    notes: list[str] = field(default_factory=list)
    feedback: str = ""


@dataclass(frozen=True)
class Unplaced:
    """A file that was left out: why, what to do, and the ids of those whose it may be."""

    path: str
    key: str
    cause: str
    remedy: str
    candidates: list[str] = field(default_factory=list)
