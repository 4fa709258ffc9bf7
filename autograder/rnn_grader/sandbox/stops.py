"""Why a child gave no answer, and whose doing that was."""

import errno
import os
import signal

from rnn_grader.course.limits import Limits

MOST_THREADS = 200

_OWN_SIGNALS = ("SEGV", "BUS", "FPE", "ILL", "ABRT", "TRAP", "SYS", "PIPE", "XFSZ", "ALRM")
_TERMINATED = (1, 15, 0xC000013A)
"""What Windows gives as the status of a process that another has ended."""
_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO, errno.EROFS)
_MACHINE_ERRORS = [os.strerror(number).encode() for number in _FAULTS]


class Stopped(Exception):
    """The child is of no more use. The message completes "It was stopped because ..."."""

    def __init__(self, limit: str, reason: str) -> None:
        super().__init__(reason)
        self.limit = limit


class Disturbed(Exception):
    """The machine, not the student, kept a child from answering. The message is the cause."""


def past(limit: object, limits: Limits) -> Stopped:
    """Return the stop at a limit. The child may have named it, so it may be anything."""
    reasons = {
        "memory": f"it needed more than {limits.memory_mb:g} MB (the memory limit)",
        "output": f"it printed more than {limits.output_mb:g} MB (the output limit)",
        "disk": f"it wrote more than {limits.disk_mb:g} MB (the disk limit)",
        "threads": f"it ran more than {MOST_THREADS} threads (the limit)",
        "exit": "it made Python exit",
        "crash": "it crashed Python",
    }
    if isinstance(limit, str) and limit in reasons:
        return Stopped(limit, reasons[limit])
    return Stopped("exit", "it interrupted Python")


def ending(status: int) -> Stopped | Disturbed:
    """Return what it means that a child ended with this status, unasked."""
    if os.name == "nt" and status in _TERMINATED:
        return Disturbed("the sandbox was ended from outside")
    if status >= 0:
        return Stopped("exit", "it made Python exit")
    cause = signal.strsignal(-status)
    if any(getattr(signal, f"SIG{name}") == -status for name in _OWN_SIGNALS):
        return Stopped("crash", f"it crashed Python ({cause})")
    return Disturbed(f"the sandbox was ended from outside, or for lack of memory ({cause})")


def check_errors(reply: bytes) -> None:
    """Raise Disturbed if a reply tells of an error that only the machine can have caused."""
    if b"[Errno " in reply:
        for error in _MACHINE_ERRORS:
            if error in reply:
                raise Disturbed(f"the temporary folder could not be used ({error.decode()})")
