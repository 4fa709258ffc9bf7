"""A rebuilt submission as a notebook file that nbgrader and formgrader accept."""

from typing import Any

from rnn_grader.repair.layout import Layout
from rnn_grader.repair.rebuild import Rebuilt

Json = dict[str, Any]


def as_notebook(layout: Layout, source: Json, rebuilt: Rebuilt) -> Json:
    """Return one cell for each piece, unexecuted; locked cells come from the source notebook."""
    originals = {cell["id"]: cell for cell in source["cells"]}
    cells = []
    for number, piece in enumerate(rebuilt.pieces):
        original = originals[piece.role] if piece.role else {"id": f"added-{number}"}
        cell = {
            "cell_type": piece.cell.kind,
            "id": original["id"],
            "metadata": original.get("metadata", {}),
            "source": original["source"] if layout.is_fixed(piece.role) else piece.cell.source,
        }
        if piece.cell.kind == "code":
            cell |= {"outputs": [], "execution_count": None}
        elif piece.cell.attachments:
            cell["attachments"] = piece.cell.attachments
        cells.append(cell)
    return source | {"cells": cells}
