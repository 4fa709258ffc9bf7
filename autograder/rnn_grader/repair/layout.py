"""The released notebook of a chapter, as the pattern that submissions are matched against."""

from dataclasses import dataclass, replace

from rnn_grader.course.outline import check_id, prompt_id
from rnn_grader.course.points import pointless
from rnn_grader.repair.cells import Cell, parse

SETUP = "setup"
_OPENING = 60


@dataclass(frozen=True)
class Layout:
    """A release's cells by id, in order and without points, and which the student fills in."""

    chapter: str
    cells: dict[str, Cell]
    exercises: tuple[str, ...]
    questions: tuple[str, ...]
    openings: dict[str, str]

    @classmethod
    def read(cls, chapter: str, release: bytes) -> "Layout":
        """Return the layout of a released notebook."""
        cells = {
            cell.ids[0]: replace(cell, source=pointless(cell.source))
            for cell in parse(f"release/{chapter}", release).cells
        }
        exercises = tuple(name for name in cells if check_id(name) in cells)
        questions = tuple(name for name in cells if prompt_id(name) in cells)
        openings = {
            _opening(cell.source): name
            for name, cell in cells.items()
            if name not in exercises + questions
        }
        return cls(chapter, cells, exercises, questions, openings)

    @property
    def locked(self) -> list[str]:
        """The ids of the cells that every graded notebook has, as the course wrote them."""
        return [SETUP, *map(check_id, self.exercises), *map(prompt_id, self.questions)]

    def claimed(self, cell: Cell) -> str | None:
        """Return the released cell that a cell's id or metadata names."""
        return next((name for name in cell.ids if name in self.cells), None)

    def identify(self, cell: Cell) -> str | None:
        """Return the released cell that this is a copy of, going by its text if it names none.

        An answer that names none is not found here, as its text is the student's.
        """
        return self.claimed(cell) or self.openings.get(_opening(cell.source))

    def is_fixed(self, name: str | None) -> bool:
        """Say whether `name` is a cell that the course wrote and the student need not touch."""
        return name is not None and name not in self.exercises + self.questions


def _opening(source: str) -> str:
    return "".join(pointless(source[: 10 * _OPENING]).split())[:_OPENING]
