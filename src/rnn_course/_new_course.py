"""Filling a course folder with whatever it lacks. Nothing that an instructor made is replaced."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from rnn_grader._keys import build_key
from rnn_grader.course.folder import Course, write_file
from rnn_grader.course.gradebook import released
from rnn_grader.course.settings import TEMPLATE, load_settings

from rnn_course._chapter import CHAPTERS, load
from rnn_course._handout import handout_zip, kit_files, public_key
from rnn_course._notebook import source_notebook
from rnn_kit._checker.keys import key_path
from rnn_kit._errors import UserError

_CONFIG = """\
# Gives nbgrader this course's keys, and mends damaged submissions. Your own settings go below.
from pathlib import Path

from rnn_grader.stock import configure

c = get_config()
configure(c, Path(__file__).parent)
"""


def create_course(root: Path | str, chapters: Sequence[str] | None = None) -> Course:
    """Return the course at `root`, made or completed. By default it has every chapter."""
    outlines = [load(name) for name in chapters or CHAPTERS]
    course = Course.create(root)
    with course.lock():
        if not course.settings.exists():
            write_file(course.settings, TEMPLATE)
        settings = load_settings(course.root)
        _configure(course.root / "nbgrader_config.py")
        (course.root / "submitted").mkdir(exist_ok=True)
        seed = _seed(course)
        for chapter in outlines:
            name = chapter.name
            _keys(course, chapter.exercises, seed)
            if not course.source(name).exists():
                write_file(course.source(name), json.dumps(source_notebook(name), indent=1) + "\n")
            _release(course, name)
            for path, content in kit_files([name]).items():
                _update(course.release(name).parent / path, content)
            hand_in = settings.hand_in_text(name, [*chapter.exercises, *chapter.questions])
            notebooks = {name: course.release(name).read_bytes()}
            _update(course.handout(name), handout_zip([name], notebooks, hand_in))
    return course


def _configure(path: Path) -> None:
    own = path.read_bytes() if path.exists() else b""
    if b"rnn_grader.stock" not in own:
        write_file(path, _CONFIG.encode() + own.removeprefix(b"\xef\xbb\xbf"))


def _seed(course: Course) -> int:
    """Return the secret that this course's hidden cases are drawn from."""
    course.keys.mkdir(mode=0o700, exist_ok=True)
    path = course.keys / "seed.txt"
    if not path.exists():
        write_file(path, f"{secrets.randbits(128)}\n")
    if not (text := path.read_bytes().strip()).isdigit():
        raise UserError(f"{path} is damaged. Remove it; the keys that are there will be kept.")
    return int(text)


def _keys(course: Course, exercises: Sequence[str], seed: int) -> None:
    for name in exercises:
        if not (path := key_path(course.keys, name, hidden=False)).exists():
            write_file(path, public_key(name).to_json())
        if not (path := key_path(course.keys, name, hidden=True)).exists():
            write_file(path, build_key(name, seed).to_json())


def _release(course: Course, chapter: str) -> None:
    """Release a chapter if it never was, or if its source has been edited since."""
    source, target = course.source(chapter), course.release(chapter)
    outdated = not target.exists() or source.stat().st_mtime > target.stat().st_mtime
    if outdated or not course.gradebook.exists() or chapter not in released(course):
        from rnn_grader.course.release import create_gradebook, release

        if not course.gradebook.exists():
            create_gradebook(course)
        release(course, chapter, replace=outdated)


def _update(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_file(path, content)
