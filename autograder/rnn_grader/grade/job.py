"""Grading one submission. A job needs no file of the course, so it can run on any machine."""

import json
import textwrap
from dataclasses import dataclass, field, replace

from rnn_grader.collect.timestamp import read_timestamp
from rnn_grader.course.files import Files, Unreadable
from rnn_grader.course.limits import Limits
from rnn_grader.course.outline import check_id
from rnn_grader.course.results import Result
from rnn_grader.grade.assignment import Assignment, Opened, opened
from rnn_grader.grade.verdicts import Marked, mark
from rnn_grader.repair.output import as_notebook
from rnn_grader.repair.rebuild import Rebuilt
from rnn_grader.repair.submission import take_in
from rnn_grader.sandbox.launch import launcher
from rnn_grader.sandbox.session import Session, Stopped
from rnn_kit._errors import UserError

_WIDTH = 100


@dataclass(frozen=True)
class Graded:
    """A result, its notebook for formgrader, and what the student's code was not kept from."""

    result: Result
    notebook: str = ""
    unguarded: list[str] = field(default_factory=list)


def unguarded() -> list[str]:
    """Return what a student's code could do on this machine that it should not."""
    try:
        with Session(launcher(), Limits(), {}, {}) as session:
            return session.unguarded
    except (Stopped, OSError) as error:
        raise UserError(f"The sandbox does not start on this machine: {error}.") from None


def grade_submission(assignment: Assignment, blank: Result, files: Files) -> Graded | None:
    """Return `blank`, which names the student, filled in. A failure here costs no one else.

    None asks for the job again, with the whole assignment in place of its stub.
    """
    if (chapter := opened(assignment)) is None:
        return None
    timestamp, notes = read_timestamp(files)
    result = replace(blank, timestamp=timestamp)
    try:
        submission = take_in(chapter.layout, files, assignment.limits)
        marked = mark(chapter, submission, assignment.limits, launcher())
    except Unreadable as fault:
        return Graded(replace(result, status="unreadable", cause=str(fault)))
    except Exception as error:
        cause = f"the grader failed on it ({type(error).__name__}: {error}), and will try again"
        return Graded(replace(result, status="unreadable", cause=cause, fingerprint=""))
    result = replace(
        result,
        status="graded",
        file=submission.file,
        repairs=submission.repairs + notes + marked.notes,
        exercises=marked.exercises,
        answers=submission.notebook.answers,
    )
    return Graded(
        result, _autograded(chapter, submission.notebook, marked, result), marked.unguarded
    )


def _autograded(chapter: Opened, rebuilt: Rebuilt, marked: Marked, result: Result) -> str:
    """Return the notebook as if it had run: each test cell shows its message and its score."""
    notebook = as_notebook(chapter.layout, chapter.source, rebuilt)
    tests = {check_id(name): exercise for name, exercise in marked.exercises.items()}
    for number, cell in enumerate(notebook["cells"]):
        if number in marked.remarks:
            cell["outputs"] = [_stream("stderr", marked.remarks[number])]
        elif exercise := tests.get(cell["id"]):
            score = {"data": {"text/plain": f"{exercise.score:g}"}, "metadata": {}}
            cell["outputs"] = [
                _stream("stdout", exercise.message.splitlines()),
                {"output_type": "execute_result", "execution_count": None, **score},
            ]
    if result.repairs:
        cell = {"cell_type": "code", "id": "grading-notes", "metadata": {}, "execution_count": None}
        notes = {
            "source": "# Notes from the grader",
            "outputs": [_stream("stdout", result.repairs)],
        }
        notebook["cells"].insert(0, cell | notes)
    return json.dumps(notebook)


def _stream(name: str, lines: list[str]) -> dict[str, str]:
    wrapped = (
        line if len(line) <= _WIDTH else textwrap.fill(line, _WIDTH, subsequent_indent="    ")
        for line in lines
    )
    return {"output_type": "stream", "name": name, "text": "\n".join(wrapped) + "\n"}
