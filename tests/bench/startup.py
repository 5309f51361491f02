"""Start-up time and memory of the face pipeline, beyond what the driver takes for itself.

Each figure comes from a process of its own, which runs this file.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PIPELINE = "clcvtcolor ! clgaussian ! clrotate angle=0.1 ! clfacedetect"
FRAMES = 60


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _child():
    from support import Pipeline, photo
    from support.device import Context

    frame = photo("NV12", 1920, 1080)
    before = time.perf_counter()
    with Context() as context:  # what the driver takes for any application
        start, baseline = time.perf_counter(), megabytes("VmRSS")
        busy = time.process_time()
        with Pipeline(PIPELINE, context=context) as pipeline:
            pipeline.process(frame)
            seconds, busy = time.perf_counter() - start, time.process_time() - busy
            for _ in range(FRAMES):
                pipeline.process(frame)
            used = megabytes("VmRSS") - baseline
    times = dict(driver_seconds=start - before, seconds=seconds, cpu_seconds=busy)
    print(json.dumps(dict(times, megabytes=used)))


def measure():
    """With empty caches, ours and the driver's, and then with what that run left in them."""
    with tempfile.TemporaryDirectory() as folder:
        caches = "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"
        env = {**os.environ, **{name: f"{folder}/{name}" for name in caches}}
        env.pop("GST_CL_CACHE_DIR", None)
        env["PYTHONPATH"] = os.pathsep.join(sys.path)
        return {
            cache: json.loads(subprocess.check_output([sys.executable, __file__], env=env))
            for cache in ("cold", "warm")
        }


def show(results):
    for cache, result in results.items():
        line = (
            "start-up, {} cache: {seconds:.2f} s ({cpu_seconds:.2f} s of CPU time) to the first"
            " 1080p frame and {megabytes:.0f} MB (the driver's own start: {driver_seconds:.2f} s)"
        )
        print(line.format(cache, **result))


if __name__ == "__main__":
    _child()
