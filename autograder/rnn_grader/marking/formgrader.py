"""The course's marking page for nbgrader's formgrader."""

from pathlib import Path

from traitlets.config import Config


def configure(c: Config) -> None:
    """Show each written answer beside its guide, with maths drawn offline and HTML as text."""
    c.HTMLExporter.extra_template_paths = [str(Path(__file__).parents[1] / "pages" / "templates")]
    c.HTMLExporter.template_file = "formgrader.html.j2"
    c.HTMLExporter.filters = {"marking_view": "rnn_grader.marking.view.marking_view"}
    # For an instructor's own assignment, stock `generate_feedback` reads the same section.
    c.GenerateFeedback.HTMLExporter.template_file = "index.html.j2"
