"""Whose is each file? An id decides. A name does only if it can mean nobody else."""

import json
from collections import defaultdict
from collections.abc import Mapping

from rnn_grader.course.people import Directory, Person, could_be
from rnn_grader.lms.downloads import PLAIN
from rnn_grader.lms.upload import Unplaced, Upload

_BETTER_ROSTER = {
    "Canvas": "Give Canvas's gradebook export as --roster",
    "Moodle": "Give this assignment's grading worksheet as --roster",
}


def place(
    uploads: list[Upload], directory: Directory, aliases: Mapping[str, str], lms: str
) -> tuple[dict[str, list[Upload]], list[Unplaced]]:
    """Return each student's files by id, and the files that are nobody's for certain."""
    by_key: dict[str, list[Upload]] = defaultdict(list)
    for upload in uploads:
        if aliases.get(upload.key) != "":
            by_key[upload.key].append(upload)
    found = {key: _candidates(files[0], directory, aliases) for key, files in by_key.items()}
    claims: dict[str, list[str]] = defaultdict(list)
    for key, (people, _) in found.items():
        if len(people) == 1:
            claims[people[0].id].append(key)

    placed: dict[str, list[Upload]] = defaultdict(list)
    unplaced = []
    for key, (people, sure) in found.items():
        # In a plain folder a key is a file's, not a person's, so two may well have one owner.
        if len(people) == 1 and (sure or lms == PLAIN or len(claims[people[0].id]) == 1):
            placed[people[0].id] += by_key[key]
            continue
        cause = _cause(by_key[key][0], people, aliases)
        remedy = _remedy(key, people, lms)
        ids = [person.id for person in people]
        unplaced += [Unplaced(each.member.path, key, cause, remedy, ids) for each in by_key[key]]
    return placed, unplaced


def _candidates(
    upload: Upload, directory: Directory, aliases: Mapping[str, str]
) -> tuple[list[Person], bool]:
    """Return those whose file it may be, and whether more than a name says so."""
    if upload.key in aliases:
        return directory.called(aliases[upload.key]), True
    if people := directory.matching(upload.who):
        return people, True
    namesakes = [each for each in directory.named(upload.who.name) if could_be(each, upload.who)]
    # A simple roster may list Canvas's own numbers, but one could equal a student number by chance.
    numbered = directory.called(upload.who.keys.get("canvas", ""))
    if people := [each for each in numbered if each in namesakes or not each.name]:
        return people, True
    return namesakes, False


def _cause(upload: Upload, people: list[Person], aliases: Mapping[str, str]) -> str:
    if len(people) > 1:
        return f"It could be from {' or '.join(map(str, people))}."
    if people:
        return f"Two people in the download have the name of {people[0]}, and the roster has one."
    if upload.key in aliases:
        return f"[aliases] gives it to {aliases[upload.key]}, who is not on the roster."
    if upload.key.startswith("anon_"):
        return "The download is anonymous. Turn anonymous marking off, and download it again."
    if ids := ", ".join(upload.who.keys.values()):
        name = f" ({upload.who.name})" if upload.who.name else ""
        return f"Nobody on the roster has the id {ids}{name}."
    if upload.who.name:
        return f"Nobody on the roster is called {upload.who.name}."
    return "Its name holds no id that is on the roster."


def _remedy(key: str, people: list[Person], lms: str) -> str:
    other = _BETTER_ROSTER.get(lms) or ("" if people else "Add the student to the roster")
    start = f"{other}, or say" if other else "Say"
    # No candidate's id is filled in: pasting the line must not settle it by accident.
    line = f'{json.dumps(key, ensure_ascii=False)} = "STUDENT_ID"'
    return f"{start} whose it is under [aliases] in course.toml, then collect again: {line}"
