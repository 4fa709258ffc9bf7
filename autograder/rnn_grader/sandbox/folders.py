"""Measuring and removing a scratch folder, whatever a student's code has made of it."""

import contextlib
import os
from pathlib import Path
from uuid import uuid4

_ENTRY = 4096
"""What even an empty file or folder is taken to cost, in bytes."""


def exceeds(folder: Path, room: float) -> bool:
    """Say whether a folder holds more than `room` bytes, or cannot be measured."""
    waiting = [str(folder)]
    while waiting and room >= 0:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    if (room := room - max(entry.stat(follow_symlinks=False).st_size, _ENTRY)) < 0:
                        break
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return room < 0


def remove_tree(folder: Path | str) -> None:
    """Remove a folder. `shutil.rmtree` fails on one that is locked or very deep."""
    waiting = [Path(folder)]
    with contextlib.suppress(OSError):
        while waiting:
            current = waiting.pop()
            for path in list(current.iterdir()):
                if path.is_symlink() or not path.is_dir():
                    path.unlink()
                else:
                    # Moved up beside the folder, so that no path grows too long to name.
                    path.chmod(0o700)
                    waiting.append(path.rename(Path(folder).with_name(f"rnn-{uuid4().hex}")))
            current.rmdir()
