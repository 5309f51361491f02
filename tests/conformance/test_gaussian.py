"""clgaussian against GaussianBlur."""

import cv2
import numpy as np
import pytest

from support import FORMATS, Frame, Pipeline, Roi, assert_close, error_of, grid, noise, photo, run
from support.borders import BORDERS, bordered
from support.device import shared_context

EXACT = 1  # level, from the unrounded result
# On bytes, OpenCV rounds its weights to 8 bits and so is itself up to 2 levels from exact.
OPENCV = 2
SIZES = [(1, 1), (3, 5), (321, 241), (1282, 9)]


def size_for(sigma):
    return min(round(6 * sigma + 1) | 1, 255)


def blur(frame, name, sizes, sigmas, border="reflect-101"):
    """Unrounded."""

    def opencv(samples):
        return cv2.GaussianBlur(samples, sizes, sigmas[0], sigmaY=sigmas[1])

    return bordered(opencv, frame, name, max(sizes) // 2, border)


def reference(frame, sigma, border="reflect-101"):
    expected = {}
    for name in frame.components:
        sigmas = [sigma / step for step in frame.subsampling(name)]
        expected[name] = blur(frame, name, tuple(map(size_for, sigmas)), sigmas, border)
    return expected


@grid(len(FORMATS), format=FORMATS)
def test_every_format_is_blurred_plane_by_plane(format):
    for size in SIZES:
        frame = noise(format, *size)
        assert_close(run("clgaussian", frame), reference(frame, 1.2), EXACT)


@grid(12, sigma=[0.3, 0.7, 2, 3, 10, 42], format=["GRAY8", "RGB", "RGBA", "NV12"])
def test_sigma_sets_the_size(sigma, format):
    for size in SIZES:
        frame = noise(format, *size)
        assert_close(run(f"clgaussian sigma={sigma}", frame), reference(frame, sigma), EXACT)


@grid(18, size=[1, 3, 5, 9, 31, 255], sigma=[0, 0.5, 50])
def test_kernel_size_cuts_the_window(size, sigma):
    frame = noise("GRAY8", 321, 241)
    out = run(f"clgaussian kernel-size={size} sigma={sigma}", frame)
    assert_close(out, blur(frame, "Y", (size, size), (sigma, sigma)), EXACT)


@grid(15, border=BORDERS, sigma=[1.2, 10], format=["RGB", "ARGB", "NV12"])
def test_borders(border, sigma, format):
    for size in SIZES:
        frame = noise(format, *size)
        out = run(f"clgaussian sigma={sigma} border={border}", frame)
        assert_close(out, reference(frame, sigma, border), EXACT)


@grid(4, border=BORDERS, sigma=[0.4, 0.7], format=["RGBA", "RGB", "NV12"])
def test_small_windows(border, sigma, format):
    for size in [*SIZES, (129, 18), (130, 17), (131, 33)]:
        frame = noise(format, *size)
        out = run(f"clgaussian sigma={sigma} border={border}", frame)
        assert_close(out, reference(frame, sigma, border), EXACT)


def test_a_photo_is_as_opencv_blurs_it():
    frame = photo("RGBA", 640, 480)
    assert_close(run("clgaussian", frame), cv2.GaussianBlur(frame.array, (0, 0), 1.2), OPENCV)


@pytest.mark.parametrize("sigma", [0.01, 1.2, 7, 30, 60, 100])
def test_flat_pictures_stay_exactly_flat(sigma):
    levels = [*range(0, 256, 2), *range(1, 256, 2)]  # in narrow rows, and in wider ones
    frames = [Frame.of(np.full((4, 70 << level % 2), level, np.uint8)) for level in levels]
    for out, frame in zip(run(f"clgaussian sigma={sigma}", frames), frames, strict=True):
        assert_close(out, frame)


@pytest.mark.parametrize("format", ["GRAY8", "RGBA"])
def test_animating_sigma_builds_nothing(format):
    frame = noise(format, 70, 50)
    with Pipeline("clgaussian") as pipeline:
        builds = []
        for sigma in [*np.arange(0.4, 6, 0.3), 42]:
            pipeline.set(sigma=sigma)
            assert_close(pipeline.process(frame), reference(frame, sigma), EXACT)
            builds.append(shared_context().stats["builds"])
    assert builds[-1] == builds[0]


@pytest.mark.one_tuning
def test_an_even_size_is_an_error():
    assert "kernel-size" in error_of("clgaussian kernel-size=4", noise("GRAY8", 8, 8))


@grid(2, format=["GRAY8", "NV12", "RGBA", "YUY2"])
def test_only_regions_of_the_type_change(format):
    boxes = [
        (10, 6, 30, 20),
        (24, 16, 40, 30),
        (80, 50, 100, 100),
    ]  # overlapping, and over the edge
    rois = [*(Roi(*box) for box in boxes), Roi(0, 40, 20, 20, "cat")]
    frame = noise(format, 98, 66).but(rois=rois)
    inside = np.zeros((66, 98), bool)
    for x, y, width, height in boxes:
        inside[y : y + height, x : x + width] = True
    out, blurred = run("clgaussian roi-type=face", frame), reference(frame, 1.2)
    for name, samples in frame.components.items():
        x, y = frame.subsampling(name)
        mask = inside[::y, ::x]
        assert_close(out[name][mask], blurred[name][mask], EXACT)
        assert_close(out[name][~mask], samples[~mask])


def test_a_frame_without_such_regions_is_unchanged():
    frame = noise("GRAY8", 98, 66)
    assert_close(run("clgaussian roi-type=face", frame), frame)


def test_no_sigma_and_no_size_leave_the_picture_alone():
    frame = noise("NV12", 33, 17)
    assert_close(run("clgaussian sigma=0", frame), frame)
