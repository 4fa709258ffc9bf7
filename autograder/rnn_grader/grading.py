"""Grading a course, from what was collected to each student's page."""

from rnn_grader.collect.arrivals import derive
from rnn_grader.course.folder import Course
from rnn_grader.course.gradebook import back_up
from rnn_grader.course.settings import load_settings
from rnn_grader.grade.assignment import Assignment
from rnn_grader.grade.run import grade_chapter
from rnn_grader.grade.store import Store
from rnn_grader.grade.summary import Summary
from rnn_grader.grade.workers import Workers
from rnn_grader.pages.feedback import FeedbackWriter
from rnn_grader.scores.scorer import Scorer
from rnn_grader.wording import some


def grade(
    course: Course,
    chapter: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    confined: bool = True,
    only: list[str] | None = None,
    force: bool = False,
) -> list[Summary]:
    """Grade one chapter, or all that have submissions, and print and return their summaries.

    `only` names the students to grade, if not all.
    """
    limits = load_settings(course.root).limits
    summaries = []
    with course.lock(), Workers(jobs, scheduler, confined) as workers:
        back_up(course)
        chapters = [
            name
            for name in course.chapters(chapter)
            if course.students(name)
            or course.results(name).exists()
            or derive(course, name).arrivals
        ]
        for assignment in [Assignment.load(course, name, limits) for name in chapters]:
            pages = FeedbackWriter(Scorer(course, assignment.chapter))
            store = Store(course, assignment.chapter, pages.write)
            arrivals = pages.scorer.collected.arrivals
            store.withdraw_all_but(arrivals)
            if arrivals := {s: each for s, each in arrivals.items() if only is None or s in only}:
                summaries.append(grade_chapter(course, assignment, arrivals, workers, store, force))
                print(summaries[-1], flush=True)
    if not summaries:
        folder = course.submitted("STUDENT", chapter or "chNN")
        print(f"There is nothing to grade. `rnn-course collect` puts submissions in {folder}.")
    if strays := course.strays():
        print(f"Not graded, as they are not in a folder submitted/STUDENT/chNN: {some(strays)}")
    return summaries
