"""The pictures that a notebook's cell carries."""

from typing import Any
from urllib.parse import unquote


def unused(cell: dict[str, Any]) -> list[str]:
    """Return the names of a cell's attachments that its text does not show."""
    text = "".join(cell["source"])
    shown = text + unquote(text)
    return [name for name in cell.get("attachments", {}) if f"attachment:{name}" not in shown]
