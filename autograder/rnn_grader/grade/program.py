"""A rebuilt notebook as a list of steps, so that one bad statement costs no more than itself."""

from dataclasses import dataclass

from rnn_grader.course.outline import check_id
from rnn_grader.repair.layout import SETUP, Layout
from rnn_grader.repair.rebuild import Rebuilt
from rnn_kit import _code as code

_FIXED = ("def ", "import ", "from ")
_RUN = "run_line_magic('run'"


@dataclass(frozen=True, eq=False)
class Step:
    """A top-level statement, or a whole cell that does not parse."""

    piece: int
    cell: str
    line: int
    text: str
    serves: frozenset[str]  # The exercises that use something that it defines or changes.


@dataclass(frozen=True)
class Program:
    """The statements in order, with an exercise's name wherever it is checked."""

    steps: list[Step | str]
    cells: dict[str, str]


def program(layout: Layout, notebook: Rebuilt) -> Program:
    """Return the steps of a notebook."""
    checks = {check_id(name): name for name in layout.exercises}
    sources = {
        number: piece.cell.source
        for number, piece in enumerate(notebook.pieces)
        if piece.cell.kind == "code" and piece.role not in checks
    }
    everything = [statement for source in sources.values() for statement in code.statements(source)]
    needs = {name: code.needs(name, everything) for name in layout.exercises}
    data = {name for s in everything if not s.text.startswith(_FIXED) for name in s.names.binds}

    def serves(names: code.Names, always: bool = False) -> frozenset[str]:
        touched = names.binds or names.reads & data
        return frozenset(name for name in needs if always or touched & needs[name])

    steps: list[Step | str] = []
    cells = {}
    for number, piece in enumerate(notebook.pieces):
        if piece.role in checks:
            steps.append(checks[piece.role])
        elif number in sources:
            source, cell = sources[number], f"<cell {number + 1}>"
            cells[cell] = code.as_python(source)
            if not code.parses(source):
                steps.append(Step(number, cell, 1, cells[cell], serves(code.cell_names(source))))
            for s in code.statements(source):
                always = piece.role == SETUP or s.text.endswith("import *") or _RUN in s.text
                steps.append(Step(number, cell, s.line, s.text, serves(s.names, always)))
    return Program(steps, cells)
