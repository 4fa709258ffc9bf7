"""Confining the process that will run a student's code.

As a program, it tries Linux's guards on itself, and fails if any is missing.
"""

import os
import signal
import sys
from pathlib import Path
from typing import Any

from rnn_grader.course.limits import MB, Limits
from rnn_grader.sandbox import seccomp
from rnn_grader.sandbox.landlock import Confinement, libc

SECRET_PACKAGES = ("rnn_solutions", "rnn_grader", "rnn_course")

_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_OPEN_FILES = 64


def prepare(readable: list[str], home: str) -> Confinement:
    """Do once what every child would have to, and return what to pass to `confine`."""
    seccomp.computation_only()
    return Confinement(readable, SECRET_PACKAGES, home)


def confine(files: Confinement | None, opening: dict[str, Any]) -> None:
    """Limit this process, and with `files` put it behind both guards, or raise OSError."""
    scratch = opening["scratch"]
    os.chdir(scratch)
    for name in ("LD_LIBRARY_PATH", "PATH"):
        os.environ.pop(name, None)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    sys.modules.update(dict.fromkeys(SECRET_PACKAGES))  # type: ignore[arg-type]
    if sys.platform == "linux":
        _limit_resources(Limits(**opening["limits"]))
        libc().prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if files:
        _guard(files, scratch)


def _guard(files: Confinement, scratch: str) -> None:
    libc().prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    files.enter(scratch)
    seccomp.load(seccomp.computation_only())


def _limit_resources(limits: Limits) -> None:
    import resource

    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    for name, kind, wanted in [
        ("memory", resource.RLIMIT_AS, pages * resource.getpagesize() + limits.memory_mb * MB),
        # The grader sees that a file has passed its limit; this stops it from going far past.
        ("a file's size", resource.RLIMIT_FSIZE, (limits.disk_mb + 1) * MB),
        ("open files", resource.RLIMIT_NOFILE, _OPEN_FILES),
        ("core files", resource.RLIMIT_CORE, 0),
    ]:
        value, ceiling = int(min(wanted, sys.maxsize)), resource.getrlimit(kind)[1]
        if ceiling != resource.RLIM_INFINITY and ceiling < value:
            raise OSError(f"this account's ulimit on {name} is below the course's limit")
        resource.setrlimit(kind, (value, value))


if __name__ == "__main__":
    nowhere = str(Path(__file__).parent)
    _guard(prepare([], nowhere), nowhere)
    os._exit(0)
