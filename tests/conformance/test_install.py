"""`meson install`, and the examples, which are built against what it installs."""

import json
import re
import shutil
import struct
import sys

import cv2
import numpy as np
import pytest

from support import BUILD, DATA, read_rgb
from support.device import shared_context
from support.installed import EXAMPLES, Installed, assert_finds_the_face, open_folder, shell

pytestmark = [
    pytest.mark.one_tuning,
    pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="needs a build folder"),
]

FACE = {"x": 177, "y": 66, "width": 94, "height": 94}  # in astronaut.jpg


@pytest.fixture(scope="module")
def folder():
    with open_folder() as folder:
        shell("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder)
        yield folder


@pytest.fixture(scope="module")
def installed(folder):
    return Installed(folder)


@pytest.fixture(scope="module")
def examples(installed):
    return installed.build_examples()


@pytest.fixture
def python(installed):
    if not (installed.libdir / "girepository-1.0").exists():
        pytest.skip("built without introspection")
    return lambda *arguments, **options: installed.run(sys.executable, *arguments, **options)


def test_an_ordinary_user_finds_a_face(installed):
    assert_finds_the_face(installed.libdir / "gstreamer-1.0")


def test_the_library_exports_what_its_headers_declare(installed):
    def exported(path):
        return set(shell("nm", "-D", "--defined-only", "-j", path).stdout.split())

    headers = "".join(path.read_text() for path in installed.folder.rglob("gst/cl/*.h"))
    declared = set(re.findall(r"^(?:\w[\w *]* \*?)(gst_cl_\w+) \(", headers, re.M))
    declared |= {f"{name}_get_type" for name in re.findall(r"_TYPE \(\w+, (gst_cl_\w+)", headers)}
    assert exported(installed.libdir / "libgstclvision-1.0.so") == declared
    assert exported(installed.libdir / "gstreamer-1.0" / "libgstclvision.so") == {
        "gst_plugin_clvision_get_desc",
        "gst_plugin_clvision_register",
    }


def test_the_headers_serve_cpp(installed):
    (installed.folder / "app.cpp").write_text(
        "#include <gst/cl/cl.h>\nint main () { return !gst_cl_context_get_type (); }"
    )
    flags = installed.run("pkg-config", "--cflags", "--libs", "gstclvision-1.0").stdout.split()
    installed.run("c++", "-Wall", "-Werror", "app.cpp", *flags)


def test_each_listed_name_chooses_its_device(installed):
    [program] = installed.folder.rglob("bin/gst-cl-devices-1.0")
    listing = installed.run(program, LD_LIBRARY_PATH="").stdout
    assert re.search(rf"^\* \d+: {re.escape(shared_context().name)}$", listing, re.M)
    for index, line in enumerate(re.findall(r"^ +device=.*", listing, re.M)):
        for name in re.findall(r'device="?([^",]+)', line):
            assert f"* {index}: " in installed.run(program, name).stdout

    result = installed.run(program, "no such", check=False)
    assert result.returncode == 1 and shared_context().name in result.stderr


@pytest.mark.parametrize("language", ["c", "python"])
def test_faces_are_printed(language, installed, examples, tmp_path):
    program = [examples / "faces"] if language == "c" else [sys.executable, EXAMPLES / "faces.py"]
    photo = shutil.copy(DATA / "astronaut.jpg", tmp_path / "d'été #1 ! 50%.jpg")
    result = installed.run(*program, photo)
    assert re.fullmatch(r"[0:.]+ face at 177,66 size 94x94\n", result.stdout) and not result.stderr

    result = installed.run(*program, tmp_path / "none.jpg", check=False)
    assert result.returncode == 1 and "not found" in result.stderr


@pytest.mark.parametrize("memory", ["cpu", "gpu"])
def test_an_own_kernel_runs_with_no_frame_downloaded(memory, installed, examples):
    output = installed.run(examples / "own-kernel", GST_CL_TUNING=memory).stdout
    # A small ball on videotestsrc's black of 16.
    assert [*map(float, re.findall(r"mean (.*)", output))] == pytest.approx([238.2] * 10, abs=0.1)
    assert "downloads=(guint64)0, copies=(guint64)0" in output
    assert f"uploads=(guint64){10 * (memory == 'gpu')}," in output


def test_an_element_out_of_tree(installed, examples, tmp_path):
    rgba = np.random.default_rng(0).integers(0, 256, (33, 51, 4), np.uint8)
    rgba.tofile(tmp_path / "in.raw")
    line = "! rawvideoparse format=rgba width=51 height=33 ! solarize threshold=99 ! filesink"
    installed.run(
        *("gst-launch-1.0", f"--gst-plugin-load={examples / 'libgstsolarize.so'}"),
        *("filesrc", f"location={tmp_path}/in.raw", *line.split(), f"location={tmp_path}/out.raw"),
    )
    rgba[..., :3] = np.where(rgba > 99, 255 - rgba, rgba)[..., :3]
    assert (tmp_path / "out.raw").read_bytes() == rgba.tobytes()


def test_python_chooses_a_device_and_reads_results(python):
    script = """if True:
        import gi
        gi.require_versions({"Gst": "1.0", "GstCL": "1.0"})
        from gi.repository import Gst, GstCL
        Gst.init(None)
        devices = GstCL.Device.list()
        context = GstCL.Context.new(str(len(devices) - 1))
        assert context.get_device().name == devices[-1].name
        pipeline = Gst.parse_launch(
            "videotestsrc pattern=checkers-8 ! video/x-raw,format=GRAY8 ! clstats ! appsink name=s")
        pipeline.set_context(context.wrap(True))
        pipeline.set_state(Gst.State.PLAYING)
        frame = pipeline.get_by_name("s").emit("pull-sample").get_buffer()
        pipeline.set_state(Gst.State.NULL)
        result = GstCL.buffer_get_result(frame, "clstats")
        assert result.kind == GstCL.ResultKind.STATISTICS and result.count == 1
        assert context.props.stats.get_value("launches") > 0
        mean = memoryview(result.items.get_data()).cast("d")[1]
        assert 0 < mean == result.describe_item(0).get_value("mean")"""
    assert not python("-c", script).stderr


def turned_jpeg(bgr):
    """As a phone held upright saves it: lying on its side, with EXIF orientation 6."""
    data = cv2.imencode(".jpg", cv2.rotate(bgr, cv2.ROTATE_90_COUNTERCLOCKWISE))[1].tobytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    return data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:]


