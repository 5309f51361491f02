"""clfacedetect's boxes against detectMultiScale, and the cascades that it refuses.

Pyramid and integral images are exact. A feature within rounding of its threshold can go the other
way, since the norm is in single precision here, so a few windows in a thousand may differ.
"""

import re

import cv2
import numpy as np
import pytest

from support import Frame, Pipeline, cascade, error_of, grid, noise, run
from support.boosted import Recipe
from support.cascade import CASCADES, Cascade
from support.faces import agreement, boxes_of, scene

needs_opencv = pytest.mark.skipif(not cascade.AVAILABLE, reason="built without OpenCV's headers")

DEFAULT = "haarcascades/haarcascade_frontalface_default.xml"
LBP = "lbpcascades/lbpcascade_frontalface.xml"
STOCK = sorted(str(path.relative_to(CASCADES)) for path in CASCADES.glob("*cascades/*.xml"))
SAME_WINDOWS = 0.995

RECIPES = [
    Recipe("old-tilted-trees", (15, 22), (3, 5, 60), nodes=3, tilted=True, old=True),
    Recipe("lbp-trees", (21, 10), (2, 4, 40), nodes=2, lbp=True),
    Recipe("fractional-weights", weight=0.37, strictness=-0.7),
    Recipe("tilted-stumps", (33, 17), (4, 200), tilted=True),
    Recipe("large-window", (250, 130), strictness=-0.7),
    Recipe("large-lbp-window", (120, 150), (2, 3, 60), lbp=True),
    Recipe("least-window", (3, 3), (3,), lbp=True),
]


def grey_scene(*arguments):
    return cv2.cvtColor(scene(*arguments), cv2.COLOR_RGB2GRAY)


def launch(path, scale=1.25, neighbors=3, min_size=(30, 30), max_size=(0, 0)):
    return (
        f'clfacedetect display=false updates=none profile="{CASCADES / path}"'
        f" scale-factor={scale} min-neighbors={neighbors}"
        f" min-size-width={min_size[0]} min-size-height={min_size[1]}"
        f" max-size-width={max_size[0]} max-size-height={max_size[1]}"
    )


def both(path, pictures, **settings):
    """Our boxes and OpenCV's for each picture."""
    peer = Cascade(path)
    with Pipeline(launch(path, **settings)) as pipeline:
        return [
            (boxes_of(pipeline.process(Frame.of(grey))), peer.detect(grey, **settings))
            for grey in pictures
        ]


def assert_same_windows(pairs):
    ours, theirs = (
        {(i, *map(int, box)) for i, boxes in enumerate(side) for box in boxes}
        for side in zip(*pairs)
    )
    assert theirs, "the pictures do not exercise this cascade"
    assert len(ours & theirs) >= SAME_WINDOWS * len(ours | theirs) - 1
    assert ours


@needs_opencv
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scale": 1.1, "min_size": (0, 0)},
        {"scale": 2, "neighbors": 1},
        {"scale": 10, "neighbors": 0, "min_size": (0, 0)},
        {"neighbors": 0},
        {"neighbors": 12},
        {"min_size": (70, 20)},
        {"max_size": (70, 70)},
        {"min_size": (60, 60), "max_size": (61, 61), "neighbors": 0},
    ],
    ids=str,
)
def test_settings(settings):
    pairs = both(DEFAULT, [grey_scene(481, 323, 5), grey_scene(200, 120, 6)], **settings)
    assert any(len(theirs) for _, theirs in pairs)
    for ours, theirs in pairs:
        assert sorted(ours) == sorted(map(tuple, theirs))


@needs_opencv
def test_faint_faces_beside_flat_areas():
    """Windows need a deviation above 10, and tiles that cannot have one are left out."""
    faces = grey_scene(481, 323, 5)
    pictures = [
        np.pad(np.uint8(128 + (faces - 128.0) * contrast), 200, constant_values=128)
        for contrast in (0.07, 0.2, 0.3, 1)
    ]
    pairs = both(DEFAULT, pictures, neighbors=0)
    assert [len(ours) > 0 for ours, _ in pairs] == [False, True, True, True]
    assert_same_windows(pairs)


@needs_opencv
def test_lbp():
    [(ours, theirs)] = both(LBP, [grey_scene(481, 323, 5)], neighbors=0)
    assert len(ours) > 20
    assert ours == sorted(map(tuple, theirs), key=lambda box: box[2::-1])  # size, row, column


def accepted_by(path):
    """Pictures in which even a cascade for cars or cutlery finds something."""
    yield grey_scene(481, 323, 5)
    peer, random = Cascade(path), np.random.default_rng(0)
    for _ in range(400):
        blobs = cv2.resize(random.integers(0, 256, (40, 90), np.uint8), (400, 300))
        if len(peer.detect(blobs, 1.1, 0, (0, 0))):
            yield blobs
            return


@needs_opencv
@grid(2, path=STOCK)
def test_stock_cascade(path):
    assert_same_windows(both(path, accepted_by(path), scale=1.1, neighbors=0, min_size=(0, 0)))


