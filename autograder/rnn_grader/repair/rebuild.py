"""A submission rebuilt: the release's graded cells, in order, round the student's own work."""

import re
from collections import defaultdict
from dataclasses import dataclass

from rnn_grader.course.outline import check_id, prompt_id
from rnn_grader.repair.cells import Cell
from rnn_grader.repair.layout import SETUP, Layout
from rnn_grader.repair.sorting import Draft, Piece, sort_cells
from rnn_grader.repair.written import take_written
from rnn_kit import _code as code

_LONGEST_ANSWER = 50_000


@dataclass(frozen=True)
class Rebuilt:
    """The notebook to run. A piece's role is a graded or locked cell's id, or None if added."""

    pieces: list[Piece]
    repairs: list[str]
    code: dict[str, str]  # The source of each exercise that has an answer.
    answers: dict[str, str]  # The text for each written question; empty if there is none.
    recognised: bool  # Whether anything in it belongs to this chapter.


def rebuild(layout: Layout, cells: list[Cell]) -> Rebuilt:
    """Return the notebook that the student meant to hand in.

    The course's prose and experiments are left out: no score depends on them.
    """
    draft = sort_cells(layout, cells)
    asked = [*layout.exercises, *layout.questions, *map(prompt_id, layout.questions)]
    marked = any(piece.role in asked for piece in draft.pieces)
    written = take_written(draft)
    chosen = {name: _choose(draft, name) for name in layout.exercises}
    answers = {name: piece for name, piece in chosen.items() if piece}
    pieces = _arrange(draft, answers, written)
    _delay_checks(draft, pieces)
    started = {
        name: piece.cell.source
        for name, piece in answers.items()
        if code.answers(piece.cell.source, name)
    }
    texts = {name: _shortened(cell.source) for name, cell in written.items()}
    return Rebuilt(pieces, draft.repairs, started, texts, marked or bool(answers))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_ANSWER else f"{text[:_LONGEST_ANSWER]} [cut short]"


def _attempts(draft: Draft, name: str) -> list[Piece]:
    own = [piece for piece in draft.own_code() if name in piece.cell.source]
    return [piece for piece in own if code.answers(piece.cell.source, name)]


def _choose(draft: Draft, name: str) -> Piece | None:
    """Return the cell that answers an exercise: the last attempt that the student checked."""
    own = draft.own_code()
    marked = [piece for piece in own if piece.role == name]
    attempts = _attempts(draft, name)
    defined = [p for p in attempts if p in marked or re.search(rf"def +{name}\b", p.cell.source)]
    attempts = [p for p in defined if code.parses(p.cell.source)] or defined or attempts
    calls = (f'check("{name}")', f"check('{name}')")
    checks = [
        number
        for number, piece in enumerate(draft.pieces)
        if piece.cell.kind == "code" and any(call in piece.cell.source for call in calls)
    ]
    above = set(draft.pieces[: max(checks, default=-1) + 1])
    preferred = (
        [piece for piece in attempts if piece in above]
        or [piece for piece in attempts if piece in marked]
        or attempts
        or marked
        or [piece for piece in own if name in code.cell_names(piece.cell.source).binds]
    )
    if not preferred:
        draft.repairs.append(f"The cell for {name} was missing, and no answer was found.")
        return None
    answer = preferred[-1]
    if len(attempts) > 1 or len(marked) > 1:
        number = own.index(answer) + 1
        draft.repairs.append(
            f"{name} was there more than once; the one in the student's code cell {number} counts."
        )
    elif answer.role != name and draft.has_ids:
        draft.repairs.append(f"The answer to {name} was found outside its own cell.")
    return answer


def _arrange(draft: Draft, answers: dict[str, Piece], written: dict[str, Cell]) -> list[Piece]:
    """Put the answers in the release's order; an added cell follows what it followed before."""
    layout = draft.layout
    added = _added_cells(draft, answers)
    locked = set(layout.locked)
    pieces, homes = [], dict[Piece, str]()
    for name, released in layout.cells.items():
        pieces += added[name, "before"]
        if name in answers:
            home = homes.setdefault(answers[name], name)
            moved = Cell("code", f"# {name} is in the cell of {home}, above.")
            pieces.append(Piece(answers[name].cell if home == name else moved, name))
        elif name in written and written[name].source:
            pieces.append(Piece(written[name], name))
        elif name in locked or not layout.is_fixed(name):
            pieces.append(Piece(released, name))
        pieces += added[name, "after"]
    return pieces


def _added_cells(draft: Draft, answers: dict[str, Piece]) -> dict[tuple[str, str], list[Piece]]:
    layout, own = draft.layout, set(draft.own_code())
    homes = {piece: name for name, piece in reversed(answers.items())}
    order = {name: index for index, name in enumerate(layout.cells)}
    rivals = {piece: name for name in answers for piece in _attempts(draft, name)}
    added: dict[tuple[str, str], list[Piece]] = defaultdict(list)
    anchor, passed = SETUP, set()
    for piece in draft.pieces:
        source = piece.cell.source
        if piece in homes:
            anchor = homes[piece]
            passed.add(piece)
        elif piece in rivals:
            # Another attempt must not come between the chosen one and its check.
            name = rivals[piece]
            if source != answers[name].cell.source:
                place = (check_id(name), "after") if answers[name] in passed else (name, "before")
                added[place].append(Piece(piece.cell, None))
        elif piece in own:
            kept = _without_starters(source, layout)
            if kept.strip():
                added[anchor, "after"].append(Piece(Cell("code", kept), None))
        elif piece.role and piece.role not in layout.exercises:
            anchor = max(SETUP, piece.role, key=order.__getitem__)
        elif piece.cell.kind != "code" and source.strip():
            added[anchor, "after"].append(Piece(piece.cell, None))
    return added


def _without_starters(source: str, layout: Layout) -> str:
    """Drop a spare copy of a starter, which would otherwise undo the answer."""
    found = code.statements(source)
    kept = [s for s in found if not s.starter or s.names.binds.isdisjoint(layout.exercises)]
    return source if len(kept) == len(found) else "\n".join(s.text for s in kept)


def _delay_checks(draft: Draft, pieces: list[Piece]) -> None:
    """Move a check below a helper that its answer needs, as the student ran them that way."""
    program = [
        (piece, statement)
        for piece in pieces
        if piece.cell.kind == "code"
        for statement in code.statements(piece.cell.source)
        if not statement.starter
    ]
    first = {name: piece for piece, s in reversed(program) for name in s.names.binds}
    for name in draft.layout.exercises:
        needed = code.needs(name, (statement for _, statement in program)) & first.keys()
        check = next(piece for piece in pieces if piece.role == check_id(name))
        last = max((pieces.index(first[helper]) for helper in needed), default=0)
        if last > pieces.index(check):
            pieces.remove(check)
            pieces.insert(last, check)
            draft.repairs.append(f"{name} uses code from further down, so it was checked there.")
