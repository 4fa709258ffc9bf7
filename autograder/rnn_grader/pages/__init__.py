"""The pages that people read: feedback, the report, and formgrader's view of an answer."""
