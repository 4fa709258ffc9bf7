"""Brightspace. Its download has `<number>-<number> - <name> - <time>`, as a folder or a prefix.

Neither number is in the grades' export, so only the name joins the two.
"""

import re

from rnn_grader.course.people import Person, squash
from rnn_grader.lms.archive import Member
from rnn_grader.lms.system import Columns, Download, Lms, Roster
from rnn_grader.lms.table import NUMBER, Row
from rnn_grader.lms.times import read_clock
from rnn_grader.lms.upload import Upload

_PART = r"(?:(?! - )[^/])"
_NAME = re.compile(
    rf"(?:^|/)(?P<user>\d+)-\d+ ?- (?P<who>[^/]+?) ?- (?P<day>{_PART}*?\d{{4}}{_PART}*?),?\s+"
    r"(?P<hour>\d{1,2})(?:[:_.h]| h )?(?P<minute>\d\d)\s?(?P<half>[AaPp]\.?\s?[Mm]\.?)?"
    r"(?: \(\d+\))?(?: ?- |/)(?P<file>.+)$"
)
_LAST_COLUMN = "endoflineindicator"


class Brightspace(Lms):
    name = "Brightspace"
    column_title = rf"(?P<name>.+) Points Grade(?: <(?:.*?Max ?Points:\s*(?P<most>{NUMBER}))?.*>)?"

    def uploads(self, download: Download) -> list[Upload]:
        uploads = []
        for member, found in download.fitting(_NAME):
            half = re.sub(r"[.\s]", "", found["half"] or "").upper()
            stamp = f"{found['day']} {found['hour']}:{found['minute']} {half}".strip()
            # Some institutions put the student's number or user name beside the name.
            parts = found["who"].split(" - ")
            ids = [part for part in parts if len(parts) > 1 and download.directory.called(part)]
            # Group work has the group's name, and then perhaps that of whoever handed it in.
            names = [part for part in parts if part not in ids]
            uploads += [
                Upload(member.path, found["file"], found["user"], who, stamp, read_clock(stamp))
                for who in download.members_of(names) or [Person.called_any(ids, " ".join(names))]
            ]
        return uploads

    def is_own_file(self, member: Member, download: Download) -> bool:
        return member.path.rpartition("/")[2] == "index.html"

    def layout(self, header: Row, below: list[Row], titled: Columns) -> Columns | None:
        return titled if {"orgdefinedid", _LAST_COLUMN} & set(map(squash, header.cells)) else None

    def returned_columns(self, roster: Roster) -> set[int]:
        last = (n for n, title in enumerate(roster.header.cells) if squash(title) == _LAST_COLUMN)
        return {*roster.columns.values(), *last}
