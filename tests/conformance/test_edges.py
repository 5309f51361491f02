"""clcanny and clhoughlines."""

import cv2
import numpy as np
import pytest

from support import Frame, Pipeline, assert_close, error_of, grid, noise, photo, run
from support.features import chessboard, share_found, speckles, spiral
from support.results import posted

SIZES = [(1, 1), (3, 5), (31, 7), (32, 33), (33, 2), (65, 40), (321, 241)]
UHD = 3840, 2160


@grid(3, aperture=[3, 5, 7], l2=[False, True])
def test_canny_is_exact(aperture, l2):
    gain = {3: 1, 5: 12, 7: 150}[aperture]
    with Pipeline(f"clcanny aperture={aperture} l2-gradient={l2}") as pipeline:
        for low, high in [(50, 150), (300.5, 20.7), (0, 0), (80, 1e6 / gain)]:
            pipeline.set(threshold1=low * gain, threshold2=high * gain)
            for size in SIZES:
                for frame in photo("GRAY8", *size), noise("GRAY8", *size):
                    expected = cv2.Canny(frame.array, low * gain, high * gain, None, aperture, l2)
                    assert_close(pipeline.process(frame), expected)


@pytest.mark.parametrize("format", ["NV12", "BGRx"])
def test_canny_reads_luma(format):
    frame = photo(format, 321, 241)
    grey = frame["Y"] if format == "NV12" else cv2.cvtColor(frame.array, cv2.COLOR_BGRA2GRAY)
    assert_close(run("clcanny", frame), cv2.Canny(grey, 50, 150))


def test_canny_follows_a_weak_spiral_across_4k():
    """Each side of the faint band is an edge one pixel wide and a million long."""
    faint = cv2.dilate(spiral(*UHD, pitch=8), np.ones((3, 3))) // 255 * 20
    seeded = faint.copy()
    seeded[7:10, 8:42] = np.linspace(60, 20, 34)
    unseeded, followed = run("clcanny", [Frame.of(faint), Frame.of(seeded)])
    assert not unseeded.array.any()
    assert_close(followed, cv2.Canny(seeded, 50, 150))
    assert np.count_nonzero(followed.array) == np.count_nonzero(cv2.Canny(seeded, 50, 50)) > 2e6


def test_canny_on_hard_4k_frames():
    with Pipeline("clcanny threshold1=100 threshold2=1100") as pipeline:
        for grey in noise("GRAY8", *UHD).array, chessboard(*UHD, 3), np.zeros(UHD[::-1], np.uint8):
            assert_close(pipeline.process(Frame.of(grey)), cv2.Canny(grey, 100, 1100))


def edges(width, height):
    return cv2.Canny(photo("GRAY8", width, height, "coffee").array, 50, 150)


def opencv_lines(mask, rho=1, theta=np.pi / 180, threshold=100, **angles):
    lines = cv2.HoughLinesWithAccumulator(mask, rho, theta, threshold, **angles)
    lines = np.zeros((0, 3), np.float32) if lines is None else lines.reshape(-1, 3)
    # With an even number of distances OpenCV 4.6 gives each half a step too low, and 5.0 does not.
    lines[:, 0] = np.float32(np.floor(lines[:, 0] / rho + 0.75)) * np.float32(rho)
    return lines


def table(lines):
    return np.c_[lines["rho"], lines["theta"], lines["votes"]]


@pytest.mark.parametrize(
    "settings",
    [{}, {"rho": 2.0, "theta": 0.01}, {"rho": 0.7}, {"min_theta": 1.0, "max_theta": 1.99}],
    ids=str,
)
def test_lines_are_opencvs(settings):
    text = " ".join(f"{name.replace('_', '-')}={value}" for name, value in settings.items())
    with Pipeline(f"clhoughlines max-lines=0 threshold=50 {text}") as pipeline:
        for size in (640, 400), (321, 241):
            mask = edges(*size)
            lines, _ = posted(pipeline.process(Frame.of(mask)))
            expected = opencv_lines(mask, threshold=50, **settings)
            assert len(expected) > 20
            assert share_found(table(lines).round(3), np.float64(expected).round(3)) >= 0.99
            assert np.all(np.diff(lines["votes"].astype(int)) <= 0)


def test_max_lines_keeps_the_strongest():
    mask = edges(640, 400)
    lines, _ = posted(run("clhoughlines threshold=50 max-lines=10", Frame.of(mask)))
    assert np.allclose(table(lines), opencv_lines(mask, threshold=50)[:10])


def test_a_line_ends_at_the_frames_edges():
    mask = np.zeros((100, 200), np.uint8)
    mask[30], mask[:, 150] = 255, 255
    lines, _ = posted(run("clhoughlines threshold=95", Frame.of(mask)))
    assert np.allclose(lines["start"], [(199, 30), (150, 0)], atol=0.01)
    assert np.allclose(lines["end"], [(0, 30), (150, 99)], atol=0.01)


def test_the_black_of_limited_range_does_not_vote():
    frame = Frame.blank("NV12", 200, 100)
    frame["Y"][...] = 16
    frame["Y"][30] = 235
    lines, _ = posted(run("clhoughlines", frame))
    assert np.allclose(table(lines), [(30, np.pi / 2, 200)])


def test_lines_on_hard_4k_frames():
    with Pipeline("clhoughlines max-lines=0 theta=0.2") as pipeline:
        for mask in speckles(*UHD), chessboard(*UHD), np.zeros(UHD[::-1], np.uint8):
            lines, _ = posted(pipeline.process(Frame.of(mask)))
            assert share_found(table(lines), opencv_lines(mask, theta=0.2)) >= 0.98


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("clcanny aperture=4", "aperture"),
        ("clhoughlines min-theta=2 max-theta=1", "min-theta"),
        ("clhoughlines rho=0.1 theta=0.0001", "too fine"),
    ],
)
def test_bad_settings(fragment, cause):
    assert cause in error_of(fragment, photo("GRAY8", 640, 480))
