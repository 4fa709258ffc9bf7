"""The course's settings, and the deadlines and penalties that follow from them."""

import math
from collections.abc import Collection
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    StringConstraints,
    model_validator,
)

from rnn_grader.course.limits import Limits
from rnn_grader.course.settings.values import (
    Amount,
    Deadline,
    Extension,
    Percent,
    find_zone,
    undotted,
)

HAND_IN = "Upload your notebook (the .ipynb file alone) to the assignment's page."


class Late(BaseModel):
    """The late policy. By default, lateness is reported and costs nothing."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    percent_per_day: Percent = 0
    max_percent: Percent = 100
    grace_minutes: Amount = 0

    def days(self, submitted: datetime, due: datetime) -> int:
        """Return the days begun since `due`; 0 within the grace. 23:59 lasts until 23:59:59."""
        if due.second == 0:
            submitted = submitted.replace(second=0, microsecond=0)
        delay = submitted.astimezone(UTC) - due.astimezone(UTC)
        if delay <= timedelta(minutes=self.grace_minutes):
            return 0
        return math.ceil(delay / timedelta(days=1))

    def percent(self, days: int) -> float:
        """Return the share of the score that `days` cost."""
        return min(days * self.percent_per_day, self.max_percent)


class Settings(BaseModel):
    """The content of `course.toml`; `template` explains each field."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    timezone: Annotated[ZoneInfo, PlainValidator(find_zone)] | None = None
    book: Annotated[str, StringConstraints(pattern=r"^(https?://|file://|[^:]*$)")] = ""
    hand_in: str = HAND_IN
    due: dict[str, Deadline] = {}
    late: Late = Late()
    extensions: dict[str, Annotated[dict[str, Extension], BeforeValidator(undotted)]] = {}
    points: dict[str, Amount] = {}
    aliases: Annotated[dict[str, str | list[str]], BeforeValidator(undotted)] = {}
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        chapters = {f"ch{number:02}" for number in range(1, 10)}
        for name in sorted((set(self.due) | (set(self.extensions) - {"all"})) - chapters):
            raise ValueError(f"{name} is no assignment: they are ch01 to ch09")
        extended = [value for table in self.extensions.values() for value in table.values()]
        dates = [value for value in [*self.due.values(), *extended] if isinstance(value, datetime)]
        if self.timezone is None and any(value.tzinfo is None for value in dates):
            raise ValueError('dates need a zone: put timezone = "America/New_York" at the top')
        if any(isinstance(value, datetime) for value in self.extensions.get("all", {}).values()):
            raise ValueError("an extension for all chapters is a number of days, not a date")
        for name, value in asdict(self.limits).items():
            if not 0 < value < math.inf:
                raise ValueError(f"limits.{name} must be a number above 0")
        return self

    def deadline(
        self, chapter: str, extension: datetime | timedelta | None = None
    ) -> datetime | None:
        """Return when `chapter` is due for someone with `extension`, or None if it never is."""
        due = extension if isinstance(extension, datetime) else self.due.get(chapter)
        if due is None:
            return None
        due = self.local(due) if due.tzinfo else due.replace(tzinfo=self.timezone)
        # Days are added on the wall clock, so 23:59 stays 23:59 when the clocks change.
        return due + extension if isinstance(extension, timedelta) else due

    @property
    def names(self) -> dict[str, str]:
        """The aliases that stand for one student."""
        return {key: value for key, value in self.aliases.items() if isinstance(value, str)}

    def owners(self, chapter: str) -> dict[str, str | list[str]]:
        """Return the aliases that hold in a chapter. "ch05/4101" is 4101 in chapter 5 alone."""
        own = {key: who for key, who in self.aliases.items() if key.startswith(f"{chapter}/")}
        return self.aliases | {key.partition("/")[2]: who for key, who in own.items()}

    def local(self, moment: datetime) -> datetime:
        """Return `moment` in the course's zone, or in UTC if it has none."""
        return moment.astimezone(self.timezone or UTC)

    def when(self, moment: datetime) -> str:
        """Return a time for people to read, such as "Mon 5 Oct 2026, 23:59 EDT"."""
        local = self.local(moment)
        return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"

    def hand_in_text(self, chapter: str, names: Collection[str] = ()) -> str:
        """Return what a hand-out says on handing in; `names` are its exercises and questions."""
        lines = [self.hand_in]
        if due := self.deadline(chapter):
            lines.append(f"It is due on {self.when(due)}.")
            if self.late.percent_per_day:
                lines.append(
                    f"Late work loses {self.late.percent_per_day:g}% of its score for each day "
                    f"begun, up to {self.late.max_percent:g}%."
                )
        for name, points in self.points.items():
            if name in names:
                worth = f"is worth {points:g} points" if points else "does not count"
                lines.append(f"In this course, `{name}` {worth}.")
        return "\n".join(lines)
