"""`course.toml`: due dates, the late policy, extensions, points, aliases and limits."""

from rnn_grader.course.settings.policy import Settings
from rnn_grader.course.settings.reading import load_settings
from rnn_grader.course.settings.template import TEMPLATE
from rnn_grader.course.settings.values import find_zone

__all__ = ["TEMPLATE", "Settings", "find_zone", "load_settings"]
