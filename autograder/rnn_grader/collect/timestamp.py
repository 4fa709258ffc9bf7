"""When a submission was handed in, from nbgrader's `timestamp.txt`."""

from datetime import UTC, datetime, tzinfo
from pathlib import Path

from dateutil import parser, tz

from rnn_grader.course.files import TIMESTAMP, Files
from rnn_grader.course.folder import write_file
from rnn_grader.course.text import decode


def read_timestamp(files: Files) -> tuple[str | None, list[str]]:
    """Return the time in ISO 8601 and UTC, if there is one, and a note if it cannot be read."""
    if TIMESTAMP not in files:
        return None, []
    text = decode(files[TIMESTAMP][:200]).strip()
    try:
        datetime.fromisoformat(text[:10])  # 01/02/2026 could be either of two days.
        moment = parser.parse(text, tzinfos=_zone)
        return moment.astimezone(UTC).isoformat(), []
    except (ValueError, OverflowError):
        return None, [f"{TIMESTAMP} was ignored: write the time like 2026-10-05 23:59:00 UTC."]


def write_timestamp(folder: Path, utc: str) -> None:
    """Record in a submission's folder a time that is in ISO 8601 and UTC."""
    write_file(folder / TIMESTAMP, f"{datetime.fromisoformat(utc).replace(tzinfo=None)} UTC")


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if name and offset is None:
        raise ValueError(f"{name} could be any of several zones")
    return tz.tzoffset(None, offset or 0)
