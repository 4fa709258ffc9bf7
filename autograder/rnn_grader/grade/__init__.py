"""The class grader: `job` grades one submission anywhere, and `store` keeps what the jobs find."""
