"""A running child, and the reading and writing that it could make last for ever."""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from rnn_grader.course.limits import MB


@dataclass(frozen=True)
class Child:
    """`stop` ends it, with all that it started, and returns its exit status or raises OSError."""

    pid: int
    scratch: Path
    requests: IO[bytes]
    replies: IO[bytes]
    output: IO[bytes]
    stop: Callable[[], int]


class Pipes:
    """Carries lines to a child and back. What it prints is counted, and so needs no disk."""

    LONGEST = 8 * MB

    def __init__(self, child: Child) -> None:
        self.printed = 0
        self.opening = b""
        """The start of what it printed, which says why if it fails to start."""
        self._child = child
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self.send = self._requests.put
        for work in (self._carry, self._drain):
            threading.Thread(target=work, daemon=True).start()

    def receive(self, seconds: float) -> bytes | None:
        """Return the next line, which is empty if no more can come; None if it is not there yet."""
        try:
            return self._replies.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> None:
        """Let the threads end, once the child has."""
        self.send(b"")

    def _carry(self) -> None:
        with contextlib.suppress(OSError), self._child.replies, self._child.requests:
            while request := self._requests.get():
                self._child.requests.write(request + b"\n")
                self._child.requests.flush()
                self._replies.put(self._child.replies.readline(self.LONGEST))
        self._replies.put(b"")

    def _drain(self) -> None:
        with contextlib.suppress(OSError), self._child.output as output:
            while text := output.read1(2**16):  # type: ignore[attr-defined]
                self.printed += len(text)
                self.opening += text[: 2000 - len(self.opening)]
