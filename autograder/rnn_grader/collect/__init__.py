"""From what an LMS gave to the files that count, and when they came."""
