"""Choosing, among the files that were handed in, the notebook to grade."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from rnn_grader.course.files import TIMESTAMP, Files, Unreadable, may_be_notebook, unpack
from rnn_grader.course.limits import Limits
from rnn_grader.course.text import decode
from rnn_grader.repair.cells import parse
from rnn_grader.repair.layout import Layout
from rnn_grader.repair.rebuild import Rebuilt, rebuild

_MOST_NOTEBOOKS = 20


@dataclass(frozen=True)
class Submission:
    """The chosen notebook, mended, and the Python files that lay beside it."""

    file: str
    notebook: Rebuilt
    repairs: list[str]
    modules: dict[str, str]


def take_in(layout: Layout, handed_in: Files, limits: Limits) -> Submission:
    """Return the fullest notebook of this chapter, or raise Unreadable with the cause."""
    files, faults = unpack(handed_in, limits)
    names = [name for name, data in files.items() if may_be_notebook(name, data)]
    names.sort(key=lambda name: ".ipynb" not in name.lower())
    notebooks = {}
    for name in names[:_MOST_NOTEBOOKS]:
        try:
            notebooks[name] = _read(layout, name, files[name])
        except Unreadable as fault:
            if ".ipynb" in name.lower():
                faults.append(str(fault))
    if not notebooks:
        raise Unreadable("; ".join(faults[:5]) or _no_notebook(files))

    expected = f"{layout.chapter}.ipynb"

    def merit(name: str) -> tuple[int, bool, bool, str]:
        """On a tie, the later name: v2 comes after v1, and final after draft."""
        notebook = notebooks[name]
        answered = len(notebook.code) + sum(map(bool, notebook.answers.values()))
        return answered, PurePosixPath(name).name == expected, name.endswith(".ipynb"), name

    best = max(notebooks, key=merit)
    repairs = [f"Passed over: {fault}." for fault in faults[:5]]
    if len(notebooks) > 1:
        others = ", ".join(name for name in notebooks if name != best)
        repairs.append(f"Graded {best}; these have no more answers and were not: {others}.")
    elif best != expected:
        repairs.append(f"Handed in as {best}.")
    modules = {
        path.name: decode(data)
        for name, data in files.items()
        if (path := PurePosixPath(name)).parent == PurePosixPath(best).parent
        and path.suffix == ".py"
        and path.stem.isidentifier()
    }
    return Submission(best, notebooks[best], repairs + notebooks[best].repairs, modules)


def _read(layout: Layout, name: str, data: bytes) -> Rebuilt:
    parsed = parse(name, data)
    notebook, notes = rebuild(layout, parsed.cells), parsed.notes
    if parsed.chapter not in (None, layout.chapter):
        # Students paste a function or two into later chapters; that is no attempt at this one.
        if 2 * len(notebook.code) <= len(layout.exercises):
            raise Unreadable(f"{name} is the notebook of {parsed.chapter}, not of {layout.chapter}")
        notes = [f"The answers were in the notebook of {parsed.chapter}.", *notes]
    if not notebook.recognised:
        raise Unreadable(f"{name} holds none of the exercises of {layout.chapter}")
    return replace(notebook, repairs=notes + notebook.repairs)


def _no_notebook(files: Files) -> str:
    names = [name for name in files if name != TIMESTAMP]
    if not names:
        return "the submission has no files, or only hidden ones"
    return f"there is no notebook among the files: {', '.join(names[:5])}"
