"""Dated copies of the gradebook, which alone holds what markers have entered."""

import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from rnn_grader.course.folder import Course, write_file

_NEWEST, _DAYS = 5, 5
"""The newest copies are kept, and so is the last of each of the latest days that have one."""
_ENTERED = """
SELECT id, manual_score, extra_credit FROM grade WHERE coalesce(manual_score, extra_credit) NOT NULL
UNION ALL SELECT id, manual_comment, NULL FROM comment WHERE manual_comment NOT NULL ORDER BY 1
"""


def copies(course: Course) -> list[Path]:
    """Return the course's copies of its gradebook, the newest last."""
    return sorted(course.root.glob("backups/gradebook-*.db"))


def back_up(course: Course, db: sqlite3.Connection) -> None:
    """Copy the gradebook if its marks are not those of the newest copy. A damaged one raises."""
    kept, entered = copies(course), db.execute(_ENTERED).fetchall()
    if not entered or (kept and _entered(kept[-1]) == entered):
        return
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))
    kept.append(course.root / "backups" / f"gradebook-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.db")
    write_file(kept[-1], db.serialize())
    by_day = {path.name[: len("gradebook-2026-10-05")]: path for path in kept}
    for path in set(kept[:-_NEWEST]) - set(list(by_day.values())[-_DAYS:]):
        path.unlink()


def restore(course: Course) -> Path | None:
    """Put the newest copy in the place of a missing gradebook, and return which that was."""
    if course.gradebook.exists() or not (kept := copies(course)):
        return None
    write_file(course.gradebook, kept[-1].read_bytes())
    return kept[-1]


def remedy(course: Course) -> str:
    """Return how to get a working gradebook back."""
    if kept := copies(course):
        return (
            f"To restore your marks, copy {kept[-1]} to gradebook.db, or move gradebook.db away "
            "and run `rnn-course init`. Then run `rnn-course grade`."
        )
    return (
        "The course has no copy with marks to restore. Move any gradebook.db away; "
        "`rnn-course init` then makes an empty one."
    )


def _entered(path: Path) -> list[object] | None:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as db:
        return db.execute(_ENTERED).fetchall()
    return None
