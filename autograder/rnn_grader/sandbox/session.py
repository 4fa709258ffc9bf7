"""The grader's side of one child: it asks, waits, and stops the child at a limit."""

import contextlib
import json
import os
import signal
import tempfile
import threading
import time
from dataclasses import asdict
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self

import psutil

from rnn_grader.course.limits import MB, Limits
from rnn_grader.sandbox.folders import exceeds, remove_tree
from rnn_grader.sandbox.launch import Launcher

Json = dict[str, Any]

_SLOW_IMPORTS = {"matplotlib": "matplotlib.pyplot", "random": "numpy.random"}
_GLANCE = 0.05
_START_SECONDS = 120
_MOST_THREADS = 200
_LONGEST_REPLY = 8 * MB


class Stopped(Exception):
    """The child is of no more use. The message completes "It was stopped because ..."."""

    def __init__(self, limit: str, reason: str) -> None:
        super().__init__(reason)
        self.limit = limit


class Disturbed(Exception):
    """The machine, not the student, kept a child from answering. The message is the cause."""


class Session:
    """One child, with a scratch folder that holds the submission's own `modules`."""

    def __init__(
        self, launcher: Launcher, limits: Limits, cells: dict[str, str], modules: dict[str, str]
    ) -> None:
        self._limits = limits
        code = "".join(cells.values())
        preload = [module for word, module in _SLOW_IMPORTS.items() if word in code]
        with contextlib.ExitStack() as stack:
            self._scratch = Path(tempfile.mkdtemp(dir=launcher.home))
            stack.callback(remove_tree, self._scratch)
            self._output = stack.enter_context(
                tempfile.TemporaryFile(buffering=0, dir=launcher.home)
            )
            self._child = launcher.start(self._output, preload)
            self._status: int | None = None
            self._requests: SimpleQueue[bytes] = SimpleQueue()
            self._replies: SimpleQueue[bytes] = SimpleQueue()
            threading.Thread(target=self._carry, daemon=True).start()
            stack.callback(self._requests.put, b"")
            stack.callback(self._stop)
            self._process = psutil.Process(self._child.pid)
            self._memory = float("inf")
            self._glanced = time.monotonic()
            self.spent = 0.0
            opening = {"cells": cells, "modules": modules, "limits": asdict(limits)}
            reply = self.ask(opening | {"scratch": str(self._scratch)}, _START_SECONDS)
            self.unguarded: list[str] = reply["unguarded"]
            self._memory = self._process.memory_info().rss + limits.memory_mb * MB
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def ask(self, request: Json | bytes, seconds: float) -> Json:
        """Return the child's reply to a request, or raise Stopped."""
        self._requests.put(request if isinstance(request, bytes) else json.dumps(request).encode())
        deadline, line = time.monotonic() + seconds, None
        while line is None:
            with contextlib.suppress(Empty):
                line = self._replies.get(timeout=_GLANCE)
            self._watch()
            if line is None and time.monotonic() > deadline:
                raise Stopped("time", f"it ran for more than {seconds:g} s (the time limit)")
        if self._output.tell():
            self._output.seek(0)
            self._output.truncate()
        return self._read(line)

    def _carry(self) -> None:
        """Do the reading and writing that a child could make last for ever."""
        with contextlib.suppress(OSError), self._child.replies, self._child.requests:
            while request := self._requests.get():
                self._child.requests.write(request + b"\n")
                self._child.requests.flush()
                self._replies.put(self._child.replies.readline(_LONGEST_REPLY))
        self._replies.put(b"")

    def _watch(self) -> None:
        limits = self._limits
        if os.fstat(self._output.fileno()).st_size > limits.output_mb * MB:
            reason = f"it printed more than {limits.output_mb:g} MB (the output limit)"
            raise Stopped("output", reason)
        if exceeds(self._scratch, limits.disk_mb * MB):
            raise Stopped("disk", f"it wrote more than {limits.disk_mb:g} MB (the disk limit)")
        if time.monotonic() > self._glanced + _GLANCE:
            self._glanced = time.monotonic()
            with contextlib.suppress(psutil.Error):
                if self._process.memory_info().rss > self._memory:
                    raise self._out_of_memory()
                if self._process.num_threads() > _MOST_THREADS:
                    raise Stopped(
                        "threads", f"it ran more than {_MOST_THREADS} threads (the limit)"
                    )

    def _read(self, line: bytes) -> Json:
        if not line:
            status = self._stop()
            if status >= 0:
                raise Stopped("exit", "it made Python exit")
            cause = "it closed the grader's pipe" if status == -9 else signal.strsignal(-status)
            raise Stopped("crash", f"it crashed Python ({cause})")
        if not line.endswith(b"\n"):
            raise Stopped("output", "its results were far too large (the output limit)")
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            raise Stopped("crash", "it wrote over the grader's messages") from None
        if reply.get("stop") == "memory":
            raise self._out_of_memory()
        if "stop" in reply:
            raise Stopped("exit", "it interrupted Python")
        return reply

    def _out_of_memory(self) -> Stopped:
        reason = f"it needed more than {self._limits.memory_mb:g} MB (the memory limit)"
        return Stopped("memory", reason)

    def _stop(self) -> int:
        if self._status is None:
            self._status = self._child.stop()
        return self._status
