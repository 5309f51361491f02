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

    def _plan(self, batch, turns):
        """The frames in a batch, and the number of batches."""
        batch(1)  # builds programs
        if self._each(batch, 1) > SLOW_SECONDS:
            return 1, 3
        batch(turns)  # touches every input
        each = self._each(batch, 2 * turns)
        return turns * max(1, round(BATCH_SECONDS / max(each, 1e-6) / turns)), self._batches

    def measure_in_turn(self, batches, turns):
        """As `measure` for each. They take turns, so that a drifting host slows all alike."""
        plans, times = [self._plan(batch, turns) for batch in batches], [[] for _ in batches]
        for number in range(max(rounds for _, rounds in plans)):
            for batch, (count, rounds), found in zip(batches, plans, times):
                if number < rounds:
                    found.append(self._each(batch, count))
        return [1e3 * statistics.median(found) for found in times]

    def measure(self, batch, turns):
        """Median milliseconds for a frame. `batch(n)` queues n frames and waits for the last."""
        return self.measure_in_turn([batch], turns)[0]
