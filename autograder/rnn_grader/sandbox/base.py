"""What all ways to start a child have in common."""

import contextlib
import os
import platform
import signal
import subprocess
import tempfile
from abc import ABC, abstractmethod
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from rnn_grader.sandbox.folders import remove_tree
from rnn_grader.sandbox.pipes import Child


class Launcher(ABC):
    """Starts one child at a time. `description` completes "Students' code runs ..."."""

    description: str
    versions = f"Python {platform.python_version()} and NumPy {np.__version__}"
    _home: Path | None = None
    _spawned: subprocess.Popen[bytes] | None = None

    @property
    def home(self) -> Path:
        """The folder of the children's scratch folders."""
        if self._home is None:
            self._home = Path(tempfile.mkdtemp(prefix="rnn-course-"))
        return self._home

    def start(self, preload: list[str]) -> Child:
        """Return a new child, or raise OSError. `preload` names modules that it will import."""
        if self._home and not self._is_sound():
            self.close()
        try:
            return self._start(preload)
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        """End what is running, and remove what the children left. It can start again."""
        if self._spawned and self._spawned.returncode is None:
            _stop(self._spawned)
        if self._home:
            remove_tree(self._home)
            self._home = None

    def _is_sound(self) -> bool:
        return self.home.exists()

    def _scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.home))

    @abstractmethod
    def _start(self, preload: list[str]) -> Child: ...

    def _spawn(self, command: list[str], environment: dict[str, str], scratch: Path) -> Child:
        """Return a new program as a child, which replies on stdout and prints to stderr."""
        pipe = subprocess.PIPE
        process = self._spawned = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, cwd=scratch
        )
        assert process.stdin and process.stdout and process.stderr
        pipes = process.stdin, process.stdout, process.stderr
        return Child(process.pid, scratch, *pipes, partial(_stop, process))


def _stop(process: subprocess.Popen[bytes]) -> int:
    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process(process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()
    if os.name != "nt":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    return process.wait()
