"""Children that run the grader's own Python: forked from a warm server, or started afresh."""

import json
import os
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np

import rnn_kit
from rnn_grader.course.limits import ONE_THREAD
from rnn_grader.sandbox.base import Launcher
from rnn_grader.sandbox.pipes import Child

_BOOT = (
    "import runpy, sys; module, *sys.path, setup = sys.argv[1:]; sys.argv[1:] = [setup];"
    " runpy.run_module(module, run_name='__main__')"
)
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
_INHERITED = ("SYSTEMROOT", "PATH") if os.name == "nt" else ("LD_LIBRARY_PATH",)
_KIT = Path(rnn_kit.__file__).parent
_SERVER_SECONDS = 300
_UNCONFINED = "with no sandbox: it can read and change all that you can"


def has_guards() -> bool:
    """Say whether a process here can put itself behind both Landlock and seccomp."""
    if sys.platform != "linux":
        return False
    trial = subprocess.run(_python("guards", {}), env=_environment(), capture_output=True)
    return trial.returncode == 0


class Fresh(Launcher):
    """Unconfined children, for systems that cannot fork."""

    description = _UNCONFINED

    def _start(self, preload: list[str]) -> Child:
        command = _python("server", {"forking": False, "confined": False})
        settings = {"MPLCONFIGDIR": str(self.home / "matplotlib")}
        return self._spawn(command, _environment() | settings, self._scratch())


class Forking(Launcher):
    """Linux's children, which are behind its guards if `confined`."""

    def __init__(self, confined: bool = True) -> None:
        self.description = "behind Landlock and seccomp" if confined else _UNCONFINED
        self._confined = confined
        self._server: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._server:
            self._socket.close()
            self._server.kill()
            self._server.wait()
            self._server = None
        super().close()

    def _is_sound(self) -> bool:
        return super()._is_sound() and not (self._server and self._server.poll() is not None)

    def _start(self, preload: list[str]) -> Child:
        if self._server is None:
            self._serve()
        scratch = self._scratch()
        (asked, ask), (hear, answer), (read, write) = os.pipe(), os.pipe(), os.pipe()
        pipes = os.fdopen(ask, "wb"), os.fdopen(hear, "rb"), os.fdopen(read, "rb")
        try:
            socket.send_fds(self._socket, [json.dumps(preload).encode()], [asked, answer, write])
        finally:
            for handle in (asked, answer, write):
                os.close(handle)
        return Child(self._number(), scratch, *pipes, self._stop)

    def _serve(self) -> None:
        settings = self.home / "matplotlib"
        settings.mkdir(exist_ok=True)
        prefixes = [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
        readable = [*_libraries(), *prefixes, *_SYSTEM, str(_KIT), str(settings)]
        setup = {"forking": True, "confined": self._confined, "readable": readable}
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_SERVER_SECONDS)
        with theirs:
            self._server = subprocess.Popen(
                _python("server", setup | {"home": str(self.home)}),
                env=_environment() | {"MPLCONFIGDIR": str(settings)},
                cwd=self.home.parent,
                stdin=theirs.fileno(),
                start_new_session=True,
            )

    def _stop(self) -> int:
        try:
            self._socket.send(b".")
            return self._number()
        except OSError:
            self.close()
            raise

    def _number(self) -> int:
        if not (text := self._socket.recv(20)):
            raise ConnectionError("the process that starts sandboxes has ended")
        return int(text)


def _python(module: str, setup: dict[str, object]) -> list[str]:
    path = [*_libraries(), str(_KIT.parent), str(Path(__file__).parents[2])]
    arguments = [f"{__package__}.{module}", *path, json.dumps(setup)]
    return [sys.executable, "-S", "-P", "-c", _BOOT, *arguments]


def _environment() -> dict[str, str]:
    return _ENVIRONMENT | {name: os.environ[name] for name in _INHERITED if name in os.environ}


def _libraries() -> list[str]:
    """Return the part of Python's search path that holds libraries, and no one's own files."""
    standard = Path(sysconfig.get_path("stdlib"))
    return [
        entry
        for entry in sys.path
        if (path := Path(entry)) in (standard, Path(np.__file__).parents[1])
        or path.name in ("lib-dynload", "DLLs", "site-packages", "dist-packages")
    ]
