"""nbgrader's `timestamp.txt`, which says when a submission was handed in."""

from datetime import UTC, datetime, tzinfo
from pathlib import Path

from dateutil import parser, tz

from rnn_grader.course.files import TIMESTAMP
from rnn_grader.course.folder import write_file
from rnn_grader.course.text import decode


def read_timestamp(data: bytes) -> str | None:
    """Return the time in ISO 8601 and UTC; None if it cannot be read in just one way."""
    text = decode(data[:200])[0].strip()
    try:
        datetime.fromisoformat(text[:10])  # 01/02/2026 could be either of two days.
        return parser.parse(text, tzinfos=_zone).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        return None


def write_timestamp(folder: Path, utc: str) -> None:
    """Record in a submission's folder a time that is in ISO 8601 and UTC."""
    write_file(folder / TIMESTAMP, f"{datetime.fromisoformat(utc).replace(tzinfo=None)} UTC")


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if name and offset is None:
        raise ValueError(f"{name} could be any of several zones")
    return tz.tzoffset(None, offset or 0)
