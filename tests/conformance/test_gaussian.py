"""clgaussian against GaussianBlur."""

import cv2
import numpy as np
import pytest

from support import FORMATS, Frame, Pipeline, Roi, assert_close, error_of, grid, noise, photo, run
from support.device import shared_context

EXACT = 1  # level, from the unrounded result
# On bytes, OpenCV rounds its weights to 8 bits and so is itself up to 2 levels from exact.
OPENCV = 2
SIZES = [(1, 1), (3, 5), (321, 241), (1282, 9)]
BORDERS = {
    "reflect-101": cv2.BORDER_REFLECT_101,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "wrap": cv2.BORDER_WRAP,
    "constant": cv2.BORDER_CONSTANT,
}


def size_for(sigma):
    return min(round(6 * sigma + 1) | 1, 255)


def blur(samples, sizes, sigmas, border="reflect-101"):
    """Unrounded. Padded here, since GaussianBlur has no wrap."""
    x, y = (size // 2 for size in sizes)
    padded = cv2.copyMakeBorder(samples.astype(np.float64), y, y, x, x, BORDERS[border], value=0)
    blurred = cv2.GaussianBlur(padded, sizes, sigmas[0], sigmaY=sigmas[1])
    return blurred[y : y + samples.shape[0], x : x + samples.shape[1]]


def reference(frame, sigma):
    expected = {}
    for name, samples in frame.components.items():
        sigmas = [sigma / step for step in frame.subsampling(name)]
        expected[name] = blur(samples, tuple(map(size_for, sigmas)), sigmas)
    return expected


@grid(5, format=FORMATS)
def test_every_format_is_blurred_plane_by_plane(format):
    for size in SIZES:
        frame = noise(format, *size)
        assert_close(run("clgaussian", frame), reference(frame, 1.2), EXACT)


@grid(4, sigma=[0.3, 0.7, 2, 3, 10, 42], format=["GRAY8", "RGB", "RGBA", "NV12"])
def test_sigma_sets_the_size(sigma, format):
    for size in SIZES:
        frame = noise(format, *size)
        assert_close(run(f"clgaussian sigma={sigma}", frame), reference(frame, sigma), EXACT)


@grid(2, size=[1, 3, 5, 31, 255], sigma=[0, 0.5, 50])
def test_kernel_size_cuts_the_window(size, sigma):
    frame = noise("GRAY8", 321, 241)
    out = run(f"clgaussian kernel-size={size} sigma={sigma}", frame)
    assert_close(out, blur(frame.array, (size, size), (sigma, sigma)), EXACT)


@grid(2, border=BORDERS, sigma=[1.2, 10])
def test_borders(border, sigma):
    for size in SIZES:
        frame = noise("GRAY8", *size)
        out = run(f"clgaussian sigma={sigma} border={border}", frame)
        assert_close(out, blur(frame.array, (size_for(sigma),) * 2, (sigma, sigma), border), EXACT)


def test_a_photo_is_as_opencv_blurs_it():
    frame = photo("RGBA", 640, 480)
    assert_close(run("clgaussian", frame), cv2.GaussianBlur(frame.array, (0, 0), 1.2), OPENCV)


def test_flat_pictures_stay_exactly_flat():
    frames = [Frame.of(np.full((40, 70), level, np.uint8)) for level in (0, 1, 127, 254, 255)]
    for out, frame in zip(run("clgaussian", frames), frames, strict=True):
        assert_close(out, frame)


def test_animating_sigma_does_not_build_a_program_for_each_size():
    frame = noise("GRAY8", 70, 50)
    with Pipeline("clgaussian") as pipeline:
        builds = []
        for sigma in np.arange(1.2, 6, 0.25):
            pipeline.set(sigma=sigma)
            assert_close(pipeline.process(frame), reference(frame, sigma), EXACT)
            builds.append(shared_context().stats["builds"])
    assert builds[-1] - builds[0] <= 2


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
