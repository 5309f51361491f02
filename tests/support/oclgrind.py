"""Running an element in Oclgrind, which simulates a device and checks every access.

It runs in a process of its own, since it and PoCL bring different versions of LLVM.
"""

import contextlib
import faulthandler
import functools
import multiprocessing
import os
import re
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from . import driver
from .device import Context
from .elements import BY_NAME
from .gst import call
from .launch import PATIENCE
from .pipeline import run

LIBRARY = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
_CHATTER = re.compile(r"^(\d+:\d\d:\d\d\.\d+ .*|\d+ warnings? generated.)\n", re.M)


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)


def _start(checks):
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update({f"OCLGRIND_{check}": "1" for check in checks})
    faulthandler.enable()
    os.environ.update(OCLGRIND_MAX_ERRORS="3", OCLGRIND_NUM_THREADS="1")
    # It cannot run some of what LLVM's optimiser makes.
    os.environ.update(OCLGRIND_BUILD_OPTIONS="-cl-opt-disable -Dalways_inline=")
    os.environ.update(OCL_ICD_VENDORS=str(LIBRARY), GST_CL_DEVICE="oclgrind")
    driver.load().is_oclgrind = True
    call("gst_debug_set_colored", "vi", False)
    call("gst_debug_set_threshold_from_string", "vsi", "clvision:4,clprofile:5", True)


@functools.cache
def _worker(uninitialised):
    checks = ["CHECK_API", "DATA_RACES"] + ["UNINITIALIZED"] * uninitialised
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, [checks])


def _run(name, properties, frames, tuning, limits, log):
    os.environ["GST_CL_TUNING"] = tuning
    with open(log, "w") as file:
        os.dup2(file.fileno(), 2)
    faulthandler.dump_traceback_later(PATIENCE, exit=True)  # an endless kernel cannot be stopped
    with driver.pretend(**limits), Context() as context:
        output = run(BY_NAME[name].launch_with(properties), *frames, context=context)
    faulthandler.cancel_dump_traceback_later()
    return output


def grind(element, properties, frames, uninitialised=True, **limits):
    """Fails if Oclgrind finds a fault. Returns the output, and the library's debug log."""
    tuning, worker = os.environ["GST_CL_TUNING"], _worker(uninitialised)
    with tempfile.NamedTemporaryFile("r") as log, contextlib.ExitStack() as on_failure:
        # A worker may have crashed, or have used up the errors that it reports.
        on_failure.callback(_worker.cache_clear)
        on_failure.callback(worker.shutdown)
        job = worker.submit(_run, element.name, properties, frames, tuning, limits, log.name)
        job.exception()
        text = log.read()
        faults = _CHATTER.sub("", text).strip()
        assert not faults, faults[:3000]
        output = job.result()
        on_failure.pop_all()
    return output, text
