"""k-means with 8 clusters and 10 iterations: on a new scene in each frame, and on a slow pan."""

import cv2
import numpy as np

from row import Row, photos

CLUSTERS, STOP = 8, (cv2.TERM_CRITERIA_MAX_ITER, 10, 0)


def pan(format, width, height, turn):
    frame = photos(format, width, height, 0)
    return frame.but(planes=[np.roll(plane, 4 * turn, axis=1) for plane in frame.planes])


def points_of(picture):
    return picture.reshape(picture.shape[0] * picture.shape[1], -1)[:, :3].astype(np.float32)


def opencv(p):
    """It has no OpenCL path. Making the points, and a picture of the labels, is not timed."""
    points = p.once(lambda: points_of(p.src.get() if isinstance(p.src, cv2.UMat) else p.src))
    return cv2.kmeans(points, CLUSTERS, None, STOP, 1, cv2.KMEANS_PP_CENTERS)[0]


def is_as_compact(ours, compactness, inputs):
    distances = points_of(ours.array) - points_of(inputs[0].array)
    return np.square(distances, dtype=float).sum() <= 1.02 * compactness[0]


def row(name, source):
    return Row(
        name,
        "clkmeans",
        opencv,
        formats=["GRAY8", "RGBA"],
        sizes=["480p", "1080p"],
        source=source,
        check=is_as_compact,
        gpu={"OpenCV": opencv},
    )


ROWS = [row("kmeans-new-scene", photos), row("kmeans-pan", pan)]
