"""pipelines/faces, as a user runs it."""

import os
import re
import shutil
import subprocess

import cv2
import pytest

from support import BUILD, DATA, ROOT
from support.device import shared_context
from support.paths import YUNET

pytestmark = [
    pytest.mark.one_tuning,
    pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="the command builds"),
]


@pytest.fixture
def faces(tmp_path):
    """Runs the command in an empty folder, with no display and nothing downloaded."""

    def run(*arguments, **variables):
        env = {**os.environ, "XDG_DATA_HOME": str(tmp_path / "data"), **variables}
        env.update(DISPLAY="", WAYLAND_DISPLAY="", GST_CL_TUNING="cpu")
        command = [ROOT / "pipelines" / "faces", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_a_photo_with_an_awkward_name_gives_a_report_and_a_video(faces, tmp_path):
    name = 'photo d\'été #1 ! "x" 50%.jpg'
    shutil.copy(DATA / "astronaut.jpg", tmp_path / name)
    (tmp_path / "faces.mkv").write_text("precious")
    result = faces(name)

    assert result.returncode == 0, result.stderr
    assert f"Device: {shared_context().name}\n" in result.stdout
    assert "Faces in frame 1: 1\n" in result.stdout
    assert re.search(r"^Frames: 150, at \d+\.\d a second$", result.stdout, re.M)
    assert (tmp_path / "faces.mkv").read_text() == "precious"
    _, picture = cv2.VideoCapture(str(tmp_path / "faces-2.mkv")).read()
    assert picture.shape == (512, 512, 3)


@pytest.mark.parametrize("contents", [None, b"", b"not a video"])
def test_a_bad_source_fails_and_leaves_no_file(faces, contents, tmp_path):
    if contents is not None:
        (tmp_path / "clip.mp4").write_bytes(contents)
    result = faces("clip.mp4")
    assert result.returncode != 0 and result.stderr
    assert not [*tmp_path.glob("*.mkv")]


def test_a_download_that_is_not_the_model_is_not_kept(faces, tmp_path):
    result = faces("--yunet", DATA / "coffee.jpg", CLVISION_YUNET_URL=(DATA / "README.md").as_uri())
    assert result.returncode != 0 and "SHA-256" in result.stderr
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.skipif(not YUNET.exists(), reason="set CLVISION_YUNET")
def test_the_model_is_downloaded_once_and_used_from_then_on(faces):
    for options in (["--yunet"], []):
        result = faces(*options, DATA / "astronaut.jpg", CLVISION_YUNET_URL=YUNET.as_uri())
        assert "Detector: YuNet\n" in result.stdout, result.stderr
        assert "Faces in frame 1: 1\n" in result.stdout
        assert ("Downloading" in result.stdout) == bool(options)


def test_a_clip_with_sound_plays(faces, tmp_path):
    line = "audiotestsrc num-buffers=10 ! vorbisenc ! matroskamux name=m ! filesink location=in.mkv"
    line += " videotestsrc num-buffers=7 ! vp8enc ! m."
    subprocess.run(["gst-launch-1.0", *line.split()], cwd=tmp_path, check=True)
    result = faces("in.mkv")
    assert result.returncode == 0, result.stderr
    assert "Faces in frame 1: 0\nFrames: 7," in result.stdout


def test_a_launcher_that_hangs_after_an_error_is_stopped(faces, tmp_path):
    launcher = tmp_path / "bin" / "gst-launch-1.0"
    launcher.parent.mkdir()
    launcher.write_text("#!/bin/sh\necho 'ERROR: too early' >&2\nexec sleep 60\n")
    launcher.chmod(0o755)
    result = faces(DATA / "coffee.jpg", PATH=f"{launcher.parent}:{os.environ['PATH']}")
    assert result.returncode != 0 and "too early" in result.stderr