def test_a_batch_of_photographs(python, tmp_path):
    bgr = cv2.cvtColor(read_rgb(DATA / "astronaut.jpg"), cv2.COLOR_RGB2BGR)
    (tmp_path / "a broken.jpg").write_text("<html>Not found</html>")
    (tmp_path / "b turned.JPG").write_bytes(turned_jpeg(bgr[:300]))
    cv2.imwrite(str(tmp_path / "c large.jpg"), cv2.resize(bgr, (1024, 1024)))
    cv2.imwrite(str(tmp_path / "d #2.jpeg"), bgr[:251, :333], [cv2.IMWRITE_JPEG_PROGRESSIVE, 1])
    cv2.imwrite(str(tmp_path / "e cat.png"), read_rgb(DATA / "chelsea.jpg"))
    (tmp_path / "notes.txt").write_text("Not a photograph")

    result = python(EXAMPLES / "batch.py", tmp_path, check=False)
    broken, *lines = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1 and result.stderr.endswith("5 of 5\n4 searched, 1 failed\n")
    assert broken["file"] == str(tmp_path / "a broken.jpg") and broken["error"]
    sizes = [(line["width"], line["height"]) for line in lines]
    assert sizes == [(512, 300), (1024, 1024), (333, 251), (451, 300)]
    for line, scale in zip(lines, (1, 2, 1)):
        assert (
            pytest.approx({k: v * scale for k, v in FACE.items()}, abs=8 * scale) in line["faces"]
        )
    assert lines[-1]["faces"] == []
