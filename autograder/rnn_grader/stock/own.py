"""Graded cells that an instructor wrote, which only nbgrader's own kernel can run."""

import hashlib
import shlex
from pathlib import Path

from rnn_grader.course.files import TIMESTAMP
from rnn_grader.course.folder import Course
from rnn_grader.grade.assignment import foreign_cells, read_notebooks


def assignments(course: Course) -> list[str]:
    """Return the course's chapters, and the instructor's own assignments."""
    return sorted(path.name for path in course.root.glob("source/[!.]*") if path.is_dir())


def needs_kernel(course: Course, name: str) -> bool:
    """Say whether this is an instructor's assignment, or a chapter with graded cells of theirs."""
    if name in course.chapters():
        return bool(foreign_cells(*read_notebooks(course, name)))
    return name in assignments(course)


def refusal(course: Course, name: str) -> str:
    """Return why an assignment that needs the kernel is not graded, and what will grade it."""
    return (
        f"{name} has graded cells of your own, which the sandbox cannot run. To run students' "
        "notebooks in nbgrader's kernel instead, where they can read and change all that you can:\n"
        f"  rnn-course grade {shlex.quote(str(course.root))} {shlex.quote(name)} --no-sandbox"
    )


def fingerprint(course: Course, name: str, student: str) -> str:
    """Return a digest of the assignment's source, a space, and one of the student's work."""
    folders = course.source(name).parent, course.submitted(student, name)
    return " ".join(map(_digest, folders))


def fingerprint_path(course: Course, name: str, student: str) -> Path:
    """Return the file that holds the fingerprint of what the kernel last graded."""
    return course.results(name) / f"{student}.kernel"


def graded_from(course: Course, name: str, student: str) -> str:
    """Return the fingerprint of what the kernel last graded, or "" if there is none."""
    path = fingerprint_path(course, name, student)
    return path.read_text(encoding="ascii", errors="replace") if path.exists() else ""


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        parts = path.relative_to(folder).parts
        if path.name != TIMESTAMP and not any(p.startswith((".", "__pycache__")) for p in parts):
            with path.open("rb") as file:
                digest.update(ascii([parts, hashlib.file_digest(file, "sha256").digest()]).encode())
    return digest.hexdigest()
