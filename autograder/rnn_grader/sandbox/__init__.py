"""Where students' code runs: a process of its own, that is given inputs and returns outputs.

`session` and `launch` run in the grader. The other modules run in the sandbox, and so import
nothing that knows a key or a solution.
"""
