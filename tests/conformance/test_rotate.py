"""clrotate against warpAffine."""

import math

import cv2
import numpy as np
import pytest

from support import FORMATS, Pipeline, Roi, assert_close, grid, noise, photo, run
from support.device import shared_context
from support.sampling import EXACT, INTERPOLATIONS, OPENCV, assert_warped, through


def turn(width, height, radians):
    """From input to output."""
    return cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), math.degrees(radians), 1)


@grid(6, format=FORMATS, interpolation=INTERPOLATIONS)
def test_every_component_is_exact(format, interpolation):
    cases = [((1, 1), 1, "jpeg"), ((3, 5), -2, "jpeg"), ((321, 241), 0.1, "mpeg2")]
    for size, angle, site in [*cases, ((1282, 40), 3, "cosited"), ((64, 48), 0, "jpeg")]:
        frame = noise(format, *size).but(caps={"chroma-site": site})
        out = run(f"clrotate angle={angle} interpolation={interpolation}", frame)
        assert_warped(out, frame, through(turn(*size, -angle)), interpolation)


def test_positions_are_fine_enough_in_the_widest_frame():
    frame = noise("RGBA", 16384, 8)
    assert_warped(run("clrotate angle=3.1413", frame), frame, through(turn(16384, 8, -3.1413)))


@pytest.mark.one_tuning
def test_it_turns_the_way_the_stock_element_does():
    frame = noise("RGBA", 101, 101)
    frame.array[...] = 0
    frame.array[45:56, 80:91] = 255
    ours, stock = (run(f"{name} angle=0.7", frame)["R"] for name in ("clrotate", "rotate"))
    centres = [np.argwhere(picture > 127).mean(axis=0) for picture in (ours, stock)]
    assert_close(*centres, 1.5)  # the stock element cuts positions, and turns about (w/2, h/2)


@grid(2, format=["NV12", "I420", "Y42B", "YUY2"])
def test_chroma_turns_with_luma(format):
    """Linear ramps, which interpolation keeps, so that only their place can differ."""
    frame = noise(format, 96, 96).but(caps={"chroma-site": "jpeg"})
    step_x, step_y = frame.subsampling("U")
    x, y = np.meshgrid(
        np.arange(0, 96, step_x) + (step_x - 1) / 2, np.arange(0, 96, step_y) + (step_y - 1) / 2
    )
    frame["U"][...], frame["V"][...] = 2 * x + 20, 2 * y + 20
    out = run("clrotate angle=0.5", frame)
    source = np.stack([x, y, np.ones(x.shape)], -1) @ turn(96, 96, -0.5).T
    inside = np.hypot(x - 47.5, y - 47.5) < 44
    for axis, name in enumerate("UV"):
        assert_close(out[name][inside], 2 * source[..., axis][inside] + 20, EXACT)
        assert out[name][0, 0] == 128


def test_a_photo_is_as_opencv_turns_it():
    frame = photo("RGBA", 640, 480)
    expected = cv2.warpAffine(
        frame.array, turn(640, 480, math.pi / 6), (640, 480), borderValue=(0, 0, 0, 255)
    )
    assert_close(run("clrotate degrees=30", frame), expected, OPENCV)


def test_an_expanded_quarter_turn_is_exact_and_counter_clockwise():
    frame = noise("RGBA", 33, 20)
    assert_close(run("clrotate degrees=90 expand=true", frame), np.rot90(frame.array))


def test_the_corners_take_the_fill_colour():
    out = run("clrotate degrees=45 fill-color=0xff102030", noise("RGBA", 32, 32))
    assert list(out.array[0, 0]) == [0x10, 0x20, 0x30, 0xFF]


def test_regions_move_with_the_picture():
    frame = noise("RGBA", 100, 100).but(rois=[Roi(70, 10, 20, 10, id=3)])
    (roi,) = run("clrotate degrees=90", frame).rois
    assert (roi.box, roi.type, roi.id) == ((10, 10, 10, 20), "face", 3)


def test_the_angle_changes_without_a_build():
    frame = noise("RGBA", 64, 48)
    with Pipeline("clrotate") as pipeline:
        pipeline.process(frame)
        builds = shared_context().stats["builds"]
        for degrees in (20, 0, -100, 179):
            pipeline.set(degrees=degrees)
            assert pipeline.get("angle") == pytest.approx(math.radians(degrees))
            back = turn(64, 48, -math.radians(degrees))
            assert_warped(pipeline.process(frame), frame, through(back))
    assert shared_context().stats["builds"] == builds


def test_an_expanded_output_follows_the_angle():
    frame = noise("RGBA", 64, 48)
    with Pipeline("clrotate expand=true") as pipeline:
        for angle, size in [(0, (64, 48)), (0.5, (80, 73)), (1.5708, (48, 64))]:
            pipeline.set(angle=angle)
            out = pipeline.process(frame)
            assert (out.width, out.height) == size


def test_chroma_planes_each_take_their_part_of_the_fill_colour():
    out = run("clrotate degrees=45 fill-color=0xffff0000", noise("I420", 32, 32))
    assert [out[name][0, 0] for name in "YUV"] == [81, 90, 240]  # red in BT.601
