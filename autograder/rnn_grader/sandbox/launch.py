"""Starting and stopping children: forked from a warm server on Linux, started afresh elsewhere."""

import atexit
import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import psutil

import rnn_kit
from rnn_grader.course.limits import ONE_THREAD
from rnn_grader.sandbox.folders import remove_tree

_BOOT = "import sys; sys.path = sys.argv[1:-1]; from rnn_grader.sandbox.server import main; main()"
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/nix/store"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/sys/devices/system/cpu", "/dev/urandom"),
)
_ENVIRONMENT = {
    **ONE_THREAD,
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONUTF8": "1",
}
# What Python itself may need in order to start.
_INHERITED = ("SYSTEMROOT", "PATH") if sys.platform == "win32" else ("LD_LIBRARY_PATH",)
_threads = threading.local()


@dataclass(frozen=True)
class Child:
    """A running child. `stop` ends it, with all that it started, and returns its exit status."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    stop: Callable[[], int]


class Launcher:
    """Starts one child at a time. Their scratch folders go in `home`."""

    def __init__(self, forking: bool = sys.platform == "linux") -> None:
        self.home = Path(tempfile.mkdtemp(prefix="rnn-course-"))
        self._forking = forking
        self._server: subprocess.Popen[bytes] | None = None
        (self.home / "matplotlib").mkdir()

    def start(self, output: IO[bytes], preload: list[str]) -> Child:
        """Return a new child that prints to `output`. `preload` names modules it will import."""
        if not self._forking:
            process = self._python(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=output)
            assert process.stdin and process.stdout
            return Child(process.pid, process.stdin, process.stdout, partial(_stop, process))
        if self._server is None or self._server.poll() is not None:
            self._socket, theirs = socket.socketpair()
            with theirs:
                self._server = self._python(stdin=theirs, start_new_session=True)
        (asked, ask), (hear, answer) = os.pipe(), os.pipe()
        handles = [asked, answer, output.fileno()]
        socket.send_fds(self._socket, [json.dumps(preload).encode()], handles)
        os.close(asked)
        os.close(answer)
        return Child(self._number(), os.fdopen(ask, "wb"), os.fdopen(hear, "rb"), self._stop)

    def close(self) -> None:
        """End the server, and remove what the children left."""
        if self._server:
            self._socket.close()
            self._server.wait()
        remove_tree(self.home)

    def _stop(self) -> int:
        self._socket.send(b".")
        return self._number()

    def _number(self) -> int:
        if not (text := self._socket.recv(20)):
            raise ConnectionError("the process that starts sandboxes has ended")
        return int(text)

    def _python(self, **options: Any) -> subprocess.Popen[bytes]:
        kit, grader = Path(rnn_kit.__file__).parent, Path(__file__).parents[1]
        libraries = _libraries()
        prefixes = [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
        settings = str(self.home / "matplotlib")
        readable = [*libraries, *prefixes, *_SYSTEM, str(kit), settings]
        setup = {"readable": readable, "forking": self._forking, "home": str(self.home)}
        path = [*libraries, str(kit.parent), str(grader.parent)]
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        return subprocess.Popen(
            [sys.executable, "-S", "-c", _BOOT, *path, json.dumps(setup)],
            env=_ENVIRONMENT | inherited | {"MPLCONFIGDIR": settings},
            cwd=self.home.parent,
            **options,
        )


def launcher(confined: bool = True) -> Launcher:
    """Return this thread's launcher, whose server stays warm from one submission to the next."""
    if not hasattr(_threads, "launcher"):
        _threads.launcher = Launcher()
        atexit.register(_threads.launcher.close)
    return _threads.launcher


def _libraries() -> list[str]:
    """Return the part of Python's search path that holds libraries, and no one's own files."""
    standard = Path(sysconfig.get_path("stdlib"))
    return [
        entry
        for entry in sys.path
        if (path := Path(entry)) in (standard, Path(np.__file__).parents[1])
        or path.name in ("lib-dynload", "DLLs", "site-packages", "dist-packages")
    ]


def _stop(process: subprocess.Popen[bytes]) -> int:
    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process(process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    return process.wait()
