"""Every element under Oclgrind, the sanitizers and GStreamer's leaks tracer."""

import os
import re
import shutil
import subprocess

import pytest

from support import DATA, FORMATS, grid
from support.checkers import SANITIZED, sanitizer_variables
from support.elements import ELEMENTS, FOR_PICTURES, every_element

OCLGRIND = ["oclgrind", "--check-api", "--data-races", "--uninitialized", "--max-errors", "3"]
EMBEDDED = ["--max-wgsize", "16", "--local-mem-size", "1024"]

needs_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="no oclgrind")


def play(element, format, size, prefix=(), **variables):
    """Two frames of a photo through gst-launch-1.0. Returns what it says on stderr."""
    line = element.launch
    for width, height in element.sizes(size):
        source = "filesrc location=astronaut.jpg ! jpegdec ! videoscale ! videoconvert"
        caps = f"video/x-raw,width={width},height={height},pixel-aspect-ratio=1/1"
        if format == "f32":
            caps += ",format=GRAY8 ! clscalar ! application/x-cl-matrix"
        else:
            caps += f",format={format}"
        line = f"{source} ! imagefreeze num-buffers=2 ! {caps} ! subject. {line}"
    # Unlike fakesink, this sink reads the frames.
    command = [*prefix, "gst-launch-1.0", "-q", *f"{line} ! filesink location=/dev/null".split()]
    env = {**os.environ, "GST_DEBUG_NO_COLOR": "1", **variables}
    result = subprocess.run(command, cwd=DATA, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stderr[-4000:]


def grind(element, format, limits):
    assert not play(element, format, (37, 35), OCLGRIND + limits, GST_CL_DEVICE="oclgrind")


@needs_oclgrind
@every_element
@pytest.mark.one_tuning
def test_kernels_are_clean_on_an_embedded_device(element):
    grind(element, element.format, EMBEDDED)


@needs_oclgrind
@grid(8, element=FOR_PICTURES, format=FORMATS)
def test_kernels_are_clean_in_every_format(element, format):
    grind(element, format if format in element.formats else element.format, [])


@grid(12, element=ELEMENTS)
def test_nothing_leaks_and_the_sanitizers_find_nothing(element):
    """The sanitizers take part where .ci/run has made its second build."""
    variables = sanitizer_variables() if SANITIZED.exists() else {}
    if variables:
        runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True)
        variables["LD_PRELOAD"] = runtime.strip()
    log = play(
        element,
        element.format,
        (98, 66),
        GST_TRACERS="leaks",
        GST_DEBUG="GST_TRACER:7",
        **variables,
    )
    assert "object-alive" in log, "the tracer did not start"
    assert not re.findall(r"object-alive, type-name=\(string\).*", log)
