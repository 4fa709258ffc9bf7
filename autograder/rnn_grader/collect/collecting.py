"""From a download and a roster to `submitted/`."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from pathlib import Path

from rnn_grader.collect.attempts import Attempt, read_attempt, store
from rnn_grader.collect.contents import digest, holds_notebook, read_files
from rnn_grader.collect.ledger import load_ledger, save_ledger
from rnn_grader.collect.placing import place
from rnn_grader.collect.timestamp import read_timestamp
from rnn_grader.course.files import TIMESTAMP
from rnn_grader.course.folder import Course
from rnn_grader.course.limits import Limits
from rnn_grader.course.people import Directory, Person, merge
from rnn_grader.course.register import load_people, save_people
from rnn_grader.course.settings import load_settings
from rnn_grader.lms.archive import open_download
from rnn_grader.lms.downloads import PLAIN, recognise
from rnn_grader.lms.roster import read_roster
from rnn_grader.lms.times import in_utc, parse_time
from rnn_grader.lms.upload import Unplaced, Upload
from rnn_kit._errors import UserError

_BY_HAND = "If it is someone's work, put a copy named by their id in a folder, and collect that."


@dataclass
class Collection:
    """What happened. `outcomes` counts students: "new", "resubmitted" or "unchanged"."""

    lms: str
    outcomes: Counter[str] = field(default_factory=Counter)
    missing: list[Person] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def collect(
    course: Course, chapter: str, download: Path, roster: Path, zone: tzinfo | None = None
) -> Collection:
    """File every attempt in a download. `zone` is that of its times, if not the course's."""
    course.chapters(chapter)
    settings = load_settings(course.root)
    download.stat()  # Its error names a bad path as it was typed.
    if course.root.is_relative_to(download.resolve()):
        raise UserError(f"{download} holds the course itself. Give the download's own folder.")
    table = read_roster(roster, chapter)
    with course.lock(), open_download(download) as members:
        people = merge(load_people(course), [person for _, person in table.people])
        directory = Directory(people)
        folder, roster = download.resolve(), roster.resolve()
        work = [m for m in members if not m.danger and folder / m.path != roster]
        lms, uploads = recognise(work, chapter, directory)
        refused = [
            Unplaced(each.path, each.path, f"It was not opened: {each.danger}.", _BY_HAND)
            for each in members
            if each.danger
        ]
        if not uploads and not refused:
            raise UserError(f"{download} holds no submissions.")
        placed, unplaced = place(uploads, directory, settings.aliases, lms)
        save_people(course, people)

        collection = Collection(lms, unplaced=refused + unplaced)
        filer = _Filer(course, chapter, settings.limits, zone or settings.timezone, collection)
        times = {person.id: row.get(table.columns.get("time")) for row, person in table.people}
        for student, files in sorted(placed.items()):
            filer.file(directory.people[student], files, times.get(student, ""))
        filer.finish(has_due_date=chapter in settings.due)

        ledger = load_ledger(course, chapter)
        seen = {each.path for each in members} | {each.key for each in uploads}
        ledger.update(str(folder), seen, collection.unplaced, times)
        save_ledger(course, chapter, ledger)
    absent = sorted(set(times) - set(course.students(chapter)))
    collection.missing = [directory.people[student] for student in absent]
    return collection


@dataclass
class _Filer:
    course: Course
    chapter: str
    limits: Limits
    zone: tzinfo | None
    collection: Collection
    clocks: list[datetime | None] = field(default_factory=list)
    owners: dict[tuple[str, str], Person] = field(default_factory=dict)

    def file(self, person: Person, uploads: list[Upload], roster_time: str) -> None:
        """Store one student's attempts, the earliest first."""
        groups: dict[str, list[Upload]] = defaultdict(list)
        for upload in uploads:
            # Files with no stamp have no order: grading takes the fullest notebook, and says so.
            groups[upload.stamp].append(upload)
        attempts = [(self._describe(person, g, roster_time), g) for g in groups.values()]
        attempts.sort(key=lambda pair: (pair[0].utc, pair[0].clock, pair[0].serial))
        had_one = self.course.submitted(person.id, self.chapter).is_dir()
        changed = False
        for attempt, group in attempts:
            files, left_out = read_files(person.id, group, self.limits)
            self.collection.unplaced += left_out
            attempt = replace(attempt, digest=digest(files))
            self.owners[attempt.key, attempt.digest] = person
            changed |= store(self.course, person.id, self.chapter, attempt, files)
        outcome = "unchanged" if not changed else "resubmitted" if had_one else "new"
        self.collection.outcomes[outcome] += 1
        last = attempts[-1][0]
        if read_attempt(self.course.submitted(person.id, self.chapter)).is_before(last):
            self._warn(f"{person}: the last attempt has no notebook, so an earlier one counts.")

    def finish(self, has_due_date: bool) -> None:
        """Warn of times that were not recorded, and of files that have changed hands."""
        if self.zone is None and any(clock and not clock.tzinfo for clock in self.clocks):
            self._warn(
                "The times in this download have no zone, so they were not recorded. Collect "
                "again with --timezone, or with timezone set in course.toml."
            )
        elif has_due_date and self.collection.lms != "Canvas" and None in self.clocks:
            hint = " The grading worksheet has them." if self.collection.lms == "Moodle" else ""
            count = self.clocks.count(None)
            self._warn(f"No time is given for {count} of the attempts: none counts as late.{hint}")
        for student in self.course.students(self.chapter):
            folder = self.course.submitted(student, self.chapter)
            held = read_attempt(folder)
            if (owner := self.owners.get((held.key, held.digest))) and owner.id != student:
                self._warn(f"{folder} holds the files that now went to {owner}. Delete it.")

    def _describe(self, person: Person, group: list[Upload], roster_time: str) -> Attempt:
        first = group[0]
        # Only an LMS's time is a stamp; Canvas's stamps are serial numbers.
        stamp = "" if first.serial else first.stamp
        clock = first.time or self._timestamp(group) or parse_time(roster_time)
        if clock is None and any(map(str.isdigit, written := stamp or roster_time)):
            self._warn(
                f'{person}: the time "{written}" cannot be read in just one way, and was not '
                "recorded. Give it in the roster, written like 2026-10-05 21:15."
            )
        self.clocks.append(clock)
        utc = in_utc(clock, self.zone)
        return Attempt(
            first.key,
            stamp=first.stamp,
            clock=clock.isoformat() if clock else "",
            utc=utc.isoformat() if utc else "",
            serial=max(each.serial for each in group),
            late=any(each.late for each in group),
            has_notebook=any(map(holds_notebook, group)),
        )

    def _timestamp(self, group: list[Upload]) -> datetime | None:
        """A plain folder may come from nbgrader's exchange, which writes the time in UTC."""
        for upload in group:
            if (
                self.collection.lms == PLAIN
                and upload.name == TIMESTAMP
                and upload.member.size < 99
            ):
                utc, _ = read_timestamp({TIMESTAMP: upload.member.read()})
                return datetime.fromisoformat(utc) if utc else None
        return None

    def _warn(self, message: str) -> None:
        self.collection.warnings.append(message)
