"""Text files as people save them."""

from pathlib import Path

import chardet

from rnn_grader.course.limits import MB
from rnn_kit._errors import UserError

_MAX_MB = 50
# A roster holds too few accented letters to tell the Latin code pages apart.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
]


def read_text(path: Path) -> tuple[str, str]:
    """Return a file's text, with its line ends as they are, and the encoding that it was in."""
    if path.stat().st_size > _MAX_MB * MB:
        raise UserError(f"{path} is over {_MAX_MB} MB, which no roster or settings file is.")
    data = path.read_bytes()
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise UserError(f"{path} is not a text file. From a spreadsheet, save it as CSV.")
    try:
        return data.decode(found["encoding"]), found["encoding"]
    except UnicodeDecodeError:
        raise UserError(f"{path} mixes encodings or is cut short. Save it as UTF-8.") from None


def decode(data: bytes) -> str:
    """Return the text of a file in any Unicode encoding, or in that of Western Windows."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS[:7])
    return data.decode(found["encoding"] or "utf-8", errors="replace").strip("\ufeff\0\x1a")
