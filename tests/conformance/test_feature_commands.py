"""pipelines/lines and pipelines/corners, as a user runs them."""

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


def play(tmp_path, command, *options):
    """On two blank frames, then two with a rectangle. Gives the counts and the marked pixels."""
    clip = cv2.VideoWriter(
        str(tmp_path / "in.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 30, (320, 240)
    )
    for level in 40, 40, 220, 220:
        picture = np.full((240, 320, 3), 40, np.uint8)
        picture[48:192, 64:256] = level
        clip.write(picture)
    clip.release()

    words = [ROOT / "pipelines" / command, *options, "-o", "out.mkv", "in.avi"]
    env = {**os.environ, "GST_CL_TUNING": "cpu"}
    result = subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    written = cv2.VideoCapture(str(tmp_path / "out.mkv"))
    last = [written.read()[1] for _ in range(4)][-1]
    return re.findall(r"in frame (\d+: \d+)", result.stdout), np.ptp(last, axis=2) > 30


@pytest.mark.parametrize(("options", "count"), [((), 4), (("--votes=160",), 2)])
def test_lines_go_on_beyond_the_rectangle(options, count, tmp_path):
    counts, coloured = play(tmp_path, "lines", *options)
    assert counts == ["1: 0", f"3: {count}"]
    assert coloured[46:50, 10].any() and not coloured[60:180, 80:240].any()


@pytest.mark.parametrize("options", [(), pytest.param(("--harris",), marks=pytest.mark.full)])
def test_corners_are_marked(options, tmp_path):
    counts, coloured = play(tmp_path, "corners", *options)
    assert counts == ["1: 0", "3: 4"]
    assert coloured[48, 64] and coloured[191, 255] and not coloured[:, 80:240].any()
