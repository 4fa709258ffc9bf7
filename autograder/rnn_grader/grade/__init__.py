"""The class grader: `job` grades one submission anywhere, and `run` stores what the jobs find."""
