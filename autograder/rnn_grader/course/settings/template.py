"""The `course.toml` of a new course."""

from dataclasses import asdict

from rnn_grader.course.limits import Limits
from rnn_grader.course.settings.policy import HAND_IN

_LIMITS = "\n".join(f"# {name} = {value}" for name, value in asdict(Limits()).items())

TEMPLATE = f"""\
# The course's settings. Remove the # from the lines that you need.
# Every command uses them as they are now. Dates, penalties and points need no new grading.

# The zone of the dates below, and of the times in an LMS download.
# timezone = "America/New_York"

# Where the book is published. Feedback pages and the report link to it.
# book = "https://example.edu/rnn/"

# Goes into each hand-out, with its due date, when you run `rnn-course init` again.
# hand_in = "{HAND_IN}"

[due]
# ch05 = "2026-10-05 23:59"

[late]
# percent_per_day = 10  # Of the score earned, for each 24 hours begun.
# max_percent = 50
# grace_minutes = 15

[extensions]
# By student id, user name or email: a new due date, or a number of days.
# ch05."0012345" = "2026-10-08 23:59"
# all."0012346" = 2

[points]
# What an exercise or a written question is worth. 0 drops it, and keeps its marks.
# bptt = 6
# sgd_step = 0

[aliases]
# Whose is a file that `rnn-course collect` could not place? It prints the line to put here.
# "4104" = "0012348"
# "ch05/4105" = ["0012345", "0012346"]  # A group's work, in one chapter.

[limits]
{_LIMITS}
"""
