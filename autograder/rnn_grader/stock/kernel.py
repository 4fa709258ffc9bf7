"""`rnn-course grade --no-sandbox` for an instructor's own cells: nbgrader's own autograder."""

from contextlib import suppress

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.apps import NbGrader
from nbgrader.converters import Autograde, BaseConverter, NbGraderException
from traitlets.config import Config

from rnn_grader.collect.arrivals import derive
from rnn_grader.course.folder import COURSE_ID, Course, write_file
from rnn_grader.stock.own import fingerprint, fingerprint_path, graded_from
from rnn_grader.wording import count, some


def grade_in_kernel(course: Course, name: str) -> None:
    """Run each submission that is new or has changed, unconfined, and print a summary."""
    app = NbGrader()
    app.load_cwd_config = False
    app.config_file = str(course.root / "nbgrader_config")
    app.initialize([], root=str(course.root))
    app.update_config(Config({"Autograde": {"exporter_class": NotebookExporter, "force": True}}))
    app.coursedir.assignment_id = name
    fresh, failed = 0, []
    with course.lock():
        if name in course.chapters():
            derive(course, name)
        students = course.students(name)
        for student in students:
            before, now = graded_from(course, name, student), fingerprint(course, name, student)
            if before == now and course.autograded(student, name).parent.exists():
                continue
            fresh += 1
            app.coursedir.student_id = student
            try:
                BaseConverter.start(Autograde(coursedir=app.coursedir, parent=app))
            except NbGraderException:
                failed.append(student)
                continue
            if before and before.split()[1:] != now.split()[1:]:
                _reopen_marks(course, name, student)
            write_file(fingerprint_path(course, name, student), now)
    print(
        f"{name}: {count(len(students), 'submission')}, {fresh} new or changed. "
        f"{len(students) - len(failed)} graded in nbgrader's kernel, with no sandbox."
    )
    if failed:
        print(f"  No grade, for the causes above ({len(failed)}): {some(failed)}")


def _reopen_marks(course: Course, name: str, student: str) -> None:
    """nbgrader lets a mark stand over work that has changed since."""
    with Gradebook(f"sqlite:///{course.gradebook}", COURSE_ID) as book, suppress(MissingEntry):
        for notebook in book.find_submission(name, student).notebooks:
            for grade in notebook.grades:
                if grade.manual_score is not None or grade.extra_credit:
                    grade.needs_manual_grade = True
        book.db.commit()
