"""The files of one attempt, read within the limits and under names that are safe to create."""

import hashlib

from rnn_grader.collect.attempts import RECORD
from rnn_grader.course.filenames import safe_name
from rnn_grader.course.files import ARCHIVES, READ_ERRORS, TIMESTAMP
from rnn_grader.course.limits import MB, Limits
from rnn_grader.lms.upload import Unplaced, Upload

_DEEPEST = 5
_AGAIN = "Download it again, or unpack the download and collect the folder."
_RAISE = "Raise limits.{} in course.toml and collect again, or ask for a smaller hand-in."


def holds_notebook(upload: Upload) -> bool:
    """Say whether a file's name is that of a notebook, or of an archive that may hold one."""
    name = upload.name.lower()
    return ".ipynb" in name or name.endswith((".json", *ARCHIVES))


def read_files(
    student: str, uploads: list[Upload], limits: Limits
) -> tuple[dict[str, bytes], list[Unplaced]]:
    """Return the files by relative path, and those left out. Notebooks have first call on room."""
    files: dict[str, bytes] = {}
    left_out = []
    # A student's own timestamp.txt must not pass for the LMS's.
    taken = {TIMESTAMP, RECORD}
    room = limits.file_mb * MB
    for upload in sorted(uploads, key=lambda each: (not holds_notebook(each), each.member.size)):
        if upload.member.size > room:
            fault = f"It takes the attempt past {limits.file_mb:g} MB.", _RAISE.format("file_mb")
        elif len(files) >= limits.files - 1:
            fault = f"The attempt has over {limits.files} files.", _RAISE.format("files")
        else:
            try:
                content = upload.member.read()
            except READ_ERRORS:
                fault = "It is damaged, locked or oddly compressed.", _AGAIN
            else:
                files[_free_name(upload.name, taken)] = content
                room -= len(content)
                continue
        left_out.append(Unplaced(upload.member.path, upload.key, *fault, [student]))
    return files, left_out


def digest(files: dict[str, bytes]) -> str:
    """Return a fingerprint of the files' contents, whatever they are called."""
    each = sorted(hashlib.sha256(content).digest() for content in files.values())
    return hashlib.sha256(b"".join(each)).hexdigest()


def _free_name(name: str, taken: set[str]) -> str:
    """Return a path that clashes with no file or folder in `taken`, in any case, and add it."""
    *folders, file = [safe_name(part) for part in name.split("/")[-_DEEPEST:]]
    path = ""
    for folder in folders:
        while (path + folder).casefold() in taken:
            folder += "_"
        path += f"{folder}/"
        taken.add(path.casefold())
    free, copy = file, 1
    while {(path + free).casefold(), f"{path}{free}/".casefold()} & taken:
        copy += 1
        free = f"{copy}-{file}"
    taken.add((path + free).casefold())
    return path + free
