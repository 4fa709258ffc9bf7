"""What one submission may use. These are the `[limits]` table of `course.toml`."""

from dataclasses import dataclass

MB = 2**20
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The course's matrices are too small to gain from threads."""


@dataclass(frozen=True)
class Limits:
    """Each default is far above what honest work needs; a check takes under 50 ms."""

    seconds: float = 10  # For one exercise's cases, or one statement of a cell.
    submission_seconds: float = 300  # For all of a notebook.
    memory_mb: float = 1024  # On top of what Python and NumPy take.
    output_mb: float = 32  # Printed or returned by one exercise or statement.
    disk_mb: float = 64  # Written to the scratch folder.
    file_mb: float = 50  # The notebooks and archives of one submission, as handed in.
    archive_mb: float = 100  # The notebooks in its archives, once unpacked.
    files: int = 5000  # In one submission, those in its archives included.
