"""Frames from a real V4L2 device: Linux's vivid driver. See docs/testing.md."""

import functools
import os
import subprocess

import pytest

from support import DATA, FORMATS, BusError, Launch, Pipeline, assert_close, run
from support.launch import wait_until

NODES = os.environ.get("CLVISION_CAMERAS", "/dev/video0 /dev/video1 /dev/video2")
WEBCAM, CAPTURE, OUTPUT = NODES.split()
FRAMES = 12  # more than the driver has buffers, so some are used again


def webcam(format, mode):
    """Without the driver's text, each frame is the same."""
    source = f"v4l2src device={WEBCAM} io-mode={mode} extra-controls=c,osd_text_mode=2"
    return f"{source} num-buffers={FRAMES} ! video/x-raw,format={format},width=320"


@functools.cache
def pattern(format):
    try:
        return run(webcam(format, "mmap"))[0].but(caps={})
    except BusError:
        return None


@pytest.mark.parametrize("mode", ["mmap", "dmabuf", "userptr"])
@pytest.mark.parametrize("format", FORMATS)
def test_raw_frames_give_what_ordinary_memory_gives(format, mode):
    if not pattern(format):
        assert format != "YUY2", f"{WEBCAM} is not vivid's webcam"
        pytest.skip("the camera does not offer it")
    expected = run("clgaussian", pattern(format))
    outputs = run(f"{webcam(format, mode)} ! clgaussian")
    assert len(outputs) == FRAMES
    for out in outputs:
        assert_close(out, expected)


@pytest.fixture
def astronaut_on_air():
    """Plays a photo to the output, which vivid loops back to the capture card."""
    subprocess.run(["v4l2-ctl", "-d", CAPTURE, "-c", "loop_video=1,osd_text_mode=2"], check=True)
    caps = "video/x-raw,format=YUY2,width=1280,height=720,pixel-aspect-ratio=1/1"
    photo = f'filesrc location="{DATA / "astronaut.jpg"}" ! jpegdec ! videoconvert ! videoscale'
    with Launch(f"{photo} ! {caps} ! imagefreeze ! v4l2sink device={OUTPUT}"):
        yield f"v4l2src device={CAPTURE} ! video/x-raw,format=YUY2"


@pytest.mark.one_tuning
def test_a_face_is_found(astronaut_on_air):
    chain = "clcvtcolor ! clgaussian ! clrotate angle=0.1 ! clfacedetect min-size-width=80"
    with Pipeline(f"{astronaut_on_air} ! {chain}", 0) as pipeline:
        pipeline.set("out", max_buffers=1)
        (face,) = wait_until(lambda: pipeline.pull().rois, "no face is found")
    assert face.x < 580 < face.x + face.width and face.y < 170 < face.y + face.height
