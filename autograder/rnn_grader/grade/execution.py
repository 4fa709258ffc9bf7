"""Running a program in the sandbox, and going on past whatever stops it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rnn_grader.course.limits import Limits
from rnn_grader.grade.program import Program, Step
from rnn_grader.sandbox.session import Session, Stopped
from rnn_kit._checker.results import printable

_PATIENCE = 3
"""After this many time limits' worth of statements, only those that answers use are run."""


@dataclass
class Ran:
    """What one pass gave. Only `stopped` is in our own words; the rest came from the child."""

    outcomes: dict[str, Any] = field(default_factory=dict)
    errors: dict[Step, str] = field(default_factory=dict)
    stopped: dict[str, Stopped] = field(default_factory=dict)


class Execution:
    """The passes over one submission. A statement that is stopped once is not run again."""

    def __init__(self, program: Program, limits: Limits, start: Callable[[], Session]) -> None:
        self._program, self._limits, self._start = program, limits, start
        self._deadline = time.monotonic() + limits.submission_seconds
        self._spare = min(_PATIENCE * limits.seconds, limits.submission_seconds / 4)
        self.skipped: dict[Step, Stopped] = {}
        self.hurried = False
        self.unguarded: list[str] = []

    def run(self, requests: Mapping[str, bytes]) -> Ran:
        """Run the cases of these exercises, each where its check stands in the notebook."""
        ran, waiting = Ran(), dict(requests)
        suspects: set[str] = set()
        while waiting:
            if time.monotonic() > self._deadline:
                seconds = self._limits.submission_seconds
                late = Stopped(
                    "time", f"the notebook had used all its {seconds:g} s (the time limit)"
                )
                ran.stopped |= dict.fromkeys(waiting, late)
                break
            alone = next((name for name in waiting if name in suspects), None)
            stop = self._attempt(waiting, ran, alone)
            if stop is None:
                continue
            step, stopped = stop
            if isinstance(step, Step):
                self.skipped[step] = stopped
            elif alone or stopped.limit == "time":
                ran.stopped[step] = stopped
                del waiting[step]
            else:
                # Other code may have used up the memory, or left something behind.
                suspects.add(step)
        return ran

    def _attempt(
        self, waiting: dict[str, bytes], ran: Ran, alone: str | None
    ) -> tuple[Step | str, Stopped] | None:
        """Run from the top in a new child, and return the step that stopped it, if any did.

        With `alone`, run only that exercise and the statements that it uses.
        """
        with self._start() as session:
            self.unguarded = session.unguarded
            for step in self._program.steps:
                done = not waiting or (alone and alone not in waiting)
                if done or time.monotonic() > self._deadline:
                    break
                try:
                    if isinstance(step, Step):
                        if step not in self.skipped and (not alone or alone in step.serves):
                            self._statement(session, step, ran)
                    elif step in waiting and alone in (None, step):
                        reply = session.ask(waiting[step], self._limits.seconds)
                        ran.outcomes[step] = reply.get("outcomes")
                        del waiting[step]
                except Stopped as stopped:
                    return step, stopped
        return None

    def _statement(self, session: Session, step: Step, ran: Ran) -> None:
        if self._spare < 0 and not step.serves:
            self.hurried = True
            return
        began = time.monotonic()
        try:
            request = {"cell": step.cell, "line": step.line, "text": step.text}
            reply = session.ask(request, self._limits.seconds)
        finally:
            self._spare -= time.monotonic() - began
        if "error" in reply:
            ran.errors[step] = printable(f"line {reply.get('line')}: {reply['error']}", 300)
