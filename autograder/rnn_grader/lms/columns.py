"""The columns of an LMS's grade file that can take an assignment's grades."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rnn_grader.course.people import squash
from rnn_grader.lms.roster import Roster
from rnn_grader.lms.table import number
from rnn_grader.wording import some
from rnn_kit._errors import UserError

_NUMBER = r"(?P<most>\d(?:[\d.,]*\d)?)"
_TITLES = {
    "Canvas": r"(?P<name>.+) \(\d+\)",
    # Calculated columns, such as the totals, are out of "up to" some number.
    "Blackboard": rf"(?P<name>.+?)\s*(?:\[[^\[:]*:\s*{_NUMBER}[^\[]*\])?\s*\|\s*\d+",
    "Brightspace": rf"(?P<name>.+) Points Grade(?: <(?:.*?Max ?Points:\s*{_NUMBER})?.*>)?",
    # Moodle's gradebook export, as in "Assignment: Chapter 5 (Real)".
    "": r"[^:]+: (?P<name>.+) \((?!Percentage|Letter|Feedback)[^()]+\)",
}
_TOTALS = re.compile(r"\[[^\[:]*:\s*[^\d\s]|^(Weighted Total|Total|Overall Grade)\s*[\[|]")


@dataclass(frozen=True)
class Column:
    """A column's place, its title, the assignment's name in that, and its maximum as written."""

    index: int
    title: str
    name: str
    maximum: str = ""


def find_column(roster: Roster, wanted: str | None) -> Column:
    """Return the column called `wanted`, or else the only one that takes grades."""
    path, columns = roster.table.path, _grade_columns(roster)
    choices = some([f'"{each.title}"' for each in columns])
    if wanted is None:
        if len(columns) == 1:
            return columns[0]
        if not columns:
            raise UserError(
                f"{path} has no assignment's column. Make the assignment in the LMS and export "
                "again,\nor name a column of the file with --column."
            )
        raise UserError(f"{path} has several assignments: {choices}.\nChoose one with --column.")
    used = {*roster.columns.values(), *(each.index for each in columns)}
    titles = enumerate(map(str.strip, roster.header.cells))
    others = [Column(n, title, title) for n, title in titles if title and n not in used]
    for found in (
        [each for each in columns + others if each.title == wanted.strip()],
        [each for each in columns if each.name == wanted.strip()],
        [each for each in columns if squash(wanted) in (squash(each.name), squash(each.title))],
        [each for each in others if squash(wanted) == squash(each.title)],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            same = some([f'"{each.title}"' for each in found])
            raise UserError(f'{path} has several columns "{wanted}": {same}.\nGive a whole title.')
    known = f" Its assignments: {choices}." if columns else ""
    raise UserError(f'{path} has no column "{wanted}" that can take grades.{known}')


def _grade_columns(roster: Roster) -> list[Column]:
    header, (first, _) = roster.header, roster.people[0]
    if roster.lms == "Moodle":
        if "maximum" not in roster.columns:
            return []
        index = roster.columns["grade"]
        maximum = _first_number(row.get(roster.columns["maximum"]) for row, _ in roster.people)
        return [Column(index, header.get(index), header.get(index), maximum)]
    # Canvas gives the maxima in a row of their own, above the students.
    above = [row for row in roster.table.rows if header.line < row.line < first.line]
    columns = []
    for index in range(len(header.cells)):
        title = header.get(index)
        if (match := re.fullmatch(_TITLES[roster.lms], title, re.I)) and not _TOTALS.search(title):
            stated = [match.groupdict().get("most") or "", *(row.get(index) for row in above)]
            columns.append(Column(index, title, match["name"], _first_number(stated)))
    return columns


def _first_number(cells: Iterable[str]) -> str:
    return next((text for text in cells if number(text) is not None), "")
