"""What every kind of child does: it answers each request with a line of JSON.

Nothing that it says is trusted, once a student's code has run.
"""

import json
from collections.abc import Callable
from typing import Any

from rnn_grader.sandbox.notebook import Notebook

Json = dict[str, Any]


class Answerer:
    """The first request opens a notebook, after `confine` has seen it. The rest go to that."""

    def __init__(self, pid: int, confine: Callable[[Json], None]) -> None:
        self._pid, self._confine = pid, confine
        self._notebook: Notebook | None = None
        # Our own, as a student's code may replace what is in the module.
        self._encode, self._decode = json.JSONEncoder().encode, json.JSONDecoder().decode

    def __call__(self, line: str) -> str:
        if self._notebook is None:
            return self._encode(self._open(self._decode(line)))
        try:
            return self._encode(self._notebook.answer(self._decode(line)))
        except MemoryError:
            return '{"stop": "memory"}'
        except BaseException:
            return '{"stop": "interrupt"}'

    def _open(self, opening: Json) -> Json:
        try:
            self._confine(opening)
            self._notebook = Notebook(opening)
        except Exception as error:
            return {"failed": f"{type(error).__name__}: {error}"}
        return {"pid": self._pid}
