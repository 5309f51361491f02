"""The harness itself, against stock elements: the other tests are only as right as it is."""

import numpy as np
import pytest

from support import (
    EXTRA_FORMATS,
    FORMATS,
    Frame,
    Layout,
    Pipeline,
    Roi,
    assert_close,
    error_of,
    noise,
    photo,
    run,
)

pytestmark = pytest.mark.one_tuning


@pytest.mark.parametrize("layout", [None, Layout(padding=6, offset=10, separate=True)], ids=str)
@pytest.mark.parametrize("format", FORMATS + EXTRA_FORMATS)
def test_components_are_where_gstreamer_has_them(format, layout):
    colour = [200, 90, 30]
    frame = photo(format, 33, 17).but(layout=layout)
    flat = run(
        f"videoconvert ! video/x-raw,format={format}", Frame.of(np.uint8([[colour] * 8] * 8))
    )
    for name, view in frame.components.items():
        view[...] = flat[name][0, 0]
    other = "BGR" if format == "RGB" else "RGB"
    out = run(f"videoconvert ! video/x-raw,format={other}", frame)
    expected = [116] * 3 if format.startswith("GRAY") else colour
    assert_close(out, {n: np.full((17, 33), v) for n, v in zip("RGB", expected)}, 5)


def test_properties_change_between_frames():
    frame = noise("I420", 32, 16)
    with Pipeline("videoflip") as pipeline:
        assert_close(pipeline.process(frame), frame)
        pipeline.set(method="vertical-flip")
        assert_close(pipeline.process(frame), frame.map(np.flipud))


def test_matrices_and_regions_come_back():
    rois = [Roi(1, 2, 3, 4, "cat", id=7, params={"detection": {"confidence": 0.5, "at": [1, 2]}})]
    frame = noise("f32", 5, 7, channels=3).but(rois=rois)
    out = run("identity", frame)
    assert_close(out, frame)
    assert out.rois == rois


def test_inputs_are_linked_in_order():
    under, over = photo("I420", 32, 16), photo("I420", 32, 16, "coffee")
    assert_close(run("compositor", under, over), over)


def test_messages_and_errors_arrive():
    (message,) = run("videoanalyse", Frame.blank("I420", 8, 8)).messages
    assert (message.name, message["luma-average"]) == ("GstVideoAnalyse", 0)
    assert "as requested" in error_of("identity error-after=1", noise("GRAY8", 8, 8))


def test_a_difference_is_noticed():
    with pytest.raises(AssertionError, match="1 of 4 samples"):
        assert_close(np.array([[0, 0], [0, np.nan]]), np.zeros((2, 2)), 1)
