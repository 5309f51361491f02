"""clharris and clgoodfeatures."""

import cv2
import numpy as np
import pytest

from support import Frame, Pipeline, assert_close, grid, noise, photo, run
from support.features import chessboard, places, share_found
from support.results import posted

SIZES = [(1, 1), (3, 5), (17, 2), (40, 33), (321, 241)]
UHD = 3840, 2160


@grid(3, block=[2, 3, 7, 16, 31], aperture=[3, 5, 7])
def test_harris_response(block, aperture):
    """Floats are summed in another order, and with aperture 7 the derivatives lose 4 bits."""
    fragment = f"clharris block-size={block} aperture={aperture} k=0.05 ! application/x-cl-matrix"
    with Pipeline(fragment) as pipeline:
        for size in SIZES:
            frame = photo("GRAY8", *size)
            expected = cv2.cornerHarris(frame.array, block, aperture, 0.05)
            tolerance = abs(expected).max() * (1e-3 if aperture == 7 else 1e-5)
            assert_close(
                pipeline.process(frame), expected, tolerance + (5e-4 if aperture == 7 else 1e-12)
            )


def test_harris_as_a_picture():
    frame = photo("NV12", 321, 241)
    expected = np.clip(cv2.cornerHarris(frame["Y"], 2, 3, 0.04) * 1e6, 0, 255)
    assert_close(run("clharris", frame), expected, 0.51)


def test_harris_of_rgb_has_one_channel():
    frame = photo("RGBA", 64, 48)
    expected = cv2.cornerHarris(cv2.cvtColor(frame.array, cv2.COLOR_RGBA2GRAY), 2, 3, 0.04)
    assert_close(run("clharris ! application/x-cl-matrix", frame), expected, 1e-6)


def opencv_corners(grey, *settings, **more):
    corners = cv2.goodFeaturesToTrack(grey, *settings, **more)
    return np.zeros((0, 2)) if corners is None else corners.reshape(-1, 2)


@pytest.mark.parametrize("harris", [False, True])
def test_corners_are_opencvs(harris):
    with Pipeline(f"clgoodfeatures use-harris={harris}") as pipeline:
        for limit, quality, distance in (1000, 0.01, 10), (0, 0.002, 0), (50, 0.05, 25.5):
            pipeline.set(max_corners=limit, quality=quality, min_distance=distance)
            for frame in photo("GRAY8", 512, 512), photo("GRAY8", 321, 241, "coffee"):
                corners, _ = posted(pipeline.process(frame))
                expected = opencv_corners(
                    frame.array, limit, quality, distance, useHarrisDetector=harris
                )
                assert share_found(places(corners), expected) >= 0.98
                assert np.all(np.diff(corners["response"]) <= 0)


def test_corners_on_hard_4k_frames():
    with Pipeline("clgoodfeatures max-corners=0 min-distance=0") as pipeline:
        grey = noise("GRAY8", *UHD).array
        corners, _ = posted(pipeline.process(Frame.of(grey)))
        assert share_found(places(corners), opencv_corners(grey, 0, 0.01, 0)) >= 0.999

        # The four pixels around a crossing tie, so only the crossings can be compared.
        pipeline.set(min_distance=3)
        corners, _ = posted(pipeline.process(Frame.of(chessboard(*UHD, 16))))
        crossings = np.unique(np.round((places(corners) + 0.5) / 16), axis=0)
        assert len(corners) == len(crossings) == (UHD[0] // 16 - 1) * (UHD[1] // 16 - 1)

        assert len(posted(pipeline.process(Frame.blank("GRAY8", *UHD)))[0]) == 0
