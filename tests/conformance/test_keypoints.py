"""clsift and clsurf."""

import cv2
import numpy as np
import pytest

from support import Frame, Pipeline, noise, photo, run
from support.elements import ELEMENTS
from support.features import chessboard, places, share_within
from support.results import posted

UHD = 3840, 2160
needs_surf = pytest.mark.skipif("clsurf" not in map(str, ELEMENTS), reason="needs -Dsurf=true")
BOTH = ["clsift", pytest.param("clsurf", marks=needs_surf)]


def features(frame):
    keypoints, values = posted(frame)
    return keypoints, values.reshape(len(keypoints), -1 if len(keypoints) else 0)


@pytest.mark.parametrize(
    ("name", "size", "settings"),
    [
        ("astronaut", (512, 512), (0.04, 10, 1.6)),
        ("coffee", (321, 241), (0.04, 10, 1.6)),
        ("chelsea", (451, 300), (0.02, 6, 1.3)),
    ],
)
def test_sift_is_opencvs(name, size, settings):
    frame = photo("GRAY8", *size, name)
    fragment = "clsift contrast-threshold={} edge-threshold={} sigma={}".format(*settings)
    ours, descriptors = features(run(fragment, frame))
    theirs, expected = cv2.SIFT_create(0, 3, *settings).detectAndCompute(frame.array, None)
    assert len(ours) == pytest.approx(len(theirs), rel=0.01)

    # Rounding moves a few keypoints over a threshold. A descriptor is 512 long.
    matches = cv2.BFMatcher().match(expected, descriptors)
    same = [
        match.distance < 8
        and np.allclose([*k.pt, k.size], [own["x"], own["y"], own["size"]], atol=0.05)
        and abs((k.angle - own["angle"] + 180) % 360 - 180) < 0.5
        and k.octave & 0xFFFF == own["octave"] & 0xFFFF
        and k.response == pytest.approx(own["response"], rel=0.01)
        for k, match, own in zip(theirs, matches, ours[[m.trainIdx for m in matches]])
    ]
    assert np.mean(same) >= 0.98


def homography(first, second):
    pairs = cv2.BFMatcher().knnMatch(first[1], second[1], 2)
    good = [best for best, rival in pairs if best.distance < 0.75 * rival.distance]
    source = places(first[0])[[m.queryIdx for m in good]]
    target = places(second[0])[[m.trainIdx for m in good]]
    matrix, inliers = cv2.findHomography(source, target, cv2.RANSAC, 2)
    assert inliers.sum() >= max(30, len(good) / 2)
    return matrix


SQUARE = np.float32([[100, 100], [412, 100], [412, 412], [100, 412]])
IN_ALL_VIEWS = (SQUARE[None] - 256) * 0.75 + 256
VIEWS = {
    "rotation": np.r_[cv2.getRotationMatrix2D((256, 256), 35, 1), [[0, 0, 1]]],
    "half a turn": np.r_[cv2.getRotationMatrix2D((256, 256), 170, 1), [[0, 0, 1]]],
    "scale": np.r_[cv2.getRotationMatrix2D((256, 256), 0, 1.7), [[0, 0, 1]]],
    "perspective": cv2.getPerspectiveTransform(
        SQUARE, np.float32([[150, 110], [400, 150], [390, 380], [90, 430]])
    ),
}


@pytest.mark.parametrize("fragment", [*BOTH, pytest.param("clsurf extended=1", marks=needs_surf)])
def test_recovers_a_known_view(fragment):
    frame = photo("GRAY8", 512, 512)
    with Pipeline(fragment) as pipeline:
        first = features(pipeline.process(frame))
        for name, truth in VIEWS.items():
            view = Frame.of(cv2.warpPerspective(frame.array, truth, (512, 512)))
            found = homography(first, features(pipeline.process(view)))
            ours, true = (cv2.perspectiveTransform(IN_ALL_VIEWS, m) for m in (found, truth))
            assert abs(ours - true).max() < 1.5, name


@pytest.mark.parametrize("element", BOTH)
def test_max_features_keeps_the_strongest(element):
    frame = photo("GRAY8", 321, 241)
    every, few = (features(run(f"{element} max-features={n}", frame)) for n in (0, 50))
    assert np.all(np.diff(every[0]["response"]) <= 0)
    assert len(few[0]) == 50
    assert all(np.array_equal(part, whole[:50]) for part, whole in zip(few, every))


@needs_surf
def test_surf_finds_a_blob_at_its_place_and_size():
    y, x = np.ogrid[:256, :256]
    sizes = []
    for sigma in 3, 6, 12:
        blob = np.uint8(250 * np.exp(-((x - 120.3) ** 2 + (y - 131.6) ** 2) / (2 * sigma**2)))
        keypoints, descriptors = features(run("clsurf upright=true", Frame.of(blob)))
        assert places(keypoints)[0] == pytest.approx((120.3, 131.6), abs=0.3)
        assert np.linalg.norm(descriptors, axis=1) == pytest.approx(1, abs=1e-5)
        assert descriptors.shape[1] == 64
        assert not keypoints["angle"].any()
        sizes.append(keypoints["size"][0] / sigma)
    assert sizes == pytest.approx([sizes[0]] * 3, rel=0.15)


@pytest.mark.parametrize("element", BOTH)
def test_hard_4k_frames(element):
    """A crop has the same small keypoints as the frame, so none were lost for lack of room."""
    with Pipeline(element) as pipeline:
        assert len(posted(pipeline.process(Frame.blank("GRAY8", *UHD)))[0]) == 0
        for grey in noise("GRAY8", *UHD).array, cv2.blur(chessboard(*UHD, 15), (3, 3)):
            whole, _ = posted(pipeline.process(Frame.of(grey)))
            part, _ = posted(pipeline.process(Frame.of(grey[-368:, -384:].copy())))
            part = part[(part["size"] < 40) & (places(part).min(axis=1) > 128)]
            corner = places(whole) - [UHD[0] - 384, UHD[1] - 368]
            assert len(part) > 50
            assert share_within(corner[corner.min(axis=1) > 0], places(part), 0.5) >= 0.99
