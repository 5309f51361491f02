"""clresize against resize and videoscale."""

import itertools

import cv2
import numpy as np
import pytest

from support import FORMATS, Roi, assert_close, grid, noise, photo, run
from support.borders import black
from support.sampling import EXACT, siting, taps

METHODS = {
    "nearest": cv2.INTER_NEAREST,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
    "area": cv2.INTER_AREA,
}


def resize(frame, width, height, properties):
    return run(f"clresize {properties} ! video/x-raw,width={width},height={height}", frame)


def weights(count, source_count, scale, step, site, interpolation):
    """The matrix that scales `source_count` samples along one axis to `count`."""
    before, after = scale
    index = np.arange(count)
    centres = ((index * step + site + 0.5) * before / after - 0.5 - site) / step
    if interpolation == "nearest":
        parts = [(index * before // after, 1)]
    elif interpolation == "area":
        start, end = (centres + 0.5 + side * before / after / 2 for side in (-1, 1))
        cells = (np.floor(start).astype(int) + i for i in range(before // after + 2))
        parts = [(c, (end.clip(c, c + 1) - start.clip(c, c + 1)) * after / before) for c in cells]
    else:
        parts = taps(centres, interpolation)
    matrix = np.zeros((count, source_count))
    for source, weight in parts:
        matrix[index, source.clip(0, source_count - 1)] += weight
    return matrix


def assert_resized(out, frame, interpolation):
    scales = (frame.width, out.width), (frame.height, out.height)
    for name, samples in frame.components.items():
        axes = zip(out[name].shape[::-1], samples.shape[::-1], scales, *siting(frame, name))
        across, down = (weights(*axis, interpolation) for axis in axes)
        expected = (down @ samples @ across.T).clip(0, 255)
        assert_close(
            {name: out[name]}, {name: expected}, 0 if interpolation == "nearest" else EXACT
        )


# Sizes before and after. On a CPU, each group has a program of its own.
CHANGES = {
    "larger": [(1, 1, 5, 3), (97, 61, 2282, 130), (33, 9, 34, 2)],
    "half": [(321, 241, 214, 160), (640, 48, 320, 24), (4100, 9, 2731, 5)],
    "third": [(3, 5, 1, 1), (642, 90, 214, 301)],
    "quarter": [(1282, 31, 321, 9)],
    "small": [(1282, 121, 200, 19), (99, 99, 9, 9)],
    "tiny": [(1282, 721, 33, 9), (16384, 3, 2, 2), (3, 16384, 1, 1)],
}


@grid(6, format=FORMATS, interpolation=METHODS, change=CHANGES)
def test_every_component_is_exact(format, interpolation, change):
    for sizes, site in itertools.product(CHANGES[change], ["jpeg", "mpeg2"]):
        frame = noise(format, *sizes[:2]).but(caps={"chroma-site": site})
        out = resize(frame, *sizes[2:], f"interpolation={interpolation}")
        assert out.caps.get("chroma-site", site) == site
        assert_resized(out, frame, interpolation)


@grid(1, format=["I420"], interpolation=["linear", "area"])
def test_halving_is_exact(format, interpolation):
    for width, site in [(140, "jpeg"), (4170, "jpeg"), (4168, "mpeg2")]:
        frame = noise(format, width, 12).but(caps={"chroma-site": site})
        out = resize(frame, width // 2, 6, f"interpolation={interpolation}")
        assert_resized(out, frame, interpolation)
        assert_close(out["Y"], cv2.resize(frame["Y"], (width // 2, 6)))


@pytest.mark.parametrize("interpolation", METHODS)
def test_a_photo_is_as_opencv_scales_it(interpolation):
    frame = photo("RGBA", 480, 360)
    for size in [(320, 240), (768, 576)]:
        expected = cv2.resize(frame.array, size, interpolation=METHODS[interpolation])
        out = resize(frame, *size, f"interpolation={interpolation}")
        assert_close(out, expected, 0 if interpolation == "nearest" else 1)  # each side rounds


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "par, wanted",
    [
        ("1/1", "height=90,pixel-aspect-ratio=1/1"),
        ("1/1", "width=100,height=100"),
        ("1/1", "width=100,pixel-aspect-ratio=1/1"),
        ("4/3", "pixel-aspect-ratio=1/1"),
    ],
)
def test_what_the_caps_leave_open_is_as_videoscale_chooses(par, wanted):
    frame = noise("RGBA", 320, 240).but(caps={"pixel-aspect-ratio": par})
    ours, stock = (run(f"{e} ! video/x-raw,{wanted}", frame) for e in ("clresize", "videoscale"))
    for field in ("width", "height", "pixel-aspect-ratio"):
        assert ours.caps.get(field) == stock.caps.get(field), field


@pytest.mark.one_tuning
def test_wider_pixels_are_fewer():
    """As with videoscale 1.22. That of 1.28 keeps the input's width."""
    out = run("clresize ! video/x-raw,height=120,pixel-aspect-ratio=2/1", noise("RGBA", 320, 240))
    assert out.width == 80


@pytest.mark.one_tuning
@pytest.mark.parametrize("par", ["1/1", "4/3"])
@pytest.mark.parametrize("wanted", ["width=80", "height=60", "width=[16,200],height=[16,60]"])
def test_pixels_keep_their_shape_where_the_caps_allow_it(par, wanted):
    frame = noise("RGBA", 320, 240).but(caps={"pixel-aspect-ratio": par})
    out = run(f"clresize ! video/x-raw,{wanted}", frame)
    assert (out.width, out.height, out.caps["pixel-aspect-ratio"]) == (80, 60, par)


@grid(1, format=["I420", "RGB", "NV12"])
def test_bars_at_the_sides_of_an_odd_frame(format):
    frame = noise(format, 60, 102)
    out = run("clresize ! video/x-raw,width=131,height=51,pixel-aspect-ratio=1/1", frame)
    inner = resize(frame, 30, 51, "")
    for name, samples in inner.components.items():
        left = 50 // frame.subsampling(name)[0]
        bars = (0, 0), (left, out[name].shape[1] - left - samples.shape[1])
        assert_close(out[name], np.pad(samples, bars, constant_values=black(frame, name)))


@grid(2, format=["RGBA", "RGB", "NV12", "YUY2"])
def test_bars_keep_the_shape_of_the_picture_and_of_its_regions(format):
    frame = noise(format, 160, 80).but(rois=[Roi(40, 20, 80, 40)])
    square = " ! video/x-raw,width=80,height=80,pixel-aspect-ratio=1/1"
    out, inner = run("clresize fill-color=0xffff0000" + square, frame), resize(frame, 80, 40, "")
    red = {"R": 255, "A": 255, "Y": 81, "U": 90, "V": 240}
    for name, samples in inner.components.items():
        bars = (len(samples) // 2,) * 2, (0, 0)
        assert_close(out[name], np.pad(samples, bars, constant_values=red.get(name, 0)))
    assert [roi.box for roi in out.rois] == [(20, 30, 40, 20)]

    stretched = run("clresize add-borders=false" + square, frame)
    assert_resized(stretched, frame, "linear")
    assert [roi.box for roi in stretched.rois] == [(20, 20, 40, 40)]
