"""What Jupyter gives a notebook's code, as far as an answer could depend on it."""

import builtins
import shlex
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from rnn_kit._cells import run_cell


class NoKeyboard(EOFError):
    """Code asked for input."""


def _refuse_input(prompt: object = "") -> NoReturn:
    raise NoKeyboard("nobody can answer input() during grading")


def _nothing(*arguments: object, **options: object) -> None:
    """Stand in for whatever only shows something."""


class _Shell:
    """The magics that can define a helper. The others, and `!` commands, do nothing."""

    system = getoutput = staticmethod(_nothing)

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def run_line_magic(self, name: str, line: str) -> object:
        if name == "run":
            path = Path(next(word for word in shlex.split(line) if not word.startswith("-")))
            run_cell(
                path.with_suffix(".py").read_text(encoding="utf-8"), path.name, self._namespace
            )
        return eval(line, self._namespace) if name == "time" else None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("writefile", "file"):
            *options, path = shlex.split(line)
            with Path(path).open("a" if options else "w", encoding="utf-8") as file:
                file.write(cell)


def notebook_namespace() -> dict[str, Any]:
    """Turn this process into a stand-in for a kernel, and return the notebook's variables."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    shell = _Shell(vars(main))
    vars(builtins).update(
        exit=sys.exit,
        quit=sys.exit,
        input=_refuse_input,
        display=_nothing,
        help=_nothing,
        breakpoint=_nothing,
        get_ipython=lambda: shell,
    )
    return vars(main)
