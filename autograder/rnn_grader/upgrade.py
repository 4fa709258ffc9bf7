"""Opening a course of any released format."""

from pathlib import Path

from rnn_grader.course.folder import Course


def open_course(root: Path | str) -> Course:
    """Return the course at `root`, in today's format."""
    return Course.open(root)
