"""From the download of a learning management system (LMS) to grades back in it."""
