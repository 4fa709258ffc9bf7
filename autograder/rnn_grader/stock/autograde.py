"""Stock `nbgrader autograde`, on submissions mended as `rnn-course grade` mends them.

It still runs students' code in an ordinary kernel, with all the instructor's rights.
"""

import io
import json
from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import Execute

from rnn_grader.course.files import Unreadable, read_folder
from rnn_grader.course.folder import Course, write_file
from rnn_grader.course.limits import Limits
from rnn_grader.course.settings import load_settings
from rnn_grader.grade.assignment import foreign_cells, read_notebooks
from rnn_grader.repair.output import as_notebook
from rnn_grader.repair.submission import take_in
from rnn_grader.stock import kernel
from rnn_kit._errors import UserError


class _Execute(Execute):  # type: ignore[misc]
    extra_arguments: list[str]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.extra_arguments = [*self.extra_arguments, f"--ext={kernel.__name__}"]


class _Exporter(NotebookExporter):
    """Reads a mended notebook in place of the submitted file, which is never changed."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self.mended: dict[str, str] = {}

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        if filename in self.mended:
            return self.from_file(io.StringIO(self.mended.pop(filename)), resources, **options)
        return super().from_filename(filename, resources, **options)


class MendingAutograde(Autograde):  # type: ignore[misc]
    """Any assignment that is not one of the course's chapters is left to nbgrader."""

    autograde_preprocessors: list[type]

    def start(self) -> None:
        self._unreadable: list[str] = []
        try:
            if self._chapter:
                self.autograde_preprocessors = [
                    _Execute if step is Execute else step for step in self.autograde_preprocessors
                ]
                self.exporter_class = _Exporter
                self.coursedir.ignore = [*self.coursedir.ignore, "rnn_kit"]
            super().start()
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        finally:
            for line in self._unreadable:
                self.log.error("%s", line)

    @cached_property
    def _course(self) -> Course:
        return Course(Path(self.coursedir.root))

    @cached_property
    def _limits(self) -> Limits:
        return load_settings(self._course.root).limits

    @cached_property
    def _chapter(self) -> Any:
        """The assignment's layout and source notebook; None if we cannot mend it."""
        if self.coursedir.assignment_id not in self._course.chapters():
            return None
        notebooks = read_notebooks(self._course, self.coursedir.assignment_id)
        return None if foreign_cells(*notebooks) else notebooks

    def init_notebooks(self) -> None:
        """Take every submission's folder, whatever its files are called."""
        chapter = self.coursedir.assignment_id
        students = self._course.students(chapter) if self._chapter else []
        folders = [
            self._format_source(chapter, student)
            for student in students
            if self.coursedir.student_id in ("*", student)
        ]
        self.assignments = {folder: [str(Path(folder, f"{chapter}.ipynb"))] for folder in folders}
        if not folders:
            super().init_notebooks()

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        """Mend the submission; pass over one that is unreadable, so that it gets no grade."""
        wanted = super().init_destination(assignment_id, student_id)
        if not (wanted and self._chapter):
            return wanted
        layout, source = self._chapter
        try:
            files = read_folder(Path(self._format_source(assignment_id, student_id)), self._limits)
            submission = take_in(layout, files, self._limits)
        except Unreadable as fault:
            self._unreadable.append(f"No grade for {student_id}: {fault}.")
            return False
        for repair in submission.repairs:
            self.log.warning("%s: %s", student_id, repair)
        notebook = as_notebook(layout, source, submission.notebook)
        self.exporter.mended[self.notebooks[0]] = json.dumps(notebook)
        for name, text in submission.modules.items():
            write_file(Path(self._format_dest(assignment_id, student_id), name), text)
        return True
