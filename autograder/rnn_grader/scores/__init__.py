"""Where each student stands, and grades on their way to the LMS."""
