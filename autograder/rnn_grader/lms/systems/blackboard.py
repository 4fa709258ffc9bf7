"""Blackboard. Its download has `<assignment>_<user name>_attempt_<time>_<file>`, and receipts.

The assignment's title and the user name may both hold underscores, so the cut between them is
found from the whole download: it is the one after which the roster knows the most user names.
Group work has the group's name in place of a user's.
"""

import re
from collections import Counter

from rnn_grader.course.people import Person
from rnn_grader.lms.system import Column, Columns, Download, Lms, Roster
from rnn_grader.lms.table import NUMBER, Row
from rnn_grader.lms.times import read_clock
from rnn_grader.lms.upload import Entry, Upload

# "attempt" is translated.
_NAME = re.compile(
    r"(?:^|/)(?P<who>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:\.txt|[_/](?P<file>.+))$"
)
_COLUMN_ID = re.compile(r"\|\s*\d+\s*$")
# Calculated columns, such as the totals, are out of "up to" some number.
_TOTALS = re.compile(r"\[[^\[:]*:\s*[^\d\s]|^(Weighted Total|Total|Overall Grade)\s*[\[|]")


class Blackboard(Lms):
    name = "Blackboard"
    column_title = rf"(?P<name>.+?)\s*(?:\[[^\[:]*:\s*(?P<most>{NUMBER})[^\[]*\])?\s*\|\s*\d+"

    def uploads(self, download: Download) -> list[Upload]:
        files, called = list(download.fitting(_NAME)), download.directory.called
        cuts = {found["who"]: _cuts(found["who"]) for _, found in files}
        known = Counter(title for pairs in cuts.values() for title, login in pairs if called(login))
        uploads = []
        for member, found in files:
            best = max(known[title] for title, _ in cuts[found["who"]])
            logins = [login for title, login in cuts[found["who"]] if known[title] == best]
            group = [] if any(map(called, logins)) else download.members_of(logins)
            name = found["file"] or "receipt.log"
            clock = read_clock("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
            uploads += [
                Upload(member.path, name, logins[0], who, found["time"], clock)
                for who in group or [Person.called_any(logins)]
            ]
        return uploads

    def layout(self, header: Row, below: list[Row], titled: Columns) -> Columns | None:
        if not any(map(_COLUMN_ID.search, header.cells)):
            return None
        # Its titles are translated, and its first columns are always these.
        translated = "login" not in titled and len(header.cells) > 3
        return titled | {"last": 0, "first": 1, "login": 2} if translated else titled

    def complete(self, entry: Entry, row: Row, columns: Columns, chapter: str) -> Entry | None:
        return None if entry.person.keys.get("login", "").endswith("_previewuser") else entry

    def grade_columns(self, roster: Roster) -> list[Column]:
        return [each for each in super().grade_columns(roster) if not _TOTALS.search(each.title)]

    def returned_columns(self, roster: Roster) -> set[int]:
        return {n for n, title in enumerate(roster.header.cells) if not _COLUMN_ID.search(title)}


def _cuts(text: str) -> list[tuple[str, str]]:
    return [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == "_"]
