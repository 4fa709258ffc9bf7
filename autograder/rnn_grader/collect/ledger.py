"""What collecting a chapter has left to remember: who was expected, and what was not placed."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rnn_grader.course.folder import Course, write_file
from rnn_grader.lms.upload import Unplaced
from rnn_kit._errors import UserError


@dataclass
class Ledger:
    """The ids on the rosters that were given for a chapter, and the files left out, by download."""

    expected: list[str] = field(default_factory=list)
    unplaced: dict[str, list[Unplaced]] = field(default_factory=dict)

    def update(
        self, download: str, seen: set[str], unplaced: list[Unplaced], roster: Iterable[str]
    ) -> None:
        """Add a collect. It has the last word on its download, and on the paths and keys `seen`."""
        self.expected = sorted({*self.expected, *roster})
        self.unplaced = {
            earlier: [each for each in files if seen.isdisjoint((each.path, each.key))]
            for earlier, files in self.unplaced.items()
        } | {download: unplaced}


def load_ledger(course: Course, chapter: str) -> Ledger:
    """Return a chapter's ledger, which is empty if the chapter was never collected."""
    path = _path(course, chapter)
    if not path.exists():
        return Ledger()
    try:
        record = json.loads(path.read_bytes())
        left = {name: [Unplaced(**u) for u in files] for name, files in record["unplaced"].items()}
        return Ledger(record["expected"], left)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged. Delete it, and collect {chapter} again.") from None


def save_ledger(course: Course, chapter: str, ledger: Ledger) -> None:
    """Store a chapter's ledger."""
    write_file(_path(course, chapter), json.dumps(asdict(ledger), indent=1, ensure_ascii=False))


def _path(course: Course, chapter: str) -> Path:
    return course.root / "collected" / f"{chapter}.json"
