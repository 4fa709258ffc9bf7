"""A student's attempts: the latest is in `submitted/`, and the others are in `attempts/`.

Each attempt's folder describes itself in a hidden file, and moves whole, so a command that is
killed leaves nothing that collecting again does not put right.
"""

import json
import shutil
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

from rnn_grader.collect.timestamp import write_timestamp
from rnn_grader.course.folder import Course, write_file

RECORD = ".attempt.json"


@dataclass(frozen=True)
class Attempt:
    """What the download said of an attempt. `digest` is of its files as they were handed in.

    `clock` is its time as written, perhaps with no zone, and `utc` is set once the zone is known.
    `late` is the LMS's own flag.
    """

    key: str = ""
    digest: str = ""
    stamp: str = ""
    clock: str = ""
    utc: str = ""
    serial: int = 0
    late: bool = False
    has_notebook: bool = True

    def is_before(self, other: "Attempt") -> bool:
        """Say whether this is known to have come in before `other`."""
        if self.utc and other.utc:
            return self.utc < other.utc
        if self.clock and other.clock:
            return self.clock < other.clock
        return bool(self.serial and other.serial) and self.serial < other.serial

    def yields_to(self, other: "Attempt") -> bool:
        """Say whether `other` counts instead: a later comment or PDF does not hide a notebook."""
        if self.has_notebook != other.has_notebook:
            return other.has_notebook
        return self.is_before(other)


def read_attempt(folder: Path) -> Attempt:
    """Return the record in an attempt's folder; an empty one if collect did not make the folder."""
    try:
        return Attempt(**json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return Attempt()


def store(
    course: Course, student: str, chapter: str, new: Attempt, files: dict[str, bytes]
) -> bool:
    """File an attempt, unless it is there already. Return whether it is now the one to grade."""
    current = course.submitted(student, chapter)
    shelf = course.attempts(student, chapter)
    old = read_attempt(current)
    if (old.digest, old.stamp) == (new.digest, new.stamp):
        # The files stay, as the instructor may have mended them. The time may be news.
        new = new if new.utc or not old.utc else replace(new, clock=old.clock, utc=old.utc)
        if new != old:
            _describe(current, new)
        return False
    earlier = current.is_dir() and new.yields_to(old)
    shelved = [read_attempt(folder) for folder in shelf.glob("*/")] if earlier else []
    if any((each.digest, each.stamp) == (new.digest, new.stamp) for each in shelved):
        return False

    staging = course.root / "attempts" / ".partial"
    shutil.rmtree(staging, ignore_errors=True)
    for name, content in files.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).write_bytes(content)
    _describe(staging, new)
    if earlier:
        _shelve(staging, shelf)
        return False
    if current.is_dir():
        _shelve(current, shelf)
    current.parent.mkdir(parents=True, exist_ok=True)
    staging.rename(current)
    return True


def _describe(folder: Path, attempt: Attempt) -> None:
    if attempt.utc:
        write_timestamp(folder, attempt.utc)
    write_file(folder / RECORD, json.dumps(asdict(attempt)))


def _shelve(folder: Path, shelf: Path) -> None:
    shelf.mkdir(parents=True, exist_ok=True)
    folder.rename(next(path for n in count(1) if not (path := shelf / str(n)).exists()))
