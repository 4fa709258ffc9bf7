"""A folder that no LMS made: each file, or a folder above it, is named by an id or a name."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from rnn_grader.course.files import READ_ERRORS, TIMESTAMP
from rnn_grader.course.people import Directory, Person
from rnn_grader.course.timestamp import read_timestamp
from rnn_grader.lms.archive import Member
from rnn_grader.lms.system import Download
from rnn_grader.lms.upload import Upload

# An id among other words is a whole word with some digits, or a long number: never the 1234 of
# ab1234, nor a user name that may be someone else's first name.
_ID_IN_NAME = re.compile(r"[^\W_]*(?:\d{4}|[^\W\d_]\d\d)[^\W_]*")
_LONG_NUMBER = re.compile(r"\d{6,}")
_CHAPTER = re.compile(r"ch\d\d")
_LONGEST_TIME = 99


def uploads(download: Download) -> list[Upload]:
    """Return the files. Those under a `timestamp.txt`, as nbgrader writes it, have its time."""
    members = [each for each in download.members if not _is_elsewhere(each, download.chapter)]
    stamps = {PurePosixPath(m.path).parent: m for m in members if m.path.endswith(f"/{TIMESTAMP}")}
    times = {folder: time for folder, member in stamps.items() if (time := _time(member))}
    found = []
    for member in members:
        path = PurePosixPath(member.path)
        if path.name != TIMESTAMP or path.parent not in times:
            time = next((times[folder] for folder in path.parents if folder in times), "")
            upload = _upload(member.path, download.chapter, download.directory)
            found.append(replace(upload, stamp=time, clock=time))
    return found


def _time(member: Member) -> str | None:
    try:
        return read_timestamp(member.read()) if member.size < _LONGEST_TIME else None
    except READ_ERRORS:
        return None


def _is_elsewhere(member: Member, chapter: str) -> bool:
    """Say whether this is another chapter's, in a folder laid out like submitted/."""
    *folders, name = member.path.split("/")
    other = len(folders) > 1 and _CHAPTER.fullmatch(folders[-1]) and folders[-1] != chapter
    return bool(other) and name in (f"{folders[-1]}.ipynb", TIMESTAMP)


def _upload(path: str, chapter: str, directory: Directory) -> Upload:
    *folders, file = path.split("/")
    stem, suffix = PurePosixPath(file).stem, PurePosixPath(file).suffix
    labels = [
        re.sub(rf"(?i)^{chapter}[ _-]+|([ _-]+{chapter})?( ?\(\d+\))?$", "", label)
        for label in [*folders, stem]
    ]
    ids = [(at, key) for at, label in enumerate(labels) for key in _ids_in(label, directory)]
    # Next week, another student may hand in a "final.ipynb": an alias holds for one chapter.
    key = f"{chapter}/{path}"
    if not ids:
        return Upload(path, file, key, Person({}, next(filter(directory.named, labels), "")))
    at, own = ids[0]
    name = "/".join(part for part in [*folders, file][at + 1 :] if part != chapter) or file
    if at == len(folders):
        rest = stem.replace(own, "").strip(" _-")
        # A notebook that is named by an id was not misnamed, and a module is imported without it.
        if rest.lower() in ("", chapter):
            name = chapter + suffix
        elif suffix == ".py":
            name = rest + suffix
    return Upload(path, name, key, Person.called_any([each for _, each in ids]))


def _ids_in(label: str, directory: Directory) -> list[str]:
    for keys in ([label], _ID_IN_NAME.findall(label), _LONG_NUMBER.findall(label)):
        if known := [key for key in keys if directory.called(key)]:
            return known
    return []
