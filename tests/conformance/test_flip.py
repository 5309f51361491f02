"""clflip against NumPy and videoflip."""

import numpy as np
import pytest

from support import FORMATS, Pipeline, Roi, assert_close, error_of, grid, gst, noise, run
from support.gst import call
from support.sampling import assert_warped

FLIPS = {
    "identity": np.copy,
    "90r": lambda samples: np.rot90(samples, -1),
    "180": lambda samples: np.rot90(samples, 2),
    "90l": np.rot90,
    "horiz": np.fliplr,
    "vert": np.flipud,
    "ul-lr": np.transpose,
    "ur-ll": lambda samples: np.rot90(samples, 2).T,
}
TRANSPOSING = {"90r", "90l", "ul-lr", "ur-ll"}
TAGS = [f"{flip}rotate-{degrees}" for flip in ("", "flip-") for degrees in (0, 90, 180, 270)]


@grid(3, format=FORMATS)
def test_samples_only_change_places(format):
    with Pipeline("clflip") as pipeline:
        for size in [(1, 1), (3, 5), (321, 241), (64, 48)]:
            frame = noise(format, *size)
            for direction, flip in FLIPS.items():
                pipeline.set(video_direction=direction)
                out, expected = pipeline.process(frame), frame.map(flip)
                if format in ("Y42B", "YUY2", "UYVY") and direction in TRANSPOSING:
                    out, expected = out["Y"], expected["Y"]
                assert_close(out, expected)


@grid(1, format=["YUY2", "UYVY"])
def test_pairs_of_pixels_are_mirrored_within_too(format):
    frame = noise(format, 78, 5)
    for direction in ("horiz", "vert", "180"):
        assert_close(run(f"clflip video-direction={direction}", frame), frame.map(FLIPS[direction]))


def test_a_quarter_turn_interpolates_chroma_that_is_halved_only_across():
    frame = noise("YUY2", 64, 48).but(caps={"chroma-site": "mpeg2"})
    out = run("clflip video-direction=90r", frame)
    assert_warped(out, frame, lambda x, y: (y, 47 - x), border="replicate")


def test_regions_and_the_shape_of_pixels_turn_with_the_picture():
    frame = noise("RGBA", 100, 60).but(
        rois=[Roi(70, 10, 20, 8)], caps={"pixel-aspect-ratio": "4/3"}
    )
    mask = np.zeros((60, 100))
    mask[10:18, 70:90] = 1
    for direction, flip in FLIPS.items():
        out = run(f"clflip video-direction={direction}", frame)
        rows, columns = np.nonzero(flip(mask))
        box = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
        assert [roi.box for roi in out.rois] == [box]
        stock = run(f"videoflip video-direction={direction}", frame)
        assert out.caps["pixel-aspect-ratio"] == stock.caps["pixel-aspect-ratio"]


def tagged(tag, rest):
    return f'taginject tags="image-orientation={tag}" ! {rest}'


@pytest.mark.one_tuning
@pytest.mark.skipif(not call("gst_element_factory_find", "ps", "taginject"), reason="no taginject")
@pytest.mark.parametrize("tag", TAGS)
def test_auto_follows_the_tag_as_videoflip_does_and_only_once(tag):
    frame = noise("RGBA", 33, 20)
    auto = "clflip video-direction=auto"
    expected = run(tagged(tag, "videoflip video-direction=auto"), frame)
    assert_close(run(tagged(tag, auto), frame), expected)
    assert_close(run(tagged(tag, f"{auto} ! {auto}"), frame), expected)
    assert_close(run(tagged(tag, f"clflip ! {auto}"), frame), expected)


@pytest.mark.one_tuning
def test_a_new_stream_forgets_the_tag():
    frame = noise("RGBA", 33, 20)
    with Pipeline("clflip name=flip video-direction=auto") as pipeline:
        pad = call("gst_element_get_static_pad", "pps", pipeline.element("flip"), "sink")
        pipeline.process(frame)
        tags = call("gst_tag_list_new_from_string", "ps", "taglist,image-orientation=rotate-90")
        call("gst_pad_send_event", "ipp", pad, call("gst_event_new_tag", "pp", tags))
        assert_close(pipeline.process(frame), frame.map(FLIPS["90r"]))
        call("gst_pad_send_event", "ipp", pad, call("gst_event_new_stream_start", "ps", "next"))
        assert_close(pipeline.process(frame), frame)
        gst.object_unref(pad)


@pytest.mark.one_tuning
def test_a_custom_direction_is_an_error():
    assert "video-direction" in error_of("clflip video-direction=custom", noise("RGBA", 8, 8))
