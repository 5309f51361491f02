"""clrotate against warpAffine."""

import math

import cv2
import numpy as np
import pytest

from support import FORMATS, Pipeline, Roi, assert_close, grid, noise, photo, run
from support.device import shared_context

EXACT = 1  # level, from the unrounded result
# OpenCV 4 rounds positions to 1/32 of a pixel, which on a sharp edge is 255/64 levels each way.
OPENCV = 8


def turn(width, height, radians):
    """From input to output."""
    return cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), math.degrees(radians), 1)


def bilinear(samples, radians, fill):
    """Unrounded, and from unrounded positions."""
    height, width = samples.shape
    places = np.stack([*np.meshgrid(range(width), range(height)), np.ones(samples.shape)], -1)
    x, y = np.moveaxis(places @ turn(width, height, -radians).T, -1, 0)
    padded = np.pad(samples.astype(float), 1, constant_values=fill)

    def at(right, down):
        column, row = np.floor(x) + right, np.floor(y) + down
        weight = (1 - abs(x - column)) * (1 - abs(y - row))
        return (
            weight
            * padded[np.int32(row.clip(-1, height)) + 1, np.int32(column.clip(-1, width)) + 1]
        )

    return at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1)


def black(frame, name):
    return {"Y": 0 if frame.format == "GRAY8" else 16, "U": 128, "V": 128, "A": 255}.get(name, 0)


@grid(4, format=FORMATS)
def test_components_of_full_size_are_exact(format):
    for size, angle in [((1, 1), 1), ((3, 5), -2), ((321, 241), 0.1), ((1282, 40), 3)]:
        frame = noise(format, *size)
        out = run(f"clrotate angle={angle}", frame)
        for name, samples in frame.components.items():
            if frame.subsampling(name) == (1, 1):
                assert_close(out[name], bilinear(samples, angle, black(frame, name)), EXACT)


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
    with Pipeline("clrotate angle=0.1") as pipeline:
        pipeline.process(frame)
        builds = shared_context().stats["builds"]
        for degrees in (20, -100, 179):
            pipeline.set(degrees=degrees)
            assert pipeline.get("angle") == pytest.approx(math.radians(degrees))
            assert_close(
                pipeline.process(frame)["R"], bilinear(frame["R"], math.radians(degrees), 0), EXACT
            )
    assert shared_context().stats["builds"] == builds
