"""Every element under the sanitizers and GStreamer's leaks tracer."""

import os
import re
import subprocess

import pytest

from support import DATA
from support.checkers import SANITIZED, sanitizer_variables
from support.elements import SIZE, every_element
from support.launch import PATIENCE


def play(element, **variables):
    """Two frames of a photo through gst-launch-1.0. Returns what it says on stderr."""
    line, format = element.launch, element.format
    for width, height in element.sizes(SIZE):
        source = "filesrc location=astronaut.jpg ! jpegdec ! videoscale ! videoconvert"
        caps = f"video/x-raw,width={width},height={height},pixel-aspect-ratio=1/1"
        if format == "f32":
            caps += ",format=GRAY8 ! clscalar ! application/x-cl-matrix"
        else:
            caps += f",format={format}"
        line = f"{source} ! imagefreeze num-buffers=2 ! {caps} ! subject. {line}"
    # Unlike fakesink, this sink reads the frames.
    command = [
        "gst-launch-1.0",
        "-q",
        "--no-fault",
        *f"{line} ! filesink location=/dev/null".split(),
    ]
    env = {**os.environ, "GST_DEBUG_NO_COLOR": "1", **variables}
    result = subprocess.run(
        command, cwd=DATA, env=env, capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.returncode == 0, re.sub(r".* GST_TRACER .*\n", "", result.stderr)[:4000]
    return result.stderr


@every_element
def test_the_leaks_tracer_finds_nothing(element):
    log = play(element, GST_TRACERS="leaks", GST_DEBUG="GST_TRACER:7")
    assert "object-alive" in log, "the tracer did not start"
    assert not re.findall(r"object-alive, type-name=\(string\)\w.*", log)


@pytest.mark.skipif(not SANITIZED.exists(), reason=".ci/run makes the build for this")
@every_element
def test_the_sanitizers_find_nothing(element):
    play(element, **sanitizer_variables())
