"""A roster: the grade export of an LMS, or any table with a column of student ids."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from rnn_grader.course.people import Person, squash
from rnn_grader.lms import worksheet
from rnn_grader.lms.table import Row, Table, read_table
from rnn_kit._errors import UserError

# Column titles, squashed; the earlier of two in one file wins.
_TITLES = {
    "number": "sisuserid orgdefinedid studentid idnumber sid studentnumber studentno "
    "matriculationnumber matrikelnummer matrikelnr idnummer numérodidentification númerodeid "
    "númerodeidentificação codiceidentificativo 学号 学籍番号 학번 id userid number",
    "login": "sisloginid username login loginid netid user anmeldename benutzername "
    "nomdutilisateur nombredeusuario gebruikersnaam",
    "email": "email emailaddress mail",
    "first": "firstname givenname forename first vorname prénom nombre nome voornaam имя",
    "last": "lastname surname familyname last nachname nom nomdefamille apellidos sobrenome "
    "cognome achternaam фамилия",
    "name": "fullname name studentname student фио 姓名 氏名 이름",
    "time": "lastmodifiedsubmission submissiontime submittedat submitted timestamp",
    "gradescope": "submissionid",
}
_IDS = ("number", "login", "email", "canvas", "moodle", "gradescope")
_NOTHING = {"", "-", "n/a", "na", "none", "null", "nan"}
_STUDENT_NUMBER = re.compile(r"[#']?[A-Za-z]{0,4}\d{4,}[A-Za-z]?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


@dataclass
class Roster:
    """A table, which LMS it is from ("" if none), which column says what, and its people."""

    table: Table
    lms: str
    header: Row
    columns: dict[str, int]
    people: list[tuple[Row, Person]]


def read_roster(path: Path, chapter: str) -> Roster:
    """Read a roster. Moodle's and Gradescope's numbers hold for one assignment, `chapter`."""
    table = read_table(path)
    rows = [row for row in table.rows if any(map(str.strip, row.cells))]
    lms, at, columns = _find_header(path, rows)
    header = rows[at]
    body = [row for row in rows[at + 1 :] if row.cells != header.cells]
    people = []
    for row in body:
        person = _person(path, row, columns, chapter)
        if person.keys and not _is_stand_in(lms, person) and not _is_footer(row, body):
            people.append((row, person))
    if not people:
        raise UserError(f"{path} lists no student with an id under its header, line {header.line}.")
    _drop_shared_keys(path, people)
    return Roster(table, lms, header, columns, people)


def _find_header(path: Path, rows: list[Row]) -> tuple[str, int, dict[str, int]]:
    best: tuple[str, int, dict[str, int]] | None = None
    for at, row in enumerate(rows[:30]):
        below = rows[at + 1 :]
        titles = [squash(cell) for cell in row.cells]
        columns = _titled(titles)
        if not any("@" in cell for cell in row.cells):
            columns = _emails(below) | columns if sum(map(bool, titles)) > 1 else columns
        lms = _lms(row, titles)
        if lms == "Canvas":
            if columns.get("number") == titles.index("id"):
                del columns["number"]
            columns["canvas"] = titles.index("id")
            columns.setdefault("name", 0)
        elif lms == "Blackboard" and "login" not in columns and len(titles) > 3:
            # Its titles are translated, and its first columns are always these.
            columns |= {"last": 0, "first": 1, "login": 2}
        elif not lms and (layout := worksheet.layout(row, below)):
            lms = "Moodle"
            columns = layout | {role: n for role, n in columns.items() if n != layout["moodle"]}
        elif not lms and "number" not in columns and (first := _numbered(row, below)) is not None:
            if columns.get("name") == first:
                del columns["name"]
            if first not in columns.values():
                columns["number"] = first
        # A title above the header may hold one such word by chance; the header holds more.
        if columns.keys() & _IDS and (best is None or len(columns) > len(best[2])):
            best = lms, at, columns
    if best is None:
        raise UserError(
            f"{path} has no column of student ids. Give the LMS's grade export, or a CSV\n"
            "whose header has student_id, username or email."
        )
    return best


def _titled(titles: list[str]) -> dict[str, int]:
    columns = {}
    for role, known in _TITLES.items():
        if title := next((title for title in known.split() if title in titles), None):
            columns[role] = titles.index(title)
    return columns


def _emails(rows: list[Row]) -> dict[str, int]:
    """Find the column of emails by its content, whatever language its title is in."""
    cells = rows[0].cells if rows else []
    return next(
        ({"email": n} for n, cell in enumerate(cells) if _EMAIL.fullmatch(cell.strip())), {}
    )


def _numbered(header: Row, below: list[Row]) -> int | None:
    """Return the first column if it holds student numbers, whatever its title is."""
    first = next(n for n, cell in enumerate(header.cells) if cell.strip())
    cells = [row.get(first) for row in below[:3]]
    numbers = cells and all(map(_STUDENT_NUMBER.fullmatch, cells)) and len(set(cells)) == len(cells)
    return first if numbers and not re.search(r"\d", header.get(first)) else None


def _lms(header: Row, titles: list[str]) -> str:
    if "id" in titles and ("sisloginid" in titles or {"student", "section"} <= set(titles)):
        return "Canvas"
    if {"orgdefinedid", "endoflineindicator"} & set(titles):
        return "Brightspace"
    if any(re.search(r"\|\s*\d+\s*$", cell) for cell in header.cells):
        return "Blackboard"
    if {"submissionid", "maxpoints"} <= set(titles):
        return "Gradescope"
    return ""


def _person(path: Path, row: Row, columns: dict[str, int], chapter: str) -> Person:
    keys = {}
    for kind in _IDS:
        # Brightspace's #, and the ways to make a spreadsheet keep leading zeros or lose them.
        key = re.sub(r"""^[#']|^="(.*)"$|^(\d+)[.,]0+$""", r"\1\2", row.get(columns.get(kind)))
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", key, re.IGNORECASE):
            raise UserError(
                f"{path}, line {row.line}: a spreadsheet has rounded an id to {key}.\n"
                "Use the file as the LMS gave it, or keep that column as text."
            )
        if key.casefold() in _NOTHING:
            continue
        if kind == "moodle":
            key = worksheet.participant(key)
        if key:
            keys[f"{kind} {chapter}" if kind in ("moodle", "gradescope") else kind] = key
    first, last, name = (_one_line(row.get(columns.get(r))) for r in ("first", "last", "name"))
    if first or last:
        # "Name" beside only one of the two is the other.
        first, last = first or name, last or name
    elif "canvas" in columns:
        last, _, first = name.rpartition(", ")
    return Person(keys, f"{first} {last}".strip() or name, first, last)


def _one_line(name: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", name).strip()


def _is_stand_in(lms: str, person: Person) -> bool:
    """Canvas's Test Student and Blackboard's preview user are the instructor."""
    login = person.keys.get("login", "")
    if lms == "Canvas" and "number" not in person.keys:
        return squash(person.name) == "teststudent" or bool(re.fullmatch("[0-9a-f]{40}", login))
    return login.endswith("_previewuser")


def _is_footer(row: Row, body: list[Row]) -> bool:
    """A line of totals, or a remark, under the table."""
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    no_id = " " in filled[0] or not squash(filled[0])
    remark = len(filled) == 1 and no_id and len(body[0].cells) > 1
    return remark or squash(filled[0]) in ("total", "totals", "average", "pointspossible")


def _drop_shared_keys(path: Path, people: list[tuple[Row, Person]]) -> None:
    """An id that two people share names neither. One person listed twice stays one person."""
    distinct = {(squash(each.name), tuple(each.keys.items())) for _, each in people}
    uses = Counter((kind, key.casefold()) for _, keys in distinct for kind, key in keys)
    for row, person in people:
        own = {kind: key for kind, key in person.keys.items() if uses[kind, key.casefold()] == 1}
        if not own:
            raise UserError(
                f"{path}, line {row.line}: two different people have the id "
                f"{next(iter(person.keys.values()))}. Correct one of them."
            )
        person.keys = own
