"""Setting up stock nbgrader for a course. Its `nbgrader_config.py` calls `configure`."""

import glob
import os
from pathlib import Path
from types import SimpleNamespace

import nbgrader.apps.api
import nbgrader.apps.autogradeapp
import nbgrader.converters.base
from traitlets.config import Config

from rnn_grader.course.folder import COURSE_ID, Course
from rnn_grader.marking import formgrader
from rnn_grader.stock.autograde import MendingAutograde

__all__ = ["configure"]


def configure(c: Config, root: Path) -> None:
    """Point nbgrader at the course and its keys, and have `autograde` mend each submission."""
    course = Course.open(root)
    os.environ["RNN_COURSE_KEYS"] = str(course.keys)
    c.CourseDirectory.setdefault("root", str(course.root))
    c.CourseDirectory.setdefault("course_id", COURSE_ID)
    # No setting chooses the converter, and a preprocessor never sees a zipped or renamed file.
    nbgrader.apps.api.Autograde = nbgrader.apps.autogradeapp.Autograde = MendingAutograde
    _take_literally(str(course.root))
    formgrader.configure(c)


def _take_literally(root: str) -> None:
    """nbgrader reads the course's path as a pattern, and so finds nothing in "RNN [2026]"."""

    def find(pattern: str) -> list[str]:
        return glob.glob(pattern.replace(root, glob.escape(root), 1))  # noqa: PTH207

    if glob.escape(root) != root:
        nbgrader.apps.api.glob = nbgrader.converters.base.glob = SimpleNamespace(glob=find)
