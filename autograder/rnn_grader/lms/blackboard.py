"""Blackboard's download: `<assignment>_<user name>_attempt_<time>_<file>`, and a receipt for each.

The assignment's title and the user name may both hold underscores, so the cut between them is
found from the whole download: it is the one after which the roster knows the most user names.
"""

import re
from collections import Counter

from rnn_grader.course.people import Directory, Person
from rnn_grader.lms.archive import Member
from rnn_grader.lms.times import parse_time
from rnn_grader.lms.upload import Upload

# "attempt" is translated.
_NAME = re.compile(
    r"(?:^|/)(?P<who>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:\.txt|[_/](?P<file>.+))$"
)


def read(members: list[Member], directory: Directory) -> list[Upload]:
    """Return the files whose names have Blackboard's form."""
    matches = [(member, match) for member in members if (match := _NAME.search(member.path))]
    cuts = {match["who"]: _cuts(match["who"]) for _, match in matches}
    known = Counter(
        title for pairs in cuts.values() for title, login in pairs if directory.called(login)
    )
    uploads = []
    for member, match in matches:
        best = max(known[title] for title, _ in cuts[match["who"]])
        logins = [login for title, login in cuts[match["who"]] if known[title] == best]
        who = Person.called_any(logins)
        time = parse_time("{}-{}-{} {}:{}:{}".format(*match["time"].split("-")))
        name = match["file"] or "receipt.log"
        uploads.append(Upload(member, name, logins[0], who, match["time"], time))
    return uploads


def _cuts(text: str) -> list[tuple[str, str]]:
    return [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == "_"]
