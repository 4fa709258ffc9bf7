"""A course on disk: its folder, settings, people, gradebook and results."""
