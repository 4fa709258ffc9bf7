"""Grading a chapter: every submission that is new, has changed, or waits for another try."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from typing import NoReturn

from tqdm import tqdm

from rnn_grader.collect.arrivals import Arrival
from rnn_grader.course.folder import Course
from rnn_grader.course.results import Result
from rnn_grader.grade.assignment import Assignment
from rnn_grader.grade.job import Graded
from rnn_grader.grade.stale import read_submission
from rnn_grader.grade.store import Store
from rnn_grader.grade.summary import Summary
from rnn_grader.grade.workers import Task, Workers


def grade_chapter(
    course: Course,
    assignment: Assignment,
    arrivals: dict[str, Arrival],
    workers: Workers,
    store: Store,
    force: bool = False,
) -> Summary:
    """Grade these students' work; with `force`, even what has a result."""
    summary = Summary(assignment.chapter)
    retried: dict[str, Result] = {}

    @cache
    def bar() -> "tqdm[NoReturn]":
        """Made late, so that the line on the sandbox comes before it."""
        pause = 0.1 if sys.stderr.isatty() else 10
        shown = tqdm(
            total=len(arrivals), desc=summary.chapter, unit=" notebooks", mininterval=pause
        )
        return stack.enter_context(shown)

    def keep(graded: Graded) -> None:
        store.add(graded)
        summary.count(graded.result)
        summary.fresh += retried.pop(graded.result.student, None) != graded.result

    def collect() -> None:
        for graded in workers.finished():
            keep(graded)
        store.tick()
        bar().update(summary.total - bar().n)

    with ExitStack() as stack:
        for student, arrival in arrivals.items():
            blank, files = read_submission(course, assignment, student)
            time = arrival.time.isoformat() if arrival.time else None
            blank = replace(blank, timestamp=time, repairs=arrival.left_out)
            result = None if force else store.finished(blank)
            if result and not store.waits(result):
                summary.count(result)
            elif blank.cause:
                keep(Graded(blank))
            else:
                retried |= {student: result} if result else {}
                workers.submit(Task(assignment, blank, files))
            while workers.full():
                collect()
        while workers.busy:
            collect()
        store.flush()
        if summary.fresh:
            bar().update(summary.total - bar().n)
    summary.to_mark = store.waiting()
    return summary
