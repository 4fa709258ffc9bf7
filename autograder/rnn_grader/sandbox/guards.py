"""Confining the process that will run a student's code, as far as this system allows."""

import contextlib
import os
import signal
import sys
from pathlib import Path

from rnn_grader.course.limits import MB, Limits
from rnn_grader.sandbox import seccomp
from rnn_grader.sandbox.landlock import Confinement, libc

SECRET_PACKAGES = ("rnn_solutions", "rnn_grader", "rnn_course")
FILES = "read and write any file that you can, the keys and the gradebook included"
CALLS = "use the network, start or stop programs, and change the permissions of your files"

_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_OPEN_FILES = 64


def prepare(readable: list[str], home: str) -> Confinement | None:
    """Do once what every child would have to, and return what to pass to `confine`."""
    if sys.platform != "linux":
        return None
    with contextlib.suppress(OSError):  # `confine` meets the error again, and reports it.
        seccomp.computation_only()
    try:
        return Confinement(readable, SECRET_PACKAGES, home)
    except OSError:
        return None


def confine(files: Confinement | None, scratch: str, limits: Limits) -> list[str]:
    """Confine this process, and return what its code can still do, each with the reason."""
    os.chdir(scratch)
    for name in ("LD_LIBRARY_PATH", "PATH"):
        os.environ.pop(name, None)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    sys.modules.update(dict.fromkeys(SECRET_PACKAGES))  # type: ignore[arg-type]
    if sys.platform != "linux":
        return [f"{harm} (the guard needs Linux)" for harm in (FILES, CALLS)]

    _limit_resources(limits)
    libc().prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    libc().prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    unguarded = [f"{FILES} (the guard needs Linux 5.13 or newer, with Landlock on)"]
    if files:
        with contextlib.suppress(OSError):
            files.enter(scratch)
            unguarded.clear()
    try:
        seccomp.load(seccomp.computation_only())
    except OSError:
        unguarded.append(f"{CALLS} (the guard needs seccomp and the library libseccomp2)")
    return unguarded


def _limit_resources(limits: Limits) -> None:
    import resource

    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    for kind, wanted in [
        (resource.RLIMIT_AS, pages * resource.getpagesize() + limits.memory_mb * MB),
        # The grader sees that a file has passed its limit; this stops it from going far past.
        (resource.RLIMIT_FSIZE, (max(limits.disk_mb, limits.output_mb) + 1) * MB),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        ceiling = resource.getrlimit(kind)[1]
        value = int(min(wanted, sys.maxsize if ceiling == resource.RLIM_INFINITY else ceiling))
        resource.setrlimit(kind, (value, value))