@needs_opencv
@grid(3, recipe=RECIPES)
def test_generated_cascade(recipe, tmp_path):
    """These accept thousands of windows, which also makes the list of hits grow."""
    width, height = recipe.window
    sizes = [(width, height), (width + 1, height + 40), (width + 281, height + 139)]
    pictures = [grey_scene(*size, 0) for size in sizes]
    pictures.append(noise("GRAY8", width + 150, height + 9).array)
    pictures.append(np.full((height + 9, width + 9), 255, np.uint8))
    assert_same_windows(both(recipe.write(tmp_path), pictures, neighbors=0, min_size=(0, 0)))


@needs_opencv
def test_grouping_of_many_hits(tmp_path):
    path = Recipe("lenient", stages=(4, 4), lbp=True, strictness=1.2).write(tmp_path)
    for neighbors in (1, 2, 5):
        pairs = both(path, [grey_scene(320, 240, 3)], neighbors=neighbors)
        assert len(pairs[0][1]) > 5
        assert agreement(pairs, 1) >= 0.98


def read_clip(path, stride):
    clip, count = cv2.VideoCapture(str(path)), 0
    while (picture := clip.read()[1]) is not None:
        if count % stride == 0:
            yield cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        count += 1
    assert count, f"cannot read {path}"


@needs_opencv
@pytest.mark.parametrize("path", [DEFAULT, LBP])
@pytest.mark.parametrize("stride", [60, pytest.param(1, marks=pytest.mark.full)])
def test_photos_and_clips(path, stride, extra_data):
    pictures = [cv2.imread(str(p), cv2.IMREAD_GRAYSCALE) for p in extra_data.glob("photos/*")]
    for clip in extra_data.glob("video/*.m??"):
        pictures += read_clip(clip, stride)
    pairs = both(path, pictures)
    assert sum(len(theirs) for _, theirs in pairs) > 30
    assert agreement(pairs, 0.8) >= 0.98


def test_frames_smaller_than_the_window_have_no_faces():
    frames = [noise("GRAY8", *size) for size in [(1, 1), (23, 400), (400, 23)]]
    assert [out.rois for out in run(launch(DEFAULT, min_size=(0, 0)), frames)] == [[]] * 3


HAAR_TEXT, LBP_TEXT = Recipe("haar", nodes=2).text(), Recipe("lbp", lbp=True).text()
OLD_TEXT = Recipe("old", nodes=2, old=True).text()

# The text, a pattern whose first match is replaced, and what the error says.
DAMAGE = {
    "feature": (HAAR_TEXT, r"(<internalNodes>0 1) 0", r"\1 9999", "feature index is out of range"),
    "leaf": (HAAR_TEXT, r"<internalNodes>0", "<internalNodes>-7", "leaf index is out of range"),
    "loop": (HAAR_TEXT, r" -1 -2 ", " 1 -2 ", "node 1 of 2 leads to 1"),
    "old-node": (OLD_TEXT, r"<right_node>1", "<right_node>5", "node 0 of 2 leads to 5"),
    "rectangle": (HAAR_TEXT, r"<rects><_>\d+", "<rects><_>20", "outside the 20x20 window"),
    "negative": (HAAR_TEXT, r"<rects><_>\d+", "<rects><_>-1", "rectangle is out of range"),
    "tilted": (
        OLD_TEXT,
        r"(?s)<rects>.*?<tilted>0",
        "<rects><_>0 0 2 2 1</_></rects><tilted>1",
        "outside",
    ),
    "cells": (LBP_TEXT, r"<rect>[^<]*", "<rect>0 0 7 7", "outside the 20x20 window"),
    "subset": (LBP_TEXT, r" \S+</internalNodes>", "</internalNodes>", "number is missing"),
    "nan": (HAAR_TEXT, r"<stageThreshold>[^<]*", "<stageThreshold>nan", "number is missing"),
    "comma": (HAAR_TEXT, r"<stageThreshold>0\.", "<stageThreshold>0,", "misspelt"),
    "window": (HAAR_TEXT, r"<width>20", "<width>257", "from 3 to 256"),
    "hog": (HAAR_TEXT, "HAAR", "HOG", '"HOG", not HAAR or LBP'),
    "no-stage": (HAAR_TEXT, r"(?s)<stages>.*</stages>", "<stages></stages>", "no stage"),
    "nesting": (HAAR_TEXT, "<stages>", "<a>" * 1000, "deep"),
}


@pytest.mark.one_tuning
@pytest.mark.parametrize("kind", DAMAGE)
def test_damaged_cascade(kind, tmp_path):
    text, pattern, replacement, cause = DAMAGE[kind]
    path = tmp_path / "damaged.xml"
    path.write_text(re.sub(pattern, replacement, text, count=1))
    error = error_of(launch(path), noise("GRAY8", 64, 48))
    assert str(path) in error
    assert cause in error
