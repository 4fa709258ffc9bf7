"""Children for any system: the page's Python, under Deno's permissions."""

import os
import shutil

from rnn_grader.sandbox.base import Launcher
from rnn_grader.sandbox.pipes import Child
from rnn_grader.sandbox.pyodide import PYTHON, RESTRICTED, listed, runtime


def find_deno() -> str | None:
    """Return the program from the `deno` package, or else one on the PATH."""
    try:
        from deno import find_deno_bin

        return find_deno_bin()
    except (ImportError, FileNotFoundError):
        return shutil.which("deno")


class Deno(Launcher):
    """A child may read its runtime's folder, and nothing else. Its own files are in its memory."""

    description = "in Pyodide, under Deno's permissions"

    def __init__(self, program: str) -> None:
        self._program, self._runtime = program, runtime(program)
        numpy = next(self._runtime.glob("library/numpy-*-info")).stem.partition("-")[2]
        self.versions = f"Python {PYTHON} and NumPy {numpy}"

    def _start(self, preload: list[str]) -> Child:
        scratch = self._scratch()
        # Optimising Python's WebAssembly takes longer than a child lives.
        command = [self._program, *RESTRICTED, "--no-code-cache", "--v8-flags=--liftoff-only"]
        command += [f"--allow-read={listed(self._runtime)}", str(self._runtime / "runner.mjs")]
        # Deno keeps localStorage in DENO_DIR, without asking, so no two children may share one.
        environment = {"DENO_DIR": str(scratch), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        environment |= {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        return self._spawn(command, environment, scratch)
