"""A submission inside a sandbox. It needs only the kit and NumPy."""

import codeop
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from rnn_grader.sandbox.shell import notebook_namespace
from rnn_kit._cells import remember
from rnn_kit._checker import run

Json = dict[str, Any]


class Notebook:
    def __init__(self, opening: Json) -> None:
        for name, source in opening["modules"].items():
            Path(name).write_text(source, encoding="utf-8", errors="replace")
        for name, source in opening["cells"].items():
            remember(source, name)
        sys.path.insert(0, opening["scratch"])
        sys.dont_write_bytecode = True
        tempfile.tempdir = opening["scratch"]
        warnings.simplefilter("ignore")
        self._namespace = notebook_namespace()
        self._compile = codeop.Compile()  # It remembers imports from __future__.
        self._output = sys.stdout

    def answer(self, request: Json) -> Json:
        """Carry out one of the grader's requests."""
        return self.check(**request) if "task" in request else self.run(**request)

    def run(self, cell: str, line: int, text: str) -> Json:
        """Run a statement, and return its error, if any."""
        try:
            exec(self._compile("\n" * (line - 1) + text + "\n", cell, "exec"), self._namespace)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, SyntaxError) and error.filename == cell:
                return {"error": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
            return {"error": f"{type(error).__name__}: {error}"[:300], "line": line}
        return {}

    def check(self, name: str, task: Json) -> Json:
        """Run an answer on its cases: the first alone, as filling the memory each time is slow."""
        outcomes = []
        for cases in (task["cases"][:1], task["cases"][1:]):
            outcomes += run(self._namespace.get(name), task | {"cases": cases}, self._output)
            if any(outcome.get("crash", {}).get("type") == "MemoryError" for outcome in outcomes):
                raise MemoryError
        return {"outcomes": outcomes}
