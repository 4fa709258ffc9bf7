"""The pictures of a written answer, however they came: attached, pasted, or beside the notebook."""

import re
from base64 import b64encode
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from rnn_grader.course.files import PICTURES, Files, first_name
from rnn_grader.course.results import Pictures
from rnn_grader.repair.cells import Cell
from rnn_grader.repair.sorting import Draft

# Colab pastes a picture into the text itself.
_PASTED = re.compile(r"data:(image/[\w+]+);base64,([A-Za-z0-9+/=]+)")
_TAG = re.compile(r"""<img\b[^<>]*?\bsrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s<>]+))[^<>]*>""", re.I)
_LINK = re.compile(r"""!\[([^\[\]\n]*)\]\(\s*<?((?:[^()<>\n]|\([^()\n]*\))*?)>?(?: "[^"\n]*")?\)""")


def pictures_among(files: Files) -> Pictures:
    """Return the files that are pictures, by their own names."""
    paths = {PurePosixPath(name): data for name, data in files.items() if data}
    return {
        path.name: {PICTURES[path.suffix.lower()]: b64encode(data).decode()}
        for path, data in paths.items()
        if path.suffix.lower() in PICTURES
    }


def with_pictures(answers: dict[str, Cell], beside: Pictures, draft: Draft) -> dict[str, Cell]:
    """Return answers that carry each picture that they show, and show each that they carry.

    A picture beside the notebook goes to each answer that names it. If none does, and no code
    does either, it goes to them all.
    """
    code = [piece.cell for piece in draft.pieces if piece.cell.kind == "code"]
    named = {name for cell in [*code, *answers.values()] for name in _named_in(cell, beside)}
    loose = {name: data for name, data in beside.items() if name not in named}
    if loose and answers:
        names = ", ".join(loose)
        draft.repairs.append(f"No answer names {names}, which is put under each written answer.")
    return {
        name: _embedded(cell, beside, loose | _named_in(cell, beside))
        for name, cell in answers.items()
    }


def _named_in(cell: Cell, pictures: Pictures) -> Pictures:
    text = unquote(cell.source).lower() if pictures else ""
    return {
        name: data
        for name, data in pictures.items()
        if name.lower() in text or first_name(name).lower() in text
    }


def _embedded(cell: Cell, beside: Pictures, own: Pictures) -> Cell:
    carried = own | cell.attachments
    known = {first_name(name).lower(): data for name, data in beside.items()}
    known |= {name.lower(): data for name, data in (beside | carried).items()}
    shown: Pictures = {}

    def attach(alt: str, source: str, otherwise: str) -> str:
        name = re.split(r"[/\\]", unquote(source).removeprefix("attachment:"))[-1]
        if pasted := _PASTED.fullmatch(source):
            name, data = f"pasted-{len(shown) + 1}", {pasted[1]: pasted[2]}
        elif not (data := carried.get(name) or known.get(name.lower(), {})):
            return otherwise
        shown[name] = data
        return f"![{alt}](attachment:{quote(name)})"

    text = _LINK.sub(lambda found: attach(found[1], found[2], found[0]), cell.source)
    text = _TAG.sub(lambda found: attach("", "".join(found.groups("")), found[0]), text)
    unshown = [
        name for name in carried if name not in shown and carried[name] not in shown.values()
    ]
    text = "\n\n".join([text, *(attach("", name, "") for name in unshown)]).strip()
    return Cell("markdown", text, attachments=shown)
