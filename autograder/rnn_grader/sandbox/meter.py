"""The time that a process is charged: its CPU time, and never what it waits for its turn."""

import time

import psutil

_LONGEST_GAP = 0.25
"""Of a longer gap between two readings, the rest was a pause of the whole grader."""
_SLEEP = 1 / 3
"""What a second of its own sleep costs, so that a loop that sleeps for ever still ends."""


class Meter:
    """`spent` is the seconds charged so far, and `watched` those that passed while we looked."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self.spent = self.watched = 0.0
        self._cpu = self._computed()
        self.resume()

    def resume(self) -> None:
        """Go on after a time in which the process had nothing to do."""
        self._clock = time.monotonic()
        self._idle = 0.0 if psutil.LINUX else psutil.cpu_times().idle

    def read(self, busy: bool) -> None:
        """Charge for the time since the last reading. Sleep counts if the process is `busy`."""
        clock, idle = self._clock, self._idle
        self.resume()
        gap = min(self._clock - clock, _LONGEST_GAP)
        self.watched += gap
        try:
            cpu = self._computed()
            used, self._cpu = cpu - self._cpu, cpu
            self.spent += max(used, _SLEEP * self._asleep(gap, self._idle - idle) if busy else 0)
        except (psutil.Error, OSError):  # It has ended, or one of its threads has.
            pass

    def _computed(self) -> float:
        if psutil.LINUX:
            # The process's own clock, as clock_getcpuclockid numbers it: exact, and quick to read.
            return time.clock_gettime(~self._process.pid << 3 | 2)
        return sum(self._process.cpu_times()[:2])

    def _asleep(self, gap: float, idle: float) -> float:
        if psutil.LINUX:
            threads = (psutil.Process(thread.id) for thread in self._process.threads())
            return gap * all(thread.status() == psutil.STATUS_SLEEPING for thread in threads)
        # Other systems call a sleeper "running". It slept if it left a processor idle.
        return min(gap, idle) * (self._process.status() != psutil.STATUS_STOPPED)
