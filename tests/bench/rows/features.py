"""On a GPU, OpenCV runs its native code for components, contours and SIFT: it has no other."""

import ctypes as C

import cv2
import numpy as np

import npp
from row import Row, photos
from support import Frame, features
from support.elements import ELEMENTS
from support.results import posted

GREY = {"formats": ["GRAY8"]}

# NPP scales, samples and numbers these in its own way, so its results cannot be compared.
UNCOMPARED = {"npp_tolerance": np.inf}
SOBEL, MASKS, NORM_INF, NORM_L1, NORM_L2 = 0, {3: 200, 5: 201}, 0, 1, 2


class Polar(C.Structure):
    _fields_ = [("rho", C.c_float), ("theta", C.c_float)]


def room(p, bytes_per_pixel=32):
    return p.put(np.zeros(p.width * p.height * bytes_per_pixel, np.uint8))


def npp_images(p):
    return p.src, p.step, p.roi, npp.ORIGIN, p.dst, p.dst_step, p.dst_roi


def edges(format, *case):
    return Frame.of(cv2.Canny(photos("GRAY8", *case).array, 150, 300))


def shapes(format, *case):
    """As a pipeline would make them: smoothed, then thresholded."""
    return Frame.of(np.uint8(cv2.blur(photos("GRAY8", *case).array, (3, 3)) > 110) * 255)


def canny(name, low, high, aperture, l2):
    def opencv(p):
        return cv2.Canny(p.src, low, high, p.dst, aperture, l2)

    def with_npp(p):
        settings = SOBEL, MASKS[aperture], low, high, NORM_L2 if l2 else NORM_L1
        name = "nppiFilterCannyBorder_8u_C1R"
        return name, *npp_images(p), *settings, npp.BORDER_REPLICATE, room(p)

    launch = f"clcanny threshold1={low} threshold2={high} aperture={aperture} l2-gradient={l2}"
    return Row(name, launch, opencv, with_npp, tolerance=0, npp_tolerance=1, **GREY)


def harris(block):
    def check(ours, expected, inputs):
        return abs(ours.array - expected[0]).max() <= 1e-5 * abs(expected[0]).max()

    def opencv(p):
        return cv2.cornerHarris(p.src, block, 3, 0.04, p.dst)

    def with_npp(p):
        if block not in MASKS:
            return None
        settings = SOBEL, MASKS[3], MASKS[block], C.c_float(0.04), C.c_float(1)
        name = "nppiFilterHarrisCornersBorder_8u32f_C1R"
        return name, *npp_images(p), *settings, npp.BORDER_REPLICATE, room(p)

    launch = f"clharris block-size={block} ! application/x-cl-matrix"
    return Row(f"harris-{block}", launch, opencv, with_npp, check=check, **UNCOMPARED, **GREY)


def npp_lines(p):
    """NPP leaves its lines on the device, unsorted."""
    settings = Polar(1, 1), p.height // 4, room(p), 10000, room(p, 1), room(p, 64)
    return "nppiFilterHoughLine_8u32f_C1R", p.src, p.step, p.roi, *settings


def npp_blobs(p):
    """This only numbers the regions, and measures none."""
    labels, count = (p.dst, p.dst_step, p.roi), C.pointer(C.c_int())
    return [
        ("nppiLabelMarkersUF_8u32u_C1R", p.src, p.step, *labels, NORM_INF, room(p)),
        ("nppiCompressMarkerLabelsUF_32u_C1IR", *labels, p.width * p.height, count, room(p)),
    ]


def lopsided(format, *case):
    """A slope of light parts the mirrored corners, which would tie and be ordered by rounding."""
    grey = photos("GRAY8", *case).array
    y, x = np.ogrid[: grey.shape[0], : grey.shape[1]]
    return Frame.of(np.uint8(grey * (1 - 0.1 * x / x.size - 0.03 * y / y.size)))


def same_corners(ours, expected, inputs):
    return (
        features.share_found(features.places(posted(ours)[0]), expected[0].reshape(-1, 2)) >= 0.98
    )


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
    canny("canny", 50, 150, aperture=3, l2=False),
    canny("canny-5-l2", 600, 1800, aperture=5, l2=True),
    harris(2),
    harris(3),
    harris(7),
    harris(21),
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
        npp_lines,
        source=edges,
        check=same_lines,
        **UNCOMPARED,
        **GREY,
    ),
    Row(
        "blobs",
        "clblobs max-blobs=0",
        lambda p: cv2.connectedComponentsWithStats(p.src, p.dst)[1],
        npp_blobs,
        source=shapes,
        check=same_blobs,
        **UNCOMPARED,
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
