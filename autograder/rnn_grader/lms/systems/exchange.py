"""nbgrader's exchange. Its `inbound/` has a folder for each attempt: `<id>+<assignment>+<time>`."""

import re

from rnn_grader.course.files import TIMESTAMP
from rnn_grader.course.people import Person
from rnn_grader.lms.archive import Member
from rnn_grader.lms.system import Download, Lms
from rnn_grader.lms.times import read_clock
from rnn_grader.lms.upload import Upload

# A copy made on Windows has something else for the colons. A random part may follow the zone.
_NAME = re.compile(
    r"(?:^|/)(?P<user>[^/]+?)\+(?P<assignment>[^/+]+)\+(?P<day>\d{4}-\d\d-\d\d)[ T_]"
    r"(?P<hour>\d\d).(?P<minute>\d\d).(?P<second>\d\d(?:\.\d+)?) ?"
    r"(?P<zone>[A-Z]+|[+-]\d\d(?:\d\d)?\b)?"
    r"[^/]*/(?P<file>.+)$"
)


class Exchange(Lms):
    name = "JupyterHub exchange"

    def uploads(self, download: Download) -> list[Upload]:
        uploads = []
        for member, found in download.fitting(_NAME):
            if not self.is_own_file(member, download):
                stamp = "{day} {hour}:{minute}:{second}".format_map(found.groupdict())
                zone = found["zone"] or "UTC"
                # Another name, such as IST, may be any of several zones: it is the course's own.
                offset = "Z" if zone in ("UTC", "GMT", "Z") else "" if zone.isalpha() else zone
                user, clock = found["user"], read_clock(stamp + offset)
                who = Person.called_any([user])
                uploads.append(Upload(member.path, found["file"], user, who, stamp, clock))
        return uploads

    def is_own_file(self, member: Member, download: Download) -> bool:
        found = _NAME.search(member.path)
        return bool(
            found and (found["assignment"] != download.chapter or found["file"] == TIMESTAMP)
        )
