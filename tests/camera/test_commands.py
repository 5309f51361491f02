"""The commands and examples under pipelines/, on a camera until Ctrl-C."""

import os
import re
import signal
import subprocess
import sys

import cv2
import pytest
from test_camera import CAPTURE, WEBCAM, astronaut_on_air  # noqa: F401

from support import ROOT
from support.installed import EXAMPLES, shell

pytestmark = pytest.mark.one_tuning

MOST_LINES = 50


def run_until(pattern, folder, *command):
    """Presses Ctrl-C after the line that matches. Returns the exit status and the output."""
    env = {**os.environ, "DISPLAY": "", "WAYLAND_DISPLAY": "", "GST_CL_TUNING": "cpu"}
    env["XDG_DATA_HOME"] = str(folder)
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    with subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **pipes) as process:
        output = ""
        for _ in range(MOST_LINES):
            output += process.stdout.readline()
            if re.search(pattern, output):
                break
        os.killpg(process.pid, signal.SIGINT)
        output += process.stdout.read()
    assert re.search(pattern, output), output
    return process.returncode, output


def assert_records(folder, status, output):
    assert status == 0 and "Written: faces.mkv" in output, output
    assert cv2.VideoCapture(str(folder / "faces.mkv")).read()[0]


def test_a_command_takes_the_first_camera(tmp_path):
    status, output = run_until("Faces in frame", tmp_path, ROOT / "pipelines" / "faces")
    assert f"Source: {WEBCAM}\n" in output
    assert_records(tmp_path, status, output)


@pytest.mark.usefixtures("astronaut_on_air")
def test_a_command_finds_a_face_on_a_named_camera(tmp_path):
    command = ROOT / "pipelines" / "faces", CAPTURE
    assert_records(tmp_path, *run_until(r"Faces in frame \d+: [1-9]", tmp_path, *command))


def build_example(folder):
    flags = shell("pkg-config", "--cflags", "--libs", "gstreamer-app-1.0", "gstreamer-video-1.0")
    shell("cc", EXAMPLES / "faces.c", "-o", folder / "faces", *flags.stdout.split())
    return [folder / "faces"]


@pytest.mark.usefixtures("astronaut_on_air")
@pytest.mark.parametrize("language", ["c", "python"])
def test_an_example_prints_the_face(language, tmp_path):
    example = (
        build_example(tmp_path) if language == "c" else [sys.executable, EXAMPLES / "faces.py"]
    )
    _, output = run_until(r"face at [45]\d\d,\d+ size", tmp_path, *example, CAPTURE)
    assert "Traceback" not in output
