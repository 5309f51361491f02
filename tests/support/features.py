"""Inputs for the feature elements, and comparisons with OpenCV that tests and benchmark share."""

import cv2
import numpy as np

from .results import values_of


def chessboard(width, height, square=1):
    y, x = np.ogrid[:height, :width]
    return ((x // square + y // square) % 2 * 255).astype(np.uint8)


def speckles(width, height, share=0.5, seed=0):
    return (np.random.default_rng(seed).random((height, width)) < share).astype(np.uint8) * 255


def spiral(width, height, pitch):
    """A line one pixel wide that winds in from the top left, `pitch` pixels from itself."""
    left, top, right, bottom = pitch, pitch, width - pitch, height - pitch
    corners = [(left, top)]
    while right - left > 2 * pitch and bottom - top > 2 * pitch:
        corners += [(right, top), (right, bottom), (left, bottom), (left, top + pitch)]
        left, top, right, bottom = left + pitch, top + pitch, right - pitch, bottom - pitch
    return cv2.polylines(np.zeros((height, width), np.uint8), [np.array(corners)], False, 255)


def blob_table(rois):
    """A row for each blob: x, y, width, height, area and centroid."""
    fields = ("area", "centroid-x", "centroid-y")
    return np.array([[*r.box, *map(r.params["blob"].get, fields)] for r in rois]).reshape(-1, 7)


def opencv_blobs(mask, connectivity=8):
    """Wu's algorithm is the one that numbers regions in reading order."""
    found = cv2.connectedComponentsWithStatsWithAlgorithm(
        mask, connectivity, cv2.CV_32S, cv2.CCL_WU
    )
    return np.hstack(found[2:])[1:]


def _family(polygons, parents):
    keys = [np.asarray(polygon, np.int32).tobytes() for polygon in polygons]
    return sorted((key, keys[parent] if parent >= 0 else b"") for key, parent in zip(keys, parents))


def same_contours(ours, theirs):
    """Whether the points and the parents are the same, in any order of contours."""
    (contours, points), (polygons, hierarchy) = ours, theirs
    parents = [] if hierarchy is None else hierarchy[0, :, 3]
    own = _family([values_of(contour, points) for contour in contours], contours["parent"])
    return own == _family(polygons, parents)


def share_found(ours, theirs):
    """The share of their rows that are among ours, with the same numbers of rows."""
    ours, theirs = ({tuple(row) for row in np.asarray(rows).tolist()} for rows in (ours, theirs))
    return len(ours & theirs) / max(len(ours), len(theirs)) if ours or theirs else 1.0


def places(keypoints):
    return np.c_[keypoints["x"], keypoints["y"]]


def share_within(ours, theirs, distance):
    """The share of their points that have one of ours that near."""
    nearest = cv2.BFMatcher().match(np.float32(theirs), np.float32(ours))
    return np.mean([match.distance <= distance for match in nearest])
