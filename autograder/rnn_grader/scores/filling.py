"""Grades into the instructor's own LMS file, with every other cell left as it was."""

import re
from collections import Counter
from pathlib import Path

from rnn_grader.course.folder import Course
from rnn_grader.course.people import Directory, Person, could_be
from rnn_grader.lms.columns import Column, find_column
from rnn_grader.lms.roster import Roster, read_roster
from rnn_grader.lms.table import Row, number
from rnn_grader.scores.export import Exported, graded_sheets, save
from rnn_grader.scores.sheet import chapters_in_use
from rnn_grader.scores.standing import points
from rnn_grader.wording import count, some
from rnn_kit._errors import UserError

_EXCUSED = ("ex", "excused", "exempt", "exempted")


def fill(
    course: Course,
    chapter: str | None,
    lms_file: Path,
    out: Path,
    title: str | None = None,
    out_of: float | None = None,
) -> Exported:
    """Write a copy of `lms_file` with a chapter's grades, scaled to the column's maximum.

    `out_of` is that maximum, for a file that does not state it.
    """
    chapters = chapters_in_use(course, chapter)
    if len(chapters) != 1:
        raise UserError("One column takes one chapter: name it after the course, as in ch05.")
    roster = read_roster(lms_file, chapters[0])
    if roster.lms == "Gradescope":
        raise UserError("Gradescope imports no scores. Give --into the file of the LMS behind it.")
    column = find_column(roster, title)
    (sheet,) = graded_sheets(course, chapters[0])
    warnings = sheet.warnings()
    ours, theirs = sheet.scorer.max_score, out_of or number(column.maximum)
    if not ours:
        raise UserError(f"[points] in course.toml drops all of {chapters[0]}: there is no score.")
    if theirs == 0:
        raise UserError(
            f'"{column.title}" is out of 0. Give it points in the LMS, or use --out-of.'
        )
    if theirs is None:
        theirs = ours
        warnings.append(
            f"{lms_file} does not say what the column is out of, so the scores are not scaled: "
            f"they are out of {points(ours)}. To scale them, use --out-of."
        )

    scores = {each.person.id: each.score for each in sheet.standings if each.score is not None}
    rows = _rows(roster, sheet.scorer.directory)
    mark = _decimal_mark(roster, column)
    filled, excused, replaced = 0, [], []
    for row, person in rows:
        if person.id not in scores:
            continue
        old, new = row.get(column.index), points(scores[person.id] * theirs / ours)
        if old.casefold() in _EXCUSED:
            excused.append(str(person))
            continue
        if number(old) not in (None, float(new)):
            replaced.append(f"{person}, {old} to {new}")
        roster.table.put(row, column.index, new.replace(".", mark))
        filled += 1
    absent = [str(sheet.scorer.person(s)) for s in sorted(set(scores) - {p.id for _, p in rows})]
    if scores and len(absent) == len(scores):
        raise UserError(f"No row of {lms_file} is a student who was graded. Is it another class's?")
    for words, people in {
        "Excused in the LMS, and left so": excused,
        "An earlier grade was replaced": replaced,
        "Graded, but with no row that is surely theirs, so enter these by hand": absent,
    }.items():
        warnings += [f"{words}: {some(people)}."] if people else []
    save(course, out, roster.table.to_bytes())
    summary = (
        f'Wrote {out}: {count(filled, "grade")} out of {points(theirs)} in "{column.title}", '
        f"and {count(len(roster.people) - filled, 'student')} left as before."
    )
    return Exported(summary, warnings)


def _rows(roster: Roster, directory: Directory) -> list[tuple[Row, Person]]:
    """Pair rows with students by id, or by a name that is unique both there and here."""
    pairs = []
    for row, who in roster.people:
        people = directory.matching(who)
        sure = bool(people)
        people = people or [each for each in directory.named(who.name) if could_be(each, who)]
        if len(people) == 1:
            pairs.append((row, who, people[0], sure))
    # One person may be listed twice, once for each section.
    claims = Counter(id_ for id_, _ in {(p.id, tuple(who.keys.items())) for _, who, p, _ in pairs})
    return [
        (row, person)
        for row, who, person, sure in pairs
        if claims[person.id] == 1 or (sure and who.keys.items() & person.keys.items())
    ]


def _decimal_mark(roster: Roster, column: Column) -> str:
    """The LMS reads numbers as it wrote them."""
    others = [
        cell
        for row, _ in roster.people
        for index, cell in enumerate(row.cells)
        if index not in roster.columns.values()
    ]
    for text in [column.maximum, *others]:
        if found := re.fullmatch(r"[\d.,]*\d([.,])\d+", text.strip()):
            return found[1]
    return "."
