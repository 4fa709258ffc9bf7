"""The guard on system calls: only those that a computation needs are allowed.

So there are no sockets, no new processes, no signals to others, and no change to a file's mode,
owner or times, which Landlock leaves open.
"""

import ctypes
import errno
import os
import struct
from functools import cache

from rnn_grader.sandbox.landlock import libc

_PLAIN = """
read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
getdents getdents64 getcwd chdir fchdir umask ftruncate
mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
brk mmap munmap mremap mprotect madvise mbind
futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity getcpu
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending sigaltstack restart_syscall
alarm getitimer setitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
clock_gettime clock_getres gettimeofday time times getrusage getrlimit
getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom exit exit_group
"""
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_OPTIMIZE, _AS_TREE = 8, 2
_EQUAL, _MASKED = 4, 7
_CLONE_THREAD = 0x10000
# F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC. F_SETOWN would send signals.
_FCNTL = (0, 1, 2, 3, 4, 1030)


class _Test(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


class Filter:
    """A filter under construction, through libseccomp, which knows each processor's numbers."""

    def __init__(self, default: int) -> None:
        self._library = ctypes.CDLL("libseccomp.so.2")
        self._library.seccomp_init.restype = ctypes.c_void_p
        self._filter = ctypes.c_void_p(self._library.seccomp_init(ctypes.c_uint32(default)))
        # As a tree, the filter loads faster. Before libseccomp 2.5, this fails and does no harm.
        self._library.seccomp_attr_set(self._filter, _OPTIMIZE, _AS_TREE)

    def add(self, action: int, call: str, *tests: tuple[int, int, int, int]) -> None:
        """Take `action` on a call whose arguments pass all the tests."""
        number = self._library.seccomp_syscall_resolve_name(call.encode())
        if number >= 0:  # Otherwise this processor has no such call.
            array = (_Test * len(tests))(*(_Test(*test) for test in tests))
            add = self._library.seccomp_rule_add_array
            _check(add(self._filter, ctypes.c_uint32(action), number, len(tests), array))

    def compile(self) -> bytes:
        """Return the filter as a program for the kernel. This takes longer than loading it."""
        reader, writer = os.pipe()  # Not a file, as the disk may be full.
        with os.fdopen(reader, "rb") as program:
            with os.fdopen(writer, "wb"):
                _check(self._library.seccomp_export_bpf(self._filter, writer))
            return program.read()


def load(program: bytes) -> None:
    """Bind this process to a filter, for good, or raise OSError."""
    header = struct.pack(
        "HP", len(program) // 8, ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    )
    if libc().prctl(_PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0):
        _check(-ctypes.get_errno())


def _check(status: int) -> None:
    if status < 0:
        raise OSError(-status, os.strerror(-status))


@cache
def computation_only() -> bytes:
    """Return the sandbox's filter, or raise OSError if libseccomp is not installed."""
    rules = Filter(_FAIL | errno.EPERM)
    for call in _PLAIN.split():
        rules.add(_ALLOW, call)
    # Before Linux 6.2, Landlock lets a read-only open truncate a file.
    for call, flags in (("open", 1), ("openat", 2)):
        rules.add(_ALLOW, call, (flags, _MASKED, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add(_ALLOW, call, (flags, _MASKED, os.O_ACCMODE, mode))
    for command in _FCNTL:
        rules.add(_ALLOW, "fcntl", (1, _EQUAL, command, 0))
    rules.add(_ALLOW, "prlimit64", (0, _EQUAL, 0, 0), (2, _EQUAL, 0, 0))
    rules.add(_ALLOW, "clone", (0, _MASKED, _CLONE_THREAD, _CLONE_THREAD))
    # These two errors make the C library and Python fall back on calls that are allowed.
    rules.add(_FAIL | errno.ENOSYS, "clone3")
    rules.add(_FAIL | errno.ENOTTY, "ioctl")
    return rules.compile()
