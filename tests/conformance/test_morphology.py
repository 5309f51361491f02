"""cldilate, clerode and clmorphology give exactly OpenCV's results."""

import cv2
import numpy as np
import pytest

from support import FORMATS, assert_close, error_of, grid, noise, run
from support.borders import BORDERS
from support.device import shared_context

# Smaller than a shape, odd, and more than one tile each way.
SIZES = [(1, 1), (3, 5), (131, 141), (1282, 9), (70, 600)]
KINDS = ["GRAY8", "RGB", "ARGB", "NV12", "YUY2"]
SHAPES = {"rect": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE, "cross": cv2.MORPH_CROSS}
OPERATIONS = {
    "open": cv2.MORPH_OPEN,
    "close": cv2.MORPH_CLOSE,
    "gradient": cv2.MORPH_GRADIENT,
    "top-hat": cv2.MORPH_TOPHAT,
    "black-hat": cv2.MORPH_BLACKHAT,
}
EXTREMES = {"cldilate": cv2.MORPH_DILATE, "clerode": cv2.MORPH_ERODE}
DIFFERENCES = cv2.MORPH_GRADIENT, cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT


def specks(format, width, height, size):
    """Grey with about one speck for each shape's area, since under a large shape noise is flat."""
    random = np.random.default_rng(size)
    frame = noise(format, width, height)
    for plane in frame.planes:
        plane[random.random(plane.shape) * size * size >= 4] = 128
    return frame


def check(launch, operation, format, size, shape, iterations=1, border="constant", sizes=SIZES):
    element = cv2.getStructuringElement(SHAPES[shape], (size, size))
    reach = size * iterations if border == "wrap" else 0  # OpenCV's filters lack this border
    how = {"iterations": iterations, "borderType": BORDERS["constant" if reach else border]}

    def reference(frame, name):
        samples = np.ascontiguousarray(frame[name])
        if name in "UV":
            return np.full_like(samples, 128) if operation in DIFFERENCES else samples
        if name == "A" and operation in DIFFERENCES:
            return samples
        padded = cv2.morphologyEx(np.pad(samples, reach, "wrap"), operation, element, **how)
        return padded[reach : reach + samples.shape[0], reach : reach + samples.shape[1]]

    frames = [specks(format, *of, size * iterations) for of in sizes]
    launch += f" kernel-size={size} shape={shape} iterations={iterations} border={border}"
    for frame, out in zip(frames, run(launch, frames), strict=True):
        assert_close(out, {name: reference(frame, name) for name in frame.components}, 0)


@grid(12, size=[1, 2, 3, 4, 5, 9, 15, 22, 31, 64], shape=SHAPES, element=EXTREMES, format=KINDS)
def test_extremes(size, shape, element, format):
    check(element, EXTREMES[element], format, size, shape)


@grid(3, shape=SHAPES, format=["GRAY8", "RGBA"])
def test_the_largest_shape(shape, format):
    sizes = [(150, 140)] if shape == "ellipse" else [(3, 5), (1100, 300)]
    check("cldilate", cv2.MORPH_DILATE, format, 255, shape, sizes=sizes)


@grid(6, border=BORDERS, size=[2, 5, 6, 30], shape=SHAPES, format=["GRAY8", "RGB"])
def test_borders(border, size, shape, format):
    check("clerode", cv2.MORPH_ERODE, format, size, shape, border=border, sizes=SIZES[:4])


@grid(4, size=[2, 3, 8], shape=SHAPES, iterations=[2, 5], border=["constant", "reflect-101"])
def test_iterations(size, shape, iterations, border):
    check("cldilate", cv2.MORPH_DILATE, "NV12", size, shape, iterations, border)


@grid(5, operation=OPERATIONS, format=FORMATS, size=[3, 4, 25], iterations=[1, 2], shape=SHAPES)
def test_operations(operation, format, size, iterations, shape):
    launch = f"clmorphology operation={operation}"
    check(launch, OPERATIONS[operation], format, size, shape, iterations, sizes=SIZES[:4])


@grid(2, size=[1, 3, 5], shape=SHAPES, format=["ARGB", "NV12", "RGB"], border=["constant", "wrap"])
def test_small_gradients_take_one_pass(size, shape, format, border):
    launches = shared_context().stats["launches"]
    check("clmorphology operation=gradient", cv2.MORPH_GRADIENT, format, size, shape, border=border)
    assert shared_context().stats["launches"] - launches == len(SIZES)


def test_the_largest_rectangle():
    check("clerode", cv2.MORPH_ERODE, "RGBA", 147, "rect", 7, sizes=[(1100, 40), (9, 1100)])


@pytest.mark.one_tuning
def test_a_larger_rectangle_is_refused():
    message = error_of("cldilate kernel-size=255 iterations=5", noise("GRAY8", 8, 8))
    assert "kernel-size and iterations" in message
