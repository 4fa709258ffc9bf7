"""One module for each LMS. Each has a subclass of `Lms`, and is found by being here."""
