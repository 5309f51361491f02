"""Frames from a real V4L2 device: Linux's vivid driver. See docs/testing.md."""

import functools
import os
import subprocess

import pytest

from support import DATA, FORMATS, BusError, Launch, Pipeline, assert_close, run
from support.gst import SECOND, call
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
    except (BusError, RuntimeError):  # from the driver, or from a v4l2src that lacks the format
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


def rendered(player):
    return player.get("stats", "sink")["rendered"]


@pytest.fixture
def astronaut_on_air():
    """Plays a photo to the output, which vivid loops back to the capture card."""
    subprocess.run(["v4l2-ctl", "-d", CAPTURE, "-c", "loop_video=1,osd_text_mode=2"], check=True)
    caps = "video/x-raw,format=YUY2,width=1280,height=720,pixel-aspect-ratio=1/1"
    photo = f'filesrc location="{DATA / "astronaut.jpg"}" ! jpegdec ! videoconvert ! videoscale'
    still = "identity drop-allocation=true ! imagefreeze"  # the photo cannot use the sink's pool
    with Launch(f"{photo} ! {caps} ! {still} ! v4l2sink name=sink device={OUTPUT}") as player:
        # Until then the card captures noise.
        wait_until(lambda: player.take_messages() or rendered(player) > 3, "nothing is played")
        yield f"v4l2src device={CAPTURE} ! video/x-raw,format=YUY2"


@pytest.mark.one_tuning
def test_a_face_is_found(astronaut_on_air):
    chain = "clcvtcolor ! clgaussian ! clrotate angle=0.1 ! clfacedetect min-size-width=80"
    with Pipeline(f"{astronaut_on_air} ! {chain}", 0) as pipeline:
        pipeline.set("out", max_buffers=1)
        faces = wait_until(lambda: pipeline.pull().rois, "no face is found")
    assert any(f.x < 580 < f.x + f.width and f.y < 170 < f.y + f.height for f in faces), faces


def test_motion_jpeg_is_decoded_into_the_offered_pool():
    """vivid does not compress, so jpegenc gives the 4:2:2 stream that a webcam would."""
    source = f"{webcam('YUY2', 'mmap')} ! videocrop bottom=4 ! jpegenc ! jpegdec"
    expected = run("clgaussian", run(source)[0])
    outputs = run(f"{source} ! clgaussian")
    assert len(outputs) == FRAMES
    for out in outputs:
        assert_close(out, expected)


@pytest.mark.one_tuning
def test_a_pipeline_that_cannot_keep_up_drops_frames_and_stays_live():
    """The queue has no limit, so without QoS each frame would be later than the last."""
    stall = 0.5  # seconds for each frame
    camera = f"v4l2src device={WEBCAM} ! video/x-raw,format=YUY2,width=320,framerate=10/1"
    queue = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0"
    run("clgaussian", pattern("YUY2"))  # builds the programs
    slow = f"clgaussian ! identity sleep-time={int(stall * 1e6)}"
    with Pipeline(f"{camera} ! {queue} ! {slow}", 0) as pipeline:
        pipeline.set("out", sync=True, qos=True)
        times, delays = [], []
        for _ in range(30):
            times.append(pipeline.pull().pts / SECOND)
            now = call("gst_element_get_current_running_time", "qp", pipeline.pointer)
            delays.append(now / SECOND - times[-1])
    assert times[-1] - times[0] > 0.8 * stall * (len(times) - 1)
    assert max(delays[-10:]) < 4 * stall
