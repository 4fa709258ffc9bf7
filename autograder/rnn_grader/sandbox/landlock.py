"""The guard on files: Linux's Landlock, which needs no privileges."""

import ctypes
import os
import struct
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

# These calls have the same numbers on x86 and on ARM.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_RIGHTS_BY_VERSION = {1: _REFER - 1, 2: _TRUNCATE - 1}
_ALL_RIGHTS = 2 * _TRUNCATE - 1

Rule = tuple[str, int]


def reading(roots: Iterable[str], secret: Iterable[str]) -> list[Rule]:
    """Return the rules that allow reading all under `roots`, except the `secret` packages."""
    folders = {Path(root).resolve() for root in roots if os.access(root, os.R_OK)}
    hidden = {
        path.resolve()
        for folder in folders
        for name in secret
        for pattern in (name, f"*-packages/{name}", f"python*/*-packages/{name}")
        for path in folder.glob(pattern)
    }
    outermost = [folder for folder in folders if folders.isdisjoint(folder.parents)]
    above = {parent for path in hidden for parent in path.parents}
    return [rule for folder in outermost for rule in _around(folder, hidden, above)]


def _around(path: Path, hidden: set[Path], above: set[Path]) -> Iterator[Rule]:
    """A rule cannot have an exception, so a secret's neighbours are allowed one by one."""
    if path in above:
        yield str(path), _READ_DIR
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, hidden, above)
    elif path not in hidden:
        yield str(path), _READ if path.is_dir() else _READ_FILE


class Confinement:
    """Two layers of rules, both of which must allow an access. Making one may raise OSError.

    The first hides the secrets. It takes hundreds of rules, so it is built once and serves every
    child. The second is each child's own, and leaves it only its scratch folder within `home`.
    """

    def __init__(self, roots: list[str], secret: Iterable[str], home: str) -> None:
        self._roots = reading(roots, secret=())
        self._shared = _ruleset(reading(roots, secret), home)

    def enter(self, scratch: str) -> None:
        """Confine this process for good, or raise OSError."""
        _restrict(self._shared)
        _restrict(_ruleset(self._roots, scratch))


def _ruleset(rules: list[Rule], writable: str) -> int:
    handled = _RIGHTS_BY_VERSION.get(_call(_CREATE_RULESET, 0, 0, 1), _ALL_RIGHTS)
    ruleset = _call(_CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    own = [(writable, _READ | _WRITE), (os.devnull, _READ_FILE | _WRITE_FILE | _TRUNCATE)]
    for path, rights in rules + own:
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:  # What cannot be opened now cannot be read later.
            continue
        _call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, handle), 0)
        os.close(handle)
    return ruleset


def _restrict(ruleset: int) -> None:
    try:
        _call(_RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)  # Whoever holds it could add rules for the children to come.


def _call(*arguments: int | bytes) -> int:
    words = (ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)
    result = libc().syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@cache
def libc() -> ctypes.CDLL:
    """Return the C library of this process."""
    return ctypes.CDLL(None, use_errno=True)
