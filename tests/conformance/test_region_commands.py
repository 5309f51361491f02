"""pipelines/objects and pipelines/segments, as a user runs them."""

import os
import re
import subprocess

import cv2
import numpy as np
import pytest

from support import BUILD, ROOT

pytestmark = [
    pytest.mark.one_tuning,
    pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="the commands build"),
]

RED, BLUE, GREY = (30, 30, 220), (220, 60, 30), (150, 150, 150)  # as BGR
FRAMES = 24


def play(tmp_path, command, *options):
    """On two red balls, of which one is briefly hidden, and a blue one. Gives the last frame."""
    codec = cv2.VideoWriter_fourcc(*"MJPG")
    clip = cv2.VideoWriter(str(tmp_path / "in.avi"), codec, 30, (320, 240))
    for t in range(FRAMES):
        picture = np.full((240, 320, 3), GREY, np.uint8)
        cv2.circle(picture, (40 + 8 * t, 60), 22, GREY if 10 <= t < 14 else RED, cv2.FILLED)
        cv2.circle(picture, (280 - 8 * t, 130), 22, RED, cv2.FILLED)
        cv2.circle(picture, (260, 200), 22, BLUE, cv2.FILLED)
        clip.write(picture)
    clip.release()

    words = [ROOT / "pipelines" / command, *options, "-o", "out.mkv", "in.avi"]
    env = {**os.environ, "GST_CL_TUNING": "cpu"}
    result = subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.returncode == 0 and f"Frames: {FRAMES}," in result.stdout, result.stderr
    written = cv2.VideoCapture(str(tmp_path / "out.mkv"))
    return result.stdout, [written.read()[1] for _ in range(FRAMES)][-1]


def test_red_objects_keep_their_ids_and_the_rest_is_dimmed(tmp_path):
    report, last = play(tmp_path, "objects")
    assert re.findall("Objects.*", report) == ["Objects in frame 1: 1 2"]
    assert last[70, 224] == pytest.approx(RED, abs=12)
    assert last[210, 260] == pytest.approx(np.multiply(BLUE, 100 / 255), abs=12)


def test_another_colour_can_be_chosen(tmp_path):
    report, last = play(tmp_path, "objects", "--blue")
    assert re.findall("Objects.*", report) == ["Objects in frame 1: 1"]
    assert last[210, 260] == pytest.approx(BLUE, abs=12)


def test_segments(tmp_path):
    _, last = play(tmp_path, "segments", "--clusters=2")
    assert last[70, 224] == pytest.approx(RED, abs=25)
    assert last[210, 260] == pytest.approx(GREY, abs=12)
