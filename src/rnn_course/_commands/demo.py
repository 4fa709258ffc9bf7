"""Build the site, make a course, and grade a class of made-up students."""

import argparse
from pathlib import Path

_CHAPTER = "ch05"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default="demo", metavar="DIR", help="default: demo"
    )


def run(args: argparse.Namespace) -> int:
    from rnn_grader.course.folder import Course

    from rnn_course._cli import main
    from rnn_course._commands.book import serve_command
    from rnn_course._sample_class import write_sample_class

    folder: Path = args.folder
    course, download, roster = folder / "course", folder / "download", folder / "roster.csv"
    notebooks, grades, site = folder / "notebooks", folder / "grades.csv", course / "book"
    write_sample_class(_CHAPTER, download, roster)
    steps: list[list[str | Path]] = [
        ["notebooks", notebooks],
        ["init", course],
        ["collect", course, _CHAPTER, download, "--roster", roster],
        ["grade", course, _CHAPTER],
        ["export", course, _CHAPTER, "--out", grades],
        ["book", "--out", site],
        ["report", course],
    ]
    for step in steps:
        print("\n$ rnn-course", *step, flush=True)
        if status := main(list(map(str, step))):
            return status
    print(
        f"""
What to open (the students are made up):
  The book       {serve_command(site)}
                 and then http://127.0.0.1:8000
  The notebooks  jupyter lab "{notebooks}"
  The class      {course / "report.html"}
  Feedback       {Course.open(course).feedback("sample3", _CHAPTER)}
  The grades     {grades}"""
    )
    return 0
