"""Boxes, and pictures with faces in them."""

import functools

import cv2
import numpy as np

from .gst import SECOND
from .paths import DATA
from .pictures import PHOTOS, from_rgb, read_rgb

FIELDS = "x", "y", "width", "height"
HEAD = np.s_[10:250, 110:340]  # in astronaut.jpg


def boxes_of(frame):
    return [roi.box for roi in frame.rois]


def overlaps(first, second):
    """Intersection over union, with a row for each box of `first`."""
    a, b = np.reshape(first, (-1, 1, 4)), np.reshape(second, (1, -1, 4))
    ends = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    shared = (ends - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(axis=2)
    return shared / (a[..., 2:].prod(axis=2) + b[..., 2:].prod(axis=2) - shared)


def agreement(pairs, least_overlap):
    """The share of boxes with a partner on the other side, for the side where it is lower."""
    matches = [overlaps(*pair) >= least_overlap for pair in pairs]
    sides = (np.concatenate([match.any(axis) for match in matches]) for axis in (0, 1))
    return min(side.mean() if side.size else 1.0 for side in sides)


@functools.cache
def scene(width, height, heads=4, turn=0):
    """An RGB picture of heads of several sizes, in a grid, before a photo."""
    backdrop = read_rgb(DATA / f"{PHOTOS[1 + turn % 2]}.jpg")
    rgb = cv2.resize(backdrop, (width, height), interpolation=cv2.INTER_CUBIC)
    head = read_rgb(DATA / "astronaut.jpg")[HEAD]
    columns = int(np.ceil(np.sqrt(heads * width / height)))
    random = np.random.default_rng(turn)
    for i in range(heads):
        cell = min(width // columns, height // -(-heads // columns))
        side = int(cell * random.uniform(0.6, 1))
        x, y = i % columns * cell, i // columns * cell
        rgb[y : y + side, x : x + side] = cv2.resize(head, (side, side), None, 0, 0, cv2.INTER_AREA)
    return rgb


def clip_frames(path, format="I420"):
    """Every frame of a video file, with its time."""
    clip, frames = cv2.VideoCapture(str(path)), []
    while (picture := clip.read()[1]) is not None:
        frames.append(from_rgb(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), format))
        frames[-1].pts = round((len(frames) - 1) * SECOND / clip.get(cv2.CAP_PROP_FPS))
    assert frames, f"cannot read {path}"
    return frames
