"""Between GStreamer's GL elements, with nothing added to move the frames."""

import os
import shutil
import struct
import subprocess
import time

import numpy as np
import pytest

from support import assert_close, photo, run
from support.gst import call
from support.launch import PATIENCE, wait_until

pytestmark = pytest.mark.skipif(
    not call("gst_element_factory_find", "ps", "glupload"), reason="no GL elements"
)

WIDTH, HEIGHT = 320, 240
SOURCE = f"filesrc location=in.raw ! rawvideoparse format=rgba width={WIDTH} height={HEIGHT}"
# The conversion makes GL render, so that only the texture holds the frame.
IN_GL = "glupload ! glcolorconvert ! video/x-raw(memory:GLMemory),format={}".format


@pytest.fixture
def frame(tmp_path, monkeypatch):
    """What SOURCE gives."""
    frame = photo("RGBA", WIDTH, HEIGHT)
    monkeypatch.chdir(tmp_path)
    frame.array.tofile("in.raw")
    return frame


@pytest.fixture
def screen(tmp_path, monkeypatch):
    """A function that gives the RGB on a virtual screen; None if GL is set to draw elsewhere."""
    if "GST_GL_WINDOW" in os.environ:
        yield None
        return
    if not shutil.which("Xvfb"):
        pytest.skip("no Xvfb")

    def look():
        time.sleep(0.05)
        dump = (tmp_path / "Xvfb_screen0").read_bytes()
        header_size, n_colors = (struct.unpack_from(">I", dump, at)[0] for at in (0, 76))
        pixels = np.frombuffer(dump, np.uint8, WIDTH * HEIGHT * 4, header_size + 12 * n_colors)
        return pixels.reshape(HEIGHT, WIDTH, 4)[..., 2::-1]

    line = f"Xvfb -displayfd 1 -nolisten tcp -nocursor -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir"
    with subprocess.Popen([*line.split(), tmp_path], stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", ":" + server.stdout.readline().strip())
        monkeypatch.setenv("GST_GL_WINDOW", "x11")
        yield look
        server.terminate()


def command(line):
    return ["gst-launch-1.0", "-q", "--no-fault", *line.split()]


@pytest.mark.one_tuning
def test_from_a_texture_to_the_screen(frame, screen):
    if not screen:
        pytest.skip("no screen")
    expected = run("clbox", frame).array[..., :3]
    line = f"{SOURCE} ! imagefreeze ! video/x-raw,framerate=5/1"
    line += f" ! {IN_GL('BGRA')} ! clbox ! glimagesink"
    with subprocess.Popen(command(line)) as player:
        try:
            wait_until(lambda: player.poll() or np.array_equal(screen(), expected), "wrong pixels")
            assert player.poll() is None
        finally:
            player.terminate()


def test_from_textures_to_a_texture(frame, screen):
    line = f"clcombine name=m ! clbox ! {IN_GL('RGBA')} ! gldownload ! filesink location=out.raw"
    line += f" {SOURCE} ! {IN_GL('BGRA')} ! m. {SOURCE} ! m."
    subprocess.run(command(line), check=True, timeout=PATIENCE)
    out = np.fromfile("out.raw", np.uint8).reshape(HEIGHT, WIDTH, 4)
    assert_close(run("clcombine ! clbox", frame, frame), out)


@pytest.mark.one_tuning
def test_a_source_that_has_the_choice_is_not_sent_through_gl():
    element = call("gst_element_factory_make", "pss", "clbox", None)
    pad = call("gst_element_get_static_pad", "pps", element, "sink")
    both = call("gst_caps_from_string", "ps", "video/x-raw(memory:GLMemory); video/x-raw")
    taken = call("gst_caps_to_string", "sp", call("gst_pad_query_caps", "ppp", pad, both))
    assert "video/x-raw" in taken and "GLMemory" not in taken
