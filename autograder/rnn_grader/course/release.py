"""Making a gradebook and a release, with nbgrader's own code."""

import sqlite3
from contextlib import closing

import nbformat
from alembic.script import ScriptDirectory
from nbgrader import preprocessors as steps
from nbgrader.api import Base, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine

from rnn_grader.course.folder import COURSE_ID, Course, write_file
from rnn_kit._errors import UserError

# Those of `generate_assignment`. It removes the release folder first, and we must not.
_STEPS = (
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.CheckCellMetadata,
    steps.ComputeChecksums,
    steps.SaveCells,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
    steps.CheckCellMetadata,
)


def create_gradebook(course: Course) -> None:
    """Write an empty gradebook. nbgrader's own way fails unless `alembic` is on the PATH."""
    partial = course.gradebook.with_name(".gradebook.partial")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as db:
        Base.metadata.create_all(create_engine("sqlite://", creator=lambda: db))
        db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        db.execute("INSERT INTO alembic_version VALUES (?)", [head])
        db.commit()
    partial.replace(course.gradebook)


def release(course: Course, chapter: str, replace: bool) -> None:
    """Enter a source notebook in the gradebook, and with `replace` write its release."""
    url = f"sqlite:///{course.gradebook}"
    with Gradebook(url, COURSE_ID) as gradebook:
        gradebook.update_or_create_assignment(chapter)
    resources = {"nbgrader": {"notebook": chapter, "assignment": chapter, "db_url": url}}
    try:
        notebook = nbformat.read(course.source(chapter), as_version=4)
        for step in _STEPS:
            notebook, resources = step().preprocess(notebook, resources)
    except (ValueError, RuntimeError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"nbgrader cannot release {course.source(chapter)}: {cause}") from None
    if replace:
        write_file(course.release(chapter), nbformat.writes(notebook) + "\n")
