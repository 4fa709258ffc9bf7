"""Why an answer that lost points may be right where its author ran it. A person then decides.

Students have any Python from 3.11 on, any NumPy from 1.26 on, and libraries of their own.
"""

import ast
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from rnn_grader.sandbox.guards import SECRET_PACKAGES
from rnn_kit.notebook import Plan, Step
from rnn_kit.notebook.magics import UNPARSABLE, parse

_DEEPEST = 500
_PARSE_SECONDS = 60
_OURS = (*SECRET_PACKAGES, "rnn_kit")
_NO_MODULE = re.compile(r"^ModuleNotFoundError: .*?'(\w+)")
_NO_NAME = (
    re.compile(r"^AttributeError: (?:module |type object )?'(?P<owner>[\w.]+)'.* '(?P<name>\w+)'"),
    re.compile(r"^ImportError: cannot import name '(?P<name>\w+)' from '(?P<owner>[\w.]+)'"),
    re.compile(r"^NameError: name '(?P<name>\w+)'(?P<owner>)"),
    re.compile(
        r"^TypeError: .*?(?P<owner>\w+)\(\) got an unexpected keyword argument '(?P<name>\w+)'"
    ),
)
# Built-in functions have no signature for versioned.txt to list. These took keywords after 3.11.
_NO_KEYWORDS = re.compile(
    r"^TypeError: (eval|map|math\.nextafter|reduce|str\.replace)\(\) takes no keyword arguments"
)
# What NumPy 1.26 or 2.0 let pass, and a later one refuses.
_STRICTER = re.compile(
    r"was removed (from the ndarray class )?in (the )?NumPy|Unable to avoid copy|"
    r"only 0-dimensional arrays can be converted|with a sequence\.$|"
    r"Python integer \S+ out of bounds"
)


def excuse(
    plan: Plan,
    errors: Mapping[Step, str],
    crashes: list[dict[str, str]],
    defined: bool,
    versions: str,
) -> str:
    """Return the cause, as a sentence, or nothing if the answer would fail anywhere.

    `errors` are its steps', `crashes` those of its public cases, and `versions` the sandbox's.
    """
    for step in plan.steps:
        statement, where = step.statement, f"{step.cell.place}, line {step.statement.line}"
        if _is_too_deep(statement.text):
            return f"The code in {where} is nested too deeply for the grader to be sure of it."
        if statement.error and _is_newer_python(statement.text):
            here = "{}.{}".format(*sys.version_info)
            return f"The code in {where} may need a newer Python than the grader's {here}."
    texts = [f"{crash.get('type')}: {crash.get('text')}" for crash in crashes]
    undefined = (plan.answer and not defined) or any(text.startswith("NameError") for text in texts)
    for text in [*(errors.values() if undefined else ()), *texts]:
        if (module := _NO_MODULE.match(text)) and module[1] not in _OURS:
            return (
                f"It needs {module[1]}, which is not installed where it was graded and was not "
                "handed in."
            )
        if _depends_on_version(text):
            return f"It may need other versions than the grader's {versions}. {text.rstrip('.')}."
    for step, text in errors.items() if undefined else ():
        library = step.statement.imports.partition(".")[0]
        misspelt = library in (*sys.stdlib_module_names, "numpy") and text.startswith("ImportError")
        if library and library not in _OURS and not misspelt:
            return f"It needs {library}, which could not be imported: {text.rstrip('.')}."
    return ""


def _depends_on_version(text: str) -> bool:
    found = (match for pattern in _NO_NAME if (match := pattern.match(text)))
    names = {f"{match['owner'] or 'builtins'} {match['name']}" for match in found}
    return bool(_STRICTER.search(text) or _NO_KEYWORDS.match(text) or names & _versioned())


@cache
def _versioned() -> set[str]:
    lines = Path(__file__).with_name("versioned.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {f"{owner} {name}" for owner, *names in rows for name in names}


def _is_too_deep(text: str) -> bool:
    """How deep an expression may be depends on Python's version, and on its stack."""
    if len(text) < 2 * _DEEPEST or sum(map(text.count, "+-*/@|&.([")) < _DEEPEST:
        return False
    try:
        level: list[ast.AST] = [parse(text)]
    except UNPARSABLE as error:
        return not isinstance(error, SyntaxError | ValueError)
    for _ in range(_DEEPEST):
        level = list(_children(level))
    return bool(level)


def _children(nodes: list[ast.AST]) -> Iterator[ast.AST]:
    return (child for node in nodes for child in ast.iter_child_nodes(node))


@lru_cache(maxsize=64)
def _is_newer_python(text: str) -> bool:
    """Say whether LibCST, which knows the newest grammar, reads what our own Python cannot."""
    try:
        parse(text)
    except UNPARSABLE:
        # Its parser is native code, and a crash there must not take the grader along.
        program = "import sys, libcst; libcst.parse_module(sys.stdin.buffer.read())"
        done = subprocess.run(
            [sys.executable, "-P", "-c", program],
            input=text.encode(errors="replace"),
            capture_output=True,
            timeout=_PARSE_SECONDS,
        )
        return b"ParserSyntaxError" not in done.stderr and b"CSTValidationError" not in done.stderr
    return False
