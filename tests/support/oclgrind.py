"""Running an element in Oclgrind, which simulates a device and checks every access.

It runs in a process of its own, since it and PoCL bring different versions of LLVM.
"""

import contextlib
import ctypes as C
import faulthandler
import functools
import multiprocessing
import os
import re
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from . import driver, lanewise
from .device import Context
from .gst import call
from .launch import PATIENCE
from .pipeline import run

LIBRARY = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
_CHATTER = re.compile(r"^(\d+:\d\d:\d\d\.\d+ .*|\d+ warnings? generated.)\n", re.M)


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)


@functools.cache
def _rewritten(bitcode):
    return lanewise.rewrite(C.CDLL(str(LIBRARY)), bitcode)


@driver.Rewrite
def _rewrite(binary, size):
    bitcode = _rewritten(C.string_at(binary[0], size))
    binary[0] = C.cast(bitcode, C.c_void_p)
    return len(bitcode)


def _start():
    threading.Thread(target=_end_with_parent, daemon=True).start()
    faulthandler.enable()
    os.environ.update(OCLGRIND_CHECK_API="1", OCLGRIND_DATA_RACES="1", OCLGRIND_UNINITIALIZED="1")
    os.environ.update(OCLGRIND_MAX_ERRORS="3", OCLGRIND_NUM_THREADS="1")
    # It cannot run some of what LLVM's optimiser makes.
    os.environ.update(OCLGRIND_BUILD_OPTIONS="-cl-opt-disable -Dalways_inline=")
    os.environ.update(OCL_ICD_VENDORS=str(LIBRARY), GST_CL_DEVICE="oclgrind")
    driver.load().is_oclgrind = True
    driver.load().rewrite = _rewrite
    call("gst_debug_set_colored", "vi", False)
    call("gst_debug_set_threshold_from_string", "vsi", "clvision:4,clprofile:5", True)


@functools.cache
def _worker():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)


def _run(launch, frames, tuning, limits, log):
    os.environ["GST_CL_TUNING"] = tuning
    with open(log, "w") as file:
        os.dup2(file.fileno(), 2)
    faulthandler.dump_traceback_later(PATIENCE, exit=True)  # an endless kernel cannot be stopped
    with driver.pretend(**limits), Context() as context:
        output = run(launch, *frames, context=context)
    faulthandler.cancel_dump_traceback_later()
    return output


def grind(launch, frames, **limits):
    """Fails if Oclgrind finds a fault. Returns the output, and the library's debug log."""
    tuning, worker = os.environ["GST_CL_TUNING"], _worker()
    with tempfile.NamedTemporaryFile("r") as log, contextlib.ExitStack() as on_failure:
        # A worker may have crashed, or have used up the errors that it reports.
        on_failure.callback(_worker.cache_clear)
        on_failure.callback(worker.shutdown)
        job = worker.submit(_run, launch, frames, tuning, limits, log.name)
        job.exception()
        text = log.read()
        faults = _CHATTER.sub("", text).strip()
        assert not faults, faults[:3000]
        output = job.result()
        on_failure.pop_all()
    return output, text
