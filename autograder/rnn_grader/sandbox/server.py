"""The program that sandboxes start from. It holds NumPy and the checker, and no course data."""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys
from functools import partial
from typing import BinaryIO

from rnn_grader.sandbox import guards
from rnn_grader.sandbox.child import Answerer
from rnn_grader.sandbox.folders import remove_tree
from rnn_grader.sandbox.landlock import Confinement

# Honest notebooks and the guards import these, and each child would otherwise pay for it.
_WARM = ("collections", "copy", "dataclasses", "itertools", "math", "resource")


def main() -> None:
    """Be one child, or fork children for as long as the grader is there to ask for them."""
    setup = json.loads(sys.argv.pop())
    files = guards.prepare(setup["readable"], setup["home"]) if setup["confined"] else None
    if not setup["forking"]:
        requests, replies = os.dup(0), os.dup(1)
        _become_child(files, requests, replies, os.dup(2))
    for module in _WARM:
        importlib.import_module(module)
    with contextlib.suppress(ConnectionError), socket.socket(fileno=0) as grader:
        while _fork_one(files, grader):
            pass
    remove_tree(setup["home"])


def _fork_one(files: Confinement | None, grader: socket.socket) -> bool:
    modules, handles, _, _ = socket.recv_fds(grader, 1000, 3)
    if not modules:
        return False
    for module in json.loads(modules):
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    gc.freeze()  # A collection in the child would copy every page that holds an object.
    if (pid := os.fork()) == 0:
        _become_child(files, *handles)
    try:
        for handle in handles:
            os.close(handle)
        grader.send(str(pid).encode())
        grader.recv(1)  # The word to stop the child, or the grader's own end.
    finally:
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError):
                kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    grader.send(str(status).encode())
    return True


def _become_child(files: Confinement | None, requests: int, replies: int, output: int) -> None:
    try:
        if sys.platform != "win32":
            os.setsid()
        # An interrupt from outside must not look like the student's own KeyboardInterrupt.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        _serve(files, os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
    finally:
        os._exit(0)


def _serve(files: Confinement | None, requests: BinaryIO, replies: BinaryIO) -> None:
    pid = os.getpid()
    answer = Answerer(pid, partial(guards.confine, files))
    for line in requests:
        reply = answer(line.decode())
        if os.getpid() != pid:  # Where forking is not denied, a copy must not answer too.
            return
        replies.write(reply.encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
