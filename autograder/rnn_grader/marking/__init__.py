"""The marker's page in nbgrader's formgrader."""
