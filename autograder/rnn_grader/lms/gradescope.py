"""Gradescope's export: a folder for each submission, and one YAML file that says whose it is."""

import re
from typing import Any

import yaml

from rnn_grader.course.files import READ_ERRORS
from rnn_grader.course.limits import MB
from rnn_grader.course.people import Person
from rnn_grader.lms.archive import Member
from rnn_grader.lms.times import parse_time
from rnn_grader.lms.upload import Upload
from rnn_kit._errors import UserError

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"(?:^|/)(?P<folder>submission_(?P<number>\d+))/(?P<file>.+)$")
_MAX_MB = 100
# The base loader builds no objects, and keeps 0012345 as text, which YAML would read as octal.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_Submission = tuple[list[Person], str]
"""Who handed it in, and when."""


def is_metadata(member: Member) -> bool:
    """Say whether this is Gradescope's own file, and not a student's of the same name."""
    return member.path.rpartition("/")[2] == _METADATA and not _FOLDER.search(member.path)


def read(members: list[Member], chapter: str) -> list[Upload]:
    """Return the files of each submission, once for each member of a group."""
    entries: dict[str, _Submission] = {}
    for member in filter(is_metadata, members):
        entries |= _entries(member)
    uploads = []
    for member in members:
        if match := _FOLDER.search(member.path):
            # Without the metadata, the Submission ID in scores.csv still tells whose it is.
            alone = [Person({f"gradescope {chapter}": match["number"]})]
            people, stamp = entries.get(match["folder"], ([], ""))
            for n, who in enumerate(people or alone):
                key = match["folder"] + (f"-{n + 1}" if n else "")
                uploads.append(Upload(member, match["file"], key, who, stamp, parse_time(stamp)))
    return uploads


def _entries(member: Member) -> dict[str, _Submission]:
    if member.size > _MAX_MB * MB:
        raise UserError(f"{member.path} is not read: it is over {_MAX_MB} MB.")
    try:
        entries = {}
        for folder, entry in yaml.load(member.read(), _LOADER).items():
            fields = _fields(entry)
            people = [_person(_fields(each)) for each in fields.get("submitters") or []]
            time = fields.get("created_at", "")
            # Rails may write a time as an object, with its zone.
            entries[folder] = people, (time["utc"] if isinstance(time, dict) else time).strip()
        return entries
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, *READ_ERRORS):
        raise UserError(f"{member.path} is damaged. Export the submissions again.") from None


def _fields(entry: Any) -> dict[str, Any]:
    """Ruby writes a colon before each key, and may write a missing value as a word."""
    return {key.lstrip(":"): value for key, value in entry.items() if value not in ("~", "null")}


def _person(fields: dict[str, Any]) -> Person:
    keys = {"number": fields.get("sid", "").strip(), "email": fields.get("email", "").strip()}
    return Person({kind: key for kind, key in keys.items() if key}, fields.get("name", "").strip())
