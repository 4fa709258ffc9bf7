"""Counts, lists, suggestions and warnings, for messages."""

import sys
from collections.abc import Collection
from difflib import get_close_matches

_SHOWN = 8


def count(number: int, noun: str) -> str:
    """Return "1 file" or "2 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(things: list[str]) -> str:
    """Return the first few of a list, and how many more there are. Names may hold commas."""
    more = f"; and {len(things) - _SHOWN:,} more" if len(things) > _SHOWN else ""
    return "; ".join(things[:_SHOWN]) + more


def every(things: list[str]) -> str:
    """Return a whole list, for when each of its people needs something done."""
    return "; ".join(things)


def suggestion(name: str, names: Collection[str]) -> str:
    """Return " Did you mean ...?" if one of `names` is like `name`, else nothing."""
    close = get_close_matches(name, names, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def warn(warnings: list[str]) -> None:
    """Print warnings to standard error, after what has been printed so far."""
    sys.stdout.flush()
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
