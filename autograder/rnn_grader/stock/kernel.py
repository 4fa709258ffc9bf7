"""An IPython extension that makes stock nbgrader's kernel as forgiving as our sandbox."""

import ast
import sys
from typing import Any

from rnn_grader.sandbox.guards import SECRET_PACKAGES

_GUARD = "try: pass\nexcept (Exception, SystemExit): get_ipython().showtraceback()"


class _GoOn(ast.NodeTransformer):
    """Let a cell go on past an error, such as an import that works only on a student's machine."""

    def visit_Module(self, node: ast.Module) -> ast.Module:
        for index, statement in enumerate(node.body[:-1]):
            if getattr(statement, "module", None) != "__future__":
                guard: Any = ast.parse(_GUARD).body[0]
                guard.body = [statement]
                node.body[index] = guard
        return node


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this. Its own `exit()` would end the kernel, and so lose every grade."""
    shell.ast_transformers.append(_GoOn())
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    sys.modules.update(dict.fromkeys(SECRET_PACKAGES))  # type: ignore[arg-type]
