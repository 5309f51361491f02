"""What the geometry elements should give, from unrounded positions and without rounding."""

import numpy as np

from .borders import black
from .frames import assert_close

EXACT = 1  # level, from the unrounded result
# OpenCV 4 rounds positions to 1/32 of a pixel, which on a sharp edge is 255/64 levels each way.
OPENCV = 8

INTERPOLATIONS = ["nearest", "linear", "cubic"]
BORDERS = ["constant", "replicate", "reflect", "reflect-101", "wrap"]

# Where a chroma sample lies, as a share of the way across and down the pixels that it spans.
SITES = {"jpeg": (0.5, 0.5), "mpeg2": (0, 0.5), "cosited": (0, 0)}


def taps(positions, interpolation):
    """Pairs of an index and its weight."""
    if interpolation == "nearest":
        return [(np.floor(positions + 0.5).astype(int), 1)]

    def tap(step):
        index = np.floor(positions).astype(int) + step
        d = abs(positions - index)
        if interpolation == "linear":
            return index, 1 - d
        near, far = 1.25 * d**3 - 2.25 * d**2 + 1, -0.75 * d**3 + 3.75 * d**2 - 6 * d + 3
        return index, np.where(d < 1, near, far)

    return [*map(tap, (0, 1) if interpolation == "linear" else (-1, 0, 1, 2))]


def _within(index, size, border):
    """For a constant border, `size` stands for anything outside."""
    if border == "constant":
        return np.where((index >= 0) & (index < size), index, size)
    if border == "replicate":
        return index.clip(0, size - 1)
    forth = np.arange(size)
    back = {"wrap": forth[:0], "reflect": forth[::-1], "reflect-101": forth[-2:0:-1]}[border]
    return np.take(np.r_[forth, back], index % (size + len(back)))


def sample(samples, x, y, interpolation="linear", border="constant", fill=0):
    height, width = samples.shape
    padded = np.pad(samples.astype(float), (0, 1), constant_values=fill)
    return sum(
        across * down * padded[_within(row, height, border), _within(column, width, border)]
        for column, across in taps(x, interpolation)
        for row, down in taps(y, interpolation)
    ).clip(0, 255)


def siting(frame, name):
    """The step and the first position of a component's samples, each as (x, y)."""
    step = np.array(frame.subsampling(name))
    usual = "mpeg2" if frame.height > 576 else "jpeg"
    return step, (step - 1) * SITES[frame.caps.get("chroma-site", usual)]


def through(matrix):
    """A matrix of 2 or 3 rows as a function of x and y."""
    rows = np.vstack([matrix, [0, 0, 1]])[:3]

    def mapping(x, y):
        across, down, depth = (a * x + b * y + c for a, b, c in rows)
        return across / depth, down / depth

    return mapping


def assert_warped(out, frame, mapping, interpolation="linear", border="constant"):
    """`mapping` takes x and y in the output to the input."""
    for name, samples in frame.components.items():
        (step_x, step_y), (site_x, site_y) = siting(frame, name)
        rows, columns = np.indices(out[name].shape)
        x, y = mapping(columns * step_x + site_x, rows * step_y + site_y)
        x, y = (x - site_x) / step_x, (y - site_y) / step_y
        expected = sample(samples, x, y, interpolation, border, black(frame, name))
        if interpolation == "nearest":
            # Floats may round a position that is halfway between two pixels to either.
            clear = np.minimum(abs(x % 1 - 0.5), abs(y % 1 - 0.5)) > 1e-3
            assert_close({name: out[name][clear]}, {name: expected[clear]})
        else:
            assert_close({name: out[name]}, {name: expected}, EXACT)
