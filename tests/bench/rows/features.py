"""On a GPU, OpenCV runs its native code for components, contours and SIFT: it has no other."""

import cv2
import numpy as np

from row import Row, photos
from support import Frame, features
from support.elements import ELEMENTS
from support.results import posted

GREY = {"formats": ["GRAY8"]}


def edges(format, *case):
    return Frame.of(cv2.Canny(photos("GRAY8", *case).array, 150, 300))


def shapes(format, *case):
    """As a pipeline would make them: smoothed, then thresholded."""
    return Frame.of(np.uint8(cv2.blur(photos("GRAY8", *case).array, (3, 3)) > 110) * 255)


def canny(name, settings, *arguments, **options):
    def opencv(p):
        return cv2.Canny(p.src, *arguments, p.dst, **options)

    return Row(name, f"clcanny {settings}", opencv, tolerance=0, **GREY)


def harris(block):
    def check(ours, expected, inputs):
        return abs(ours.array - expected[0]).max() <= 1e-5 * abs(expected[0]).max()

    def opencv(p):
        return cv2.cornerHarris(p.src, block, 3, 0.04, p.dst)

    launch = f"clharris block-size={block} ! application/x-cl-matrix"
    return Row(f"harris-{block}", launch, opencv, check=check, **GREY)


def lopsided(format, *case):
    """Mirrored tiles give corners that tie, which rounding then orders: a slope of light parts them."""
    grey = photos("GRAY8", *case).array
    y, x = np.ogrid[: grey.shape[0], : grey.shape[1]]
    return Frame.of(np.uint8(grey * (1 - 0.1 * x / x.size - 0.03 * y / y.size)))


def same_corners(ours, expected, inputs):
    return features.share_found(features.places(posted(ours)[0]), expected[0].reshape(-1, 2)) >= 0.98


def same_lines(ours, expected, inputs):
    lines = posted(ours)[0]
    theirs = [] if expected[0] is None else expected[0].reshape(-1, 2)
    return features.share_found(np.c_[lines["rho"], lines["theta"]], theirs) >= 0.98


def same_blobs(ours, expected, inputs):
    return np.array_equal(features.blob_table(ours.rois), features.opencv_blobs(inputs[0].array))


def same_keypoints(ours, expected, inputs):
    theirs = [keypoint.pt for keypoint in expected[0][0]]
    return features.share_within(features.places(posted(ours)[0]), theirs, 1) >= 0.98


def has_unit_descriptors(ours, expected, inputs):
    lengths = np.linalg.norm(posted(ours)[1].reshape(-1, 64), axis=1)
    return len(lengths) > 100 and np.allclose(lengths, 1, atol=1e-4)


ROWS = [
    canny("canny", "", 50, 150),
    canny(
        "canny-5-l2",
        "aperture=5 l2-gradient=true threshold1=600 threshold2=1800",
        *(600, 1800),
        apertureSize=5,
        L2gradient=True,
    ),
    harris(2),
    harris(7),
    Row(
        "goodfeatures",
        "clgoodfeatures",
        lambda p: cv2.goodFeaturesToTrack(p.src, 1000, 0.01, 10),
        source=lopsided,
        check=same_corners,
        **GREY,
    ),
    Row(
        "houghlines",
        lambda format, width, height: f"clhoughlines max-lines=0 threshold={height // 4}",
        lambda p: cv2.HoughLines(p.src, 1, np.pi / 180, p.height // 4),
        source=edges,
        check=same_lines,
        **GREY,
    ),
    Row(
        "blobs",
        "clblobs max-blobs=0",
        lambda p: cv2.connectedComponentsWithStats(p.src, p.dst and p.dst[1]),
        source=shapes,
        check=same_blobs,
        **GREY,
    ),
    Row(
        "findcontours",
        "clfindcontours",
        lambda p: cv2.findContours(p.src, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE),
        source=shapes,
        check=lambda ours, expected, inputs: features.same_contours(posted(ours), expected[0]),
        **GREY,
    ),
    Row(
        "sift",
        "clsift",
        lambda p: p.once(lambda: cv2.SIFT_create()).detectAndCompute(p.src, None),
        check=same_keypoints,
        **GREY,
    ),
]

if "clsurf" in map(str, ELEMENTS):
    SIFT = {"clsift": "clsift"}
    ROWS.append(Row("surf", "clsurf", cpu=SIFT, gpu=SIFT, check=has_unit_descriptors, **GREY))
