"""Every element under the sanitizers and GStreamer's leaks tracer."""

import os
import re
import subprocess

from support import DATA
from support.checkers import sanitizer_variables
from support.elements import SIZE, every_element
from support.launch import PATIENCE


def play(element, format, size, **variables):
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
def test_nothing_leaks_and_the_sanitizers_find_nothing(element):
    """The sanitizers take part where .ci/run has made its second build."""
    element.run(element.frames())  # so that the driver does not compile under the sanitizers
    variables = {**sanitizer_variables(), "GST_TRACERS": "leaks", "GST_DEBUG": "GST_TRACER:7"}
    log = play(element, element.format, SIZE, **variables)
    assert "object-alive" in log, "the tracer did not start"
    assert not re.findall(r"object-alive, type-name=\(string\)\w.*", log)
