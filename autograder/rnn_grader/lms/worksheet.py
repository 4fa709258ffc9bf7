"""Moodle's grading worksheet, known by its English titles, or by its shape in another language."""

import re

from rnn_grader.course.people import squash
from rnn_grader.lms.table import Row, number
from rnn_grader.lms.times import parse_time

_PARTICIPANT = re.compile(r"([^\W\d][^\d]*)(\d+)")
_GRADES = (("grade", "grade"), ("maximum", "maximumgrade"))


def participant(identifier: str) -> str:
    """Return the number in "Participant 880011", in any language; nothing if there is none."""
    found = _PARTICIPANT.fullmatch(identifier)
    return found[2] if found else ""


def layout(header: Row, below: list[Row]) -> dict[str, int]:
    """Return the columns of a worksheet with this header, by role; nothing if it is none."""
    titles = [squash(cell) for cell in header.cells]
    if "identifier" in titles:
        at = titles.index("identifier")
        if any(participant(row.get(at)) and " " in row.get(at) for row in below):
            grades = {role: titles.index(title) for role, title in _GRADES if title in titles}
            return {"moodle": at} | (grades if len(grades) == len(_GRADES) else {})
    return _translated(header, below)


def _translated(header: Row, below: list[Row]) -> dict[str, int]:
    """A worksheet starts with the identifier and the name. The grade comes just before the
    maximum, which is the same in every row, and the time of submission is the first after it.
    """
    first = next((n for n in range(len(header.cells)) if header.get(n)), 0)
    rows = [row for row in below if participant(row.get(first))]
    if participant(header.get(first)) or not rows or rows[0] is not below[0]:
        return {}
    # After the maximum come "Grade can be changed" and at least one time.
    constant = [
        n
        for n in range(first + 2, len(header.cells) - 2)
        if number(rows[0].get(n)) and len({number(row.get(n)) for row in rows}) == 1
    ]
    if not constant:
        return {}
    columns = {"moodle": first, "name": first + 1}
    columns |= {"grade": constant[-1] - 1, "maximum": constant[-1]}
    for n in range(constant[-1] + 1, len(header.cells)):
        if parse_time(next((row.get(n) for row in rows if re.search(r"\d", row.get(n))), "")):
            return columns | {"time": n}
    # Without the word and a space, as in "s1234", only the times tell it from a simple list.
    return columns if " " in rows[0].get(first) else {}
