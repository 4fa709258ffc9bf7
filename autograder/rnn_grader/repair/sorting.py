"""A student's cells, sorted into the course's and their own, with split cells joined again."""

import re
from dataclasses import dataclass, field, replace

from rnn_grader.course.outline import check_id
from rnn_grader.repair.cells import Cell
from rnn_grader.repair.layout import SETUP, Layout
from rnn_kit import _code as code

_MOST_PIECES = 12
_EXPERIMENT = "%%experiment"
_FENCE = re.compile(r"^```.*$", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:def|class) +\w+ *[(:]|import \w|from \S+ import ).*(?:\n(?:[ \t)#].*|$))*",
    re.MULTILINE,
)


@dataclass(eq=False)
class Piece:
    """A student's cell, and the released cell that it stands for, if any."""

    cell: Cell
    role: str | None


@dataclass
class Draft:
    """A submission while it is being mended: its cells in the student's order, and our notes."""

    layout: Layout
    pieces: list[Piece]
    has_ids: bool
    repairs: list[str] = field(default_factory=list)

    def own_code(self) -> list[Piece]:
        """Return the code cells that the student wrote, answers to exercises included."""
        return [
            piece
            for piece in self.pieces
            if piece.cell.kind == "code"
            and (piece.role is None or piece.role in self.layout.exercises)
            and not piece.cell.source.lstrip().startswith(_EXPERIMENT)
        ]

    def playing(self, role: str) -> list[Piece]:
        """Return the copies of one released cell."""
        return [piece for piece in self.pieces if piece.role == role]


def sort_cells(layout: Layout, cells: list[Cell]) -> Draft:
    """Return a draft in which all the code that the answers need is in whole code cells."""
    pieces = [Piece(cell, layout.identify(cell)) for cell in cells]
    draft = Draft(layout, pieces, has_ids=any(map(layout.claimed, cells)))
    if draft.has_ids:
        _note_moves(draft)
    else:
        draft.repairs.append("The cells had lost their ids and were matched by their text.")
    _note_locked_cells(draft)
    _restore_types(draft)
    _join_splits(draft)
    _salvage(draft)
    return draft


def _note_moves(draft: Draft) -> None:
    layout = draft.layout
    graded = {*layout.exercises, *map(check_id, layout.exercises), *layout.questions}
    order = list(dict.fromkeys(piece.role for piece in draft.pieces if piece.role in graded))
    if order != [name for name in layout.cells if name in order]:
        draft.repairs.append("Cells had been moved and were put back in order.")


def _note_locked_cells(draft: Draft) -> None:
    layout = draft.layout
    for name in layout.locked:
        released = layout.cells[name]
        copies = [piece.cell for piece in draft.playing(name)]
        if not copies:
            draft.repairs.append(f"The cell {name} was missing and was restored.")
        elif len(copies) > 1:
            draft.repairs.append(f"The cell {name} was there {len(copies)} times and counts once.")
        elif (copies[0].kind, copies[0].source.split()) != (released.kind, released.source.split()):
            draft.repairs.append(f"The cell {name} had been changed and was restored.")


def _restore_types(draft: Draft) -> None:
    """Make code again of an answer that became text, unless a code cell has taken its place."""
    layout = draft.layout
    with_code = [
        piece
        for piece in draft.pieces
        if piece.cell.kind != "code" and "def " in piece.cell.source and not _is_ours(piece, layout)
    ]
    for name in layout.exercises if with_code else ():
        defines = re.compile(rf"^def +{name}\b", re.MULTILINE).search
        texts = [piece for piece in with_code if defines(piece.cell.source)]
        if texts and not any(code.answers(p.cell.source, name) for p in draft.own_code()):
            piece = texts[-1]
            cell = Cell("code", _code_in(piece.cell.source))
            if piece.role is None or piece.role in layout.exercises:
                piece.cell = cell
            else:
                draft.pieces.insert(draft.pieces.index(piece) + 1, Piece(cell, None))
            draft.repairs.append(f"The answer to {name} was in a text cell and was run as code.")


def _is_ours(piece: Piece, layout: Layout) -> bool:
    """Say whether a cell is the course's, with no function added to it."""
    if piece.role is None or not layout.is_fixed(piece.role):
        return False
    return piece.cell.source.count("def ") <= layout.cells[piece.role].source.count("def ")


def _code_in(text: str) -> str:
    """Return a text cell as code: all of it, or if there is prose too, its definitions."""
    source = _FENCE.sub("", text)
    if code.parses(source):
        return source
    found = _DEFINITION.findall(source)
    return "\n".join(part for part in found if part.startswith("def") or code.parses(part))


def _join_splits(draft: Draft) -> None:
    own = set(draft.own_code())
    for start, head in enumerate(draft.pieces):
        if head not in own or "def " not in head.cell.source:
            continue
        after = draft.pieces[start + 1 : start + _MOST_PIECES]
        # A note of the student's own may stand between two parts.
        source, tail = _longest_join(head, [p for p in after if p.role or p in own], own)
        if tail:
            head.cell = replace(head.cell, source=source)
            head.role = next((piece.role for piece in [head, *tail] if piece.role), None)
            for piece in tail:
                draft.pieces.remove(piece)
            what = f"The answer to {head.role}" if head.role else "A function"
            draft.repairs.append(f"{what} was split over {len(tail) + 1} cells and was joined.")


def _longest_join(head: Piece, after: list[Piece], own: set[Piece]) -> tuple[str, list[Piece]]:
    """Return the longest run of cells that continue `head` and parse with it, and their text."""
    best: tuple[str, list[Piece]] = (head.cell.source, [])
    texts = [head.cell.source]
    for count, piece in enumerate(after, 1):
        if piece not in own or (piece.role and head.role and piece.role != head.role):
            break
        source = re.sub(r"\Areturn\b", "    return", piece.cell.source)
        lines = [line for line in source.split("\n") if line.strip()[:1] not in ("", "#")]
        if lines and not lines[0][0].isspace() and code.parses(source) and code.parses(texts[0]):
            break
        # A cell splits at the cursor, which may be in the middle of a line.
        texts = [texts[0] + glue + source for glue in ("\n", "")]
        texts.sort(key=lambda text: not code.parses(text))
        if lines and code.parses(texts[0]):
            best = (texts[0], after[:count])
    return best


def _salvage(draft: Draft) -> None:
    """Copy out of the course's cells, which are not run, the statements that answers need."""
    layout, own = draft.layout, set(draft.own_code())
    written = [s for piece in own for s in code.statements(piece.cell.source) if not s.starter]
    bound = {name for statement in written for name in statement.names.binds}
    bound |= code.cell_names(layout.cells[SETUP].source).binds
    spare = {
        piece: [s for s in code.statements(piece.cell.source) if _is_spare(s, piece, layout)]
        for piece in draft.pieces
        if piece.cell.kind == "code" and piece not in own and piece.role not in layout.questions
    }
    offered = [s for found in spare.values() for s in found if s.names.binds - bound]
    wanted = set().union(*(code.needs(name, written + offered) for name in layout.exercises))
    for piece, found in spare.items():
        taken = [
            s for s in found if s.names.binds & (wanted - bound) or s.text.endswith("import *")
        ]
        if taken:
            cell = Cell("code", "\n".join(statement.text for statement in taken))
            draft.pieces.insert(draft.pieces.index(piece), Piece(cell, None))
            where = f"the course's cell {piece.role}" if piece.role else "an experiment"
            draft.repairs.append(f"Code that an answer needs was copied out of {where}.")


def _is_spare(statement: code.Statement, piece: Piece, layout: Layout) -> bool:
    """Leave out the course's own computations, which may train a network."""
    released = layout.cells[piece.role].source if piece.role else piece.cell.source
    return not statement.starter and (statement.inert or statement.text not in released)
