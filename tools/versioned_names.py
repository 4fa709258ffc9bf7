"""List the names that some supported Python or NumPy has and another lacks.

    python tools/versioned_names.py PYTHON... > autograder/rnn_grader/grade/versioned.txt

Give interpreters with the oldest and the newest of each, and a few between.
"""

import importlib
import inspect
import json
import subprocess
import sys

MODULES = """builtins collections copy functools itertools math operator statistics typing
numpy numpy.fft numpy.lib numpy.linalg numpy.random""".split()  # noqa: SIM905


def here():
    """Return this interpreter's names, by the owner that an error would give them."""
    import numpy as np

    owners = {name: importlib.import_module(name) for name in MODULES}
    types = (dict, float, int, list, str, np.ndarray, np.float64, np.random.Generator)
    owners |= {f"{t.__module__}.{t.__name__}".removeprefix("builtins."): t for t in types}
    found = {owner: [n for n in dir(it) if n[0] != "_"] for owner, it in owners.items()}
    found["numpy"] += getattr(np, "__deprecated_attrs__", [])  # They work, and are not listed.
    for name, function in vars(np).items():
        # Only a function written in Python has a signature in every version.
        if inspect.isfunction(inspect.unwrap(function) if callable(function) else None):
            found[f"{name}()"] = list(inspect.signature(function).parameters)
    return f"Python {sys.version.split()[0]} with NumPy {np.__version__}", found


def main(pythons):
    runs = [json.loads(subprocess.check_output([python, __file__])) for python in pythons]
    print(
        "# Each line has an owner, and those of its names or keywords that not all of these have."
    )
    print(*(f"# {versions}" for versions, _ in runs), sep="\n")
    for owner in sorted(set.intersection(*(set(found) for _, found in runs))):
        names = [set(found[owner]) for _, found in runs]
        if some := set.union(*names) - set.intersection(*names):
            print(owner.removesuffix("()"), *sorted(some))


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else print(json.dumps(here()))
