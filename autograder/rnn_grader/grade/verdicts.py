"""From a mended notebook to a verdict on each exercise.

The hidden cases run first, and give the scores. Whatever lost points is then run on the public
cases in a new process, which has seen no hidden input and so cannot put one in the feedback.
"""

from dataclasses import dataclass, replace

from rnn_grader.course.limits import Limits
from rnn_grader.course.results import Exercise
from rnn_grader.grade.assignment import Opened
from rnn_grader.grade.execution import Execution, Ran
from rnn_grader.grade.program import Step, program
from rnn_grader.repair.submission import Submission
from rnn_grader.sandbox.launch import Launcher
from rnn_grader.sandbox.session import Session
from rnn_kit._checker import Verdict, explain, judge
from rnn_kit._checker.results import printable

_MOST_NOTES = 10
_REFUSALS = {
    "SystemExit": ("exit", "It calls exit(), which ends the answer without a result."),
    "NoKeyboard": ("input", "It calls input(), which nobody can answer during grading."),
}


@dataclass(frozen=True)
class Marked:
    """The exercises' results; notes for the instructor; and what to show under each piece."""

    exercises: dict[str, Exercise]
    notes: list[str]
    remarks: dict[int, list[str]]
    unguarded: list[str]


def mark(assignment: Opened, submission: Submission, limits: Limits, launcher: Launcher) -> Marked:
    """Run a submission in the sandbox, and judge it out here."""
    checks, names = assignment.checks, assignment.layout.exercises
    steps = program(assignment.layout, submission.notebook)
    execution = Execution(
        steps, limits, lambda: Session(launcher, limits, steps.cells, submission.modules)
    )
    hidden = execution.run({name: checks[name, True].request for name in names})
    verdicts = {name: judge(checks[name, True].key, got) for name, got in hidden.outcomes.items()}
    lost = [name for name, verdict in verdicts.items() if verdict.status != "passed"]
    public = execution.run({name: checks[name, False].request for name in lost})
    skipped = {
        step: f"line {step.line} was left out because {why}"
        for step, why in execution.skipped.items()
    }
    troubles = public.errors | skipped

    exercises = {}
    for name in names:
        if stopped := hidden.stopped.get(name):
            verdict = Verdict.failure(checks[name, True].key, f"It was stopped because {stopped}.")
            limit: str | None = stopped.limit
        else:
            verdict, limit = _explained(assignment, name, verdicts[name], public)
        code = submission.notebook.code.get(name, "")
        if verdict.status in ("failed", "not_started"):
            verdict = _with_troubles(verdict, name, troubles)
            blocks = (why.limit for step, why in execution.skipped.items() if name in step.serves)
            limit = limit or next(blocks, None)
        exercises[name] = Exercise(
            verdict.status,
            verdict.score,
            verdict.max_score,
            verdict.message,
            verdict.mistake,
            limit,
            code,
        )

    remarks: dict[int, list[str]] = {}
    for step, text in troubles.items():
        remarks.setdefault(step.piece, []).append(text)
    notes = [
        f"`{_opening(step)}` was left out because {why}." for step, why in execution.skipped.items()
    ]
    if execution.hurried:
        notes.insert(0, "The notebook was slow, so code that no answer uses was left out.")
    return Marked(exercises, notes[:_MOST_NOTES], remarks, execution.unguarded)


def _explained(
    assignment: Opened, name: str, graded: Verdict, public: Ran
) -> tuple[Verdict, str | None]:
    """Return a verdict with the public cases' account of it, and the limit that it met."""
    if stopped := public.stopped.get(name):
        return _add(
            graded, f"On the public cases, it was stopped because {stopped}."
        ), stopped.limit
    if name not in public.outcomes:
        return graded, None
    outcomes = public.outcomes[name]
    shown = judge(assignment.checks[name, False].key, outcomes)
    verdict = shown if graded.status == shown.status == "not_started" else explain(graded, shown)
    for kind, (limit, sentence) in _REFUSALS.items():
        if _crashed_with(outcomes, kind):
            return _add(verdict, sentence), limit
    return verdict, None


def _crashed_with(outcomes: object, kind: str) -> bool:
    for outcome in outcomes if isinstance(outcomes, list) else []:
        match outcome:
            case {"crash": {"type": found}} if found == kind:
                return True
    return False


def _with_troubles(verdict: Verdict, name: str, troubles: dict[Step, str]) -> Verdict:
    """Name the code that an answer depends on and that did not run, such as its own cell."""
    causes = [(step, text) for step, text in troubles.items() if name in step.serves][:3]
    if causes and verdict.status == "not_started" and "no function called" in verdict.message:
        verdict = replace(verdict, status="failed", message=f"{name}: its cell did not run")
    for step, text in causes:
        verdict = _add(verdict, f"In the cell with `{_opening(step)}`, {text}.")
    return verdict


def _add(verdict: Verdict, sentence: str) -> Verdict:
    return replace(verdict, message=f"{verdict.message}\n  {sentence}")


def _opening(step: Step) -> str:
    return printable(step.text.strip().partition("\n")[0], 60)
