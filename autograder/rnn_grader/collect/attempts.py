"""A student's attempts in all of a chapter's records: when each came, and which one counts."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import reduce
from zoneinfo import ZoneInfo

from rnn_grader.collect.records import Received, Record
from rnn_grader.lms.system import Lms
from rnn_grader.lms.times import in_utc
from rnn_grader.lms.upload import Entry


@dataclass(frozen=True)
class Attempt:
    """Files that came together. The same files at the same `stamp` are the same attempt.

    `clock` is its time as the LMS gave it, and `zone` that of a collect's --timezone.
    """

    digest: str
    stamp: str
    files: list[Received]
    fitness: int  # 2 with a notebook, 1 if all its notebooks are another chapter's, else 0.
    clock: str = ""
    zone: str = ""
    time: datetime | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def id(self) -> tuple[str, str]:
        return self.digest, self.stamp

    def is_before(self, other: "Attempt") -> bool:
        """Say whether this is known to have come in before `other`."""
        if self.time and other.time:
            return self.time < other.time
        if self.clock and other.clock:
            return self.clock < other.clock
        mine, theirs = (max(f.upload.serial for f in each.files) for each in (self, other))
        return 0 < mine < theirs


def digest_of(digests: list[str]) -> str:
    """Return a fingerprint of some files' contents, whatever they are called."""
    return hashlib.sha256(b"".join(sorted(map(bytes.fromhex, digests)))).hexdigest()


class History:
    """One student's attempts, in the order in which they were last collected."""

    def __init__(self, chapter: str, zone: tzinfo | None) -> None:
        self._chapter, self._zone = chapter, zone
        self.attempts: dict[tuple[str, str], Attempt] = {}

    def add(self, record: Record, files: list[Received], entry: Entry | None) -> None:
        """Take in the student's files in the next record, and their row in its roster."""
        groups: dict[tuple[str, str], list[Received]] = defaultdict(list)
        for file in files:
            groups[file.upload.stamp, file.attempt].append(file)
        for (stamp, known), group in groups.items():
            digest = known or digest_of([file.digest for file in group if file.digest])
            said = {file.chapter for file in group if file.notebook}
            fitness = 2 if said & {"", self._chapter} else 1 if said else 0
            new = Attempt(digest, stamp, group, fitness)
            old = self.attempts.pop(new.id, new)
            clock, notes = self._clock(record, new, old, entry)
            zone = record.zone or ("" if self._zone else old.zone)
            time = in_utc(clock, ZoneInfo(zone) if zone else self._zone)
            self.attempts[new.id] = replace(new, clock=clock, zone=zone, time=time, notes=notes)

    def counting(self) -> Attempt:
        """Return the latest attempt, unless only an earlier one has this chapter's notebook."""

        def better(old: Attempt, new: Attempt) -> Attempt:
            if old.fitness != new.fitness:
                return max(old, new, key=lambda each: each.fitness)
            return old if new.is_before(old) else new

        best = reduce(better, self.attempts.values())
        if any(best.is_before(other) for other in self.attempts.values()):
            note = "The last attempt has no notebook of this chapter, so an earlier one counts."
            return replace(best, notes=[*best.notes, note])
        return best

    def _clock(
        self, record: Record, new: Attempt, old: Attempt, entry: Entry | None
    ) -> tuple[str, list[str]]:
        """A typed roster may correct a time. An LMS's has that of whichever upload was last."""
        if own := new.files[0].upload.clock:
            return own, []
        if entry is None or not entry.clock:
            written = new.stamp or (entry.time if entry else "")
            unread = not old.clock and not new.files[0].attempt and any(map(str.isdigit, written))
            note = (
                f'The time "{written}" cannot be read in just one way. Give it in the roster, '
                "written like 2026-10-05 21:15."
            )
            return old.clock, [note] if unread else []
        if record.roster_lms == Lms.name or entry.clock == old.clock:
            return entry.clock, []
        if old.clock:
            return old.clock, [
                "The LMS has a later upload than this one. Download the files again."
            ]
        if any(
            other.clock == entry.clock and other.fitness == new.fitness
            for other in self.attempts.values()
        ):
            return "", [
                "The roster's time is that of an earlier upload. Download the roster again."
            ]
        return entry.clock, []
