"""Many live streams in one process, each finding and blurring faces, from host to host memory.

All cameras deliver at the same moment, which is the worst case. A frame is late if the host has not
read its result by the time the next one is due.
"""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ours import Feeder
from row import SIZES
from rows.faces import GROUP

FRAGMENTS = {
    "detect-blur": "clfacedetect display=false ! clgaussian sigma=8 roi-type=face",
    "faceblur": "clfaceblur max-tilt=0",
}
RATE = 30  # as in timing.c
FRAMES = 2 * RATE
WARM_UP = 8  # frames, which fill the pools
TURNS = 4
LEAD = 0.05  # seconds for the threads to start


def _play(threads, feeders, frames):
    start = time.monotonic() + LEAD
    return np.array(list(threads.map(lambda feeder: feeder.live(frames, start), feeders)))


def measure(name, count):
    turns = [[GROUP("NV12", *SIZES["1080p"], turn)] for turn in range(TURNS)]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(count) as threads:
        feeders = [
            stack.enter_context(Feeder(FRAGMENTS[name], turns, "foreign")) for _ in range(count)
        ]
        _play(threads, feeders, WARM_UP)
        used, start = time.process_time(), time.monotonic() + LEAD
        delays = _play(threads, feeders, FRAMES)
        cores = (time.process_time() - used) / max(time.monotonic() - start, FRAMES / RATE)
        first, *others = (feeder.output()[0]["Y"] for feeder in feeders)
    changed = not np.array_equal(first, turns[0][0]["Y"])
    return dict(
        name=name,
        streams=count,
        frames=delays.size,
        late=int((delays > 1 / RATE).sum()),
        median_ms=1e3 * float(np.median(delays)),
        worst_ms=1e3 * float(delays.max()),
        cores=cores,
        right=changed and all(np.array_equal(first, other) for other in others),
    )


def show(result):
    line = (
        "streams/{name}, {streams} of 1080p30: {late} of {frames} frames late; delay"
        " {median_ms:.1f} ms, at worst {worst_ms:.1f} ms; {cores:.2f} host cores"
    )
    print(line.format(**result) + ("" if result["right"] else "; WRONG"))
