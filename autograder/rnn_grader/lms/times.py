"""Times as LMSs write them: in any language, and mostly without a zone."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Any

_CLOCK = re.compile(r"\d[:.h]\d\d")
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2}) ?([/.-]) ?(\d{1,2}) ?\2 ?\d{2,4}(?!:)")
_YEAR_FIRST = re.compile(r"\d{4} ?([/.-]) ?\d{1,2} ?\1 ?\d")
_SETTINGS = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}


@cache
def _parser(day_first: bool) -> Any:
    # The import takes half a second, and most commands meet no such time.
    from dateparser.date import DateDataParser

    return DateDataParser(settings=_SETTINGS | ({"DATE_ORDER": "DMY"} if day_first else {}))


@cache
def parse_time(text: str) -> datetime | None:
    """Return the time that `text` states, with a zone only if it states one.

    None if it has no time of day, or can be read in two ways, as 05/10/2026 can.
    """
    if len(text) > 100 or not _CLOCK.search(text):
        return None
    if re.match(r"\d{4}-\d\d-\d\d", text):
        try:
            return datetime.fromisoformat(re.sub(r" (?=[+-]|Z$)", "", text))
        except ValueError:
            pass
    day_first = False
    if not _YEAR_FIRST.search(text) and (numeric := _NUMERIC_DATE.search(text)):
        first, second = int(numeric[1]), int(numeric[3])
        day_first = numeric[2] == "." or first > 12  # Nobody writes month.day.year.
        if not day_first and second <= 12 and first != second:
            return None
    return _parser(day_first).get_date_data(text).date_obj


def read_clock(text: str) -> str:
    """Return `parse_time` in ISO 8601, or nothing."""
    moment = parse_time(text)
    return moment.isoformat() if moment else ""


def in_utc(clock: str, zone: tzinfo | None) -> datetime | None:
    """Return a time of ISO 8601 in UTC; None if there is none, or if it needs a zone and has none.

    In the hour that comes twice when the clocks go back, the earlier is taken.
    """
    moment = datetime.fromisoformat(clock) if clock else None
    if moment is None or (moment.tzinfo or zone) is None:
        return None
    return moment.replace(tzinfo=moment.tzinfo or zone, microsecond=0).astimezone(UTC)
