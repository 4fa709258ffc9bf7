"""Names that are safe to create on Linux, macOS and Windows."""

import re
import unicodedata

_MAX_BYTES = 120


def safe_name(name: str) -> str:
    """Return `name` as one harmless part of a path, keeping its ending if it must be cut."""
    name = unicodedata.normalize("NFC", name)
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', "_", name).rstrip(". ") or "_"
    if re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE):
        name = f"_{name}"
    return name.encode()[-_MAX_BYTES:].decode(errors="ignore")
