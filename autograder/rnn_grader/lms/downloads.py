"""What the names in each LMS's bulk download say: whose file it is, and when it came."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from rnn_grader.course.people import Directory, Person
from rnn_grader.lms import blackboard, gradescope
from rnn_grader.lms.archive import Member
from rnn_grader.lms.times import parse_time
from rnn_grader.lms.upload import Upload

PLAIN = "plain"

_CANVAS = re.compile(
    r"(?:^|/)(?:(?P<name>[^/]*?)_)??(?P<late>(?:LATE|late)_)?(?P<user>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<serial>\d+)_(?P<file>.+)|(?P<page>text\.html|link\.html))$"
)
_MOODLE = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)_(?P<user>\d+)_assignsubmission_[a-z]+[_/]+(?P<file>.+)$"
)
_PART = r"(?:(?! - )[^/])"
_BRIGHTSPACE = re.compile(
    rf"(?:^|/)(?P<user>\d+)-\d+ ?- (?P<who>[^/]+?) ?- (?P<day>{_PART}*?\d{{4}}{_PART}*?),?\s+"
    r"(?P<hour>\d{1,2})(?:[:_.h]| h )?(?P<minute>\d\d)\s?(?P<half>[AaPp]\.?\s?[Mm]\.?)?"
    r"(?: \(\d+\))?(?: ?- |/)(?P<file>.+)$"
)
# Canvas's ways to tell apart two files of one name: a count, and after many, a UUID.
_CANVAS_COPY = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
# An id among other words is a whole word with some digits, or a long number: never the 1234 of
# ab1234, nor a user name that may be someone else's first name.
_ID_IN_NAME = re.compile(r"[^\W_]*(?:\d{4}|[^\W\d_]\d\d)[^\W_]*")
_LONG_NUMBER = re.compile(r"\d{6,}")
_CHAPTER = re.compile(r"ch\d\d")


def recognise(
    members: list[Member], chapter: str, directory: Directory
) -> tuple[str, list[Upload]]:
    """Return which LMS a download is from, and its files less the LMS's own.

    A file whose name does not fit that LMS is read as in a plain folder: the instructor may have
    added it.
    """
    readings = {
        "Moodle": [_moodle(*found, chapter) for found in _fitting(_MOODLE, members)],
        "Blackboard": blackboard.read(members, directory),
        "Brightspace": [
            _brightspace(*found, directory) for found in _fitting(_BRIGHTSPACE, members)
        ],
        "Gradescope": gradescope.read(members, chapter),
    }
    lms = max(readings, key=lambda name: len(readings[name]))
    uploads = readings[lms]
    plain = [_plain(each, chapter, directory) for each in members if _is_work(each, chapter)]
    # Canvas's form comes last, as it is loose enough to fit 0012345/hw_5_2_final.ipynb.
    canvas = [_canvas(*found) for found in _fitting(_CANVAS, members)]
    if len(canvas) > 2 * len(uploads) and _is_canvas(canvas, plain, directory):
        lms, uploads = "Canvas", _canvas_attempts(canvas)
    read = {upload.member.path for upload in uploads}
    return lms if uploads else PLAIN, uploads + [u for u in plain if u.member.path not in read]


def _fitting(pattern: re.Pattern[str], members: list[Member]) -> list[tuple[Member, re.Match[str]]]:
    return [(member, match) for member in members if (match := pattern.search(member.path))]


def _is_work(member: Member, chapter: str) -> bool:
    """An LMS's own index is not, nor is another chapter in a folder laid out like submitted/."""
    *folders, name = member.path.split("/")
    elsewhere = bool(folders) and _CHAPTER.fullmatch(folders[-1]) and folders[-1] != chapter
    other_work = (
        elsewhere and len(folders) > 1 and name in (f"{folders[-1]}.ipynb", "timestamp.txt")
    )
    return not (other_work or name == "index.html" or gradescope.is_metadata(member))


def _is_canvas(canvas: list[Upload], plain: list[Upload], directory: Directory) -> bool:
    by_id = {each.member.path for each in plain if directory.matching(each.who)}
    return all(directory.matching(each.who) for each in canvas) or not any(
        each.member.path in by_id for each in canvas
    )


def _canvas(member: Member, match: re.Match[str]) -> Upload:
    return Upload(
        member,
        match["file"] or match["page"],
        match["user"],
        Person({"canvas": match["user"]}, match["name"] or ""),
        serial=int(match["serial"] or 0),
        late=bool(match["late"]),
    )


def _canvas_attempts(uploads: list[Upload]) -> list[Upload]:
    """Canvas calls a second x.ipynb x-1.ipynb: set the earlier apart, as an attempt of its own."""

    def original(upload: Upload) -> tuple[str, str]:
        return upload.key, _CANVAS_COPY.sub("", upload.name)

    newest = {original(each): each.serial for each in sorted(uploads, key=lambda u: u.serial)}
    return [
        each if each.serial == newest[original(each)] else replace(each, stamp=str(each.serial))
        for each in uploads
    ]


def _moodle(member: Member, match: re.Match[str], chapter: str) -> Upload:
    who = Person({f"moodle {chapter}": match["user"]}, match["name"])
    return Upload(member, match["file"], match["user"], who)


def _brightspace(member: Member, match: re.Match[str], directory: Directory) -> Upload:
    half = re.sub(r"[.\s]", "", match["half"] or "").upper()
    stamp = f"{match['day']} {match['hour']}:{match['minute']} {half}".strip()
    # Some institutions put the student's number or user name beside the name.
    parts = match["who"].split(" - ")
    ids = [part for part in parts if len(parts) > 1 and directory.called(part)]
    name = " ".join(part for part in parts if part not in ids)
    who = Person.called_any(ids, name)
    return Upload(member, match["file"], match["user"], who, stamp, parse_time(stamp))


def _plain(member: Member, chapter: str, directory: Directory) -> Upload:
    """A folder, or else the file, is named by an id or a name, with or without the chapter's."""
    *folders, file = member.path.split("/")
    labels = [
        re.sub(rf"(?i)^{chapter}[ _-]+|([ _-]+{chapter})?( ?\(\d+\))?$", "", label)
        for label in [*folders, PurePosixPath(file).stem]
    ]
    ids = [(at, key) for at, label in enumerate(labels) for key in _ids_in(label, directory)]
    # Next week, another student may hand in a "final.ipynb": an alias holds for one chapter.
    key = f"{chapter}/{member.path}"
    if not ids:
        return Upload(member, file, key, Person({}, next(filter(directory.named, labels), "")))
    # A file that is named by an id was not misnamed, and needs no note of a repair.
    inside = [part for part in [*folders, file][ids[0][0] + 1 :] if part != chapter]
    name = "/".join(inside) or chapter + PurePosixPath(file).suffix
    return Upload(member, name, key, Person.called_any([each for _, each in ids]))


def _ids_in(label: str, directory: Directory) -> list[str]:
    for keys in ([label], _ID_IN_NAME.findall(label), _LONG_NUMBER.findall(label)):
        if known := [key for key in keys if directory.called(key)]:
            return known
    return []
