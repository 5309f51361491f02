"""Turning a batch of work into a time."""

import statistics
import time

BATCH_SECONDS = 0.012  # long enough that the one wait at the end hardly counts
SLOW_SECONDS = 0.1


class Clock:
    def __init__(self, cpu_time, batches):
        self.name = "process_time" if cpu_time else "perf_counter"
        self._now = getattr(time, self.name)
        self._batches = batches

    def _each(self, batch, count):
        start = self._now()
        batch(count)
        return (self._now() - start) / count

    def measure(self, batch, turns):
        """Median milliseconds for a frame. `batch(n)` queues n frames and waits for the last."""
        batch(1)  # builds programs
        each = self._each(batch, 1)
        if each > SLOW_SECONDS:
            return 1e3 * statistics.median(self._each(batch, 1) for _ in range(3))
        batch(turns)  # touches every input
        each = self._each(batch, 2 * turns)
        count = turns * max(1, round(BATCH_SECONDS / max(each, 1e-6) / turns))
        return 1e3 * statistics.median(self._each(batch, count) for _ in range(self._batches))
