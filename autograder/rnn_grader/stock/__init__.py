"""What nbgrader's own commands do in a course. Its `nbgrader_config.py` calls `configure`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from rnn_grader.course.folder import COURSE_ID, Course

if TYPE_CHECKING:
    from traitlets.config import Config

__all__ = ["configure"]


def configure(c: "Config", root: Path) -> None:
    """Point nbgrader at the course, and give its commands and buttons to our grader.

    It reads nothing in the course: nbgrader goes on without a configuration that raises, so a
    damaged course is left for each command to refuse.
    """
    from rnn_grader.marking import formgrader
    from rnn_grader.stock import hooks

    course = Course(root.resolve())
    hooks.install(course.root)
    os.environ["RNN_COURSE_KEYS"] = str(course.keys)
    c.CourseDirectory.setdefault("root", str(course.root))
    c.CourseDirectory.setdefault("course_id", COURSE_ID)
    formgrader.configure(c)
