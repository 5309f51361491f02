"""clprogram: the user's own kernels, and FFmpeg's."""

import ctypes as C
import os
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from support import (
    BUILD,
    ROOT,
    Layout,
    Pipeline,
    assert_close,
    error_of,
    grid,
    gst,
    noise,
    photo,
    run,
)
from support.device import library, shared_context

one_tuning = pytest.mark.one_tuning
EXAMPLES = ROOT / "pipelines" / "kernels"
MATRIX = "application/x-cl-matrix"
SIZE = 33, 17  # one for most tests, as PoCL builds again for each size of work-group

PLANES = """#include "pixel.h"
#define XY int x = get_global_id (0), y = get_global_id (1)
#define EACH_VALUE(plane) XY; for (int i = x * plane.channels; i < (x + 1) * plane.channels; i++)

kernel void add (INPUT (in), OUTPUT (out), uchar amount, int plane) {
  OPEN (in); OPEN (out);
  EACH_VALUE (out) row (out, y)[i] = row (in, y)[i] + amount + plane;
}
kernel void halve (INPUT (in), OUTPUT (out)) {
  OPEN (in); OPEN (out); XY;
  ROW (float, out, y)[x] = row (in, 2 * y)[2 * x * in.channels] - 0.5f;
}
kernel void pack (INPUT (luma), INPUT (chroma), INPUT (mask), OUTPUT (out)) {
  OPEN (luma); OPEN (chroma); OPEN (mask); OPEN (out); XY;
  vstore4 ((uchar4) (row (luma, y)[x], vload2 (x / 2, row (chroma, y / 2)), row (mask, y)[x]),
      x, row (out, y));
}
kernel void show (INPUT (in), OUTPUT (out), float gain, int3 whole, ushort2 pair, char flag,
    constant float *table, global const short3 *rows, uint index, float time) {
  OPEN (out);
  float all[] = { gain, whole.x, whole.z, pair.y, flag, table[2], rows[1].x, index, time };
  ROW (float, out, 0)[get_global_id (0)] = all[get_global_id (0)];
}
kernel __attribute__ ((reqd_work_group_size (4, 2, 1))) void groups (OUTPUT (out)) {
  OPEN (out); XY;
  if (x < out.width && y < out.height)
    row (out, y)[x] = get_local_id (0) + 4 * get_local_id (1);
}
kernel void scratch (INPUT (in), OUTPUT (out), global float *spare) {}
"""

# As FFmpeg calls them. They include no header, so GPU and LANES are theirs to use.
FOR_FFMPEG = """
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
__kernel void cross_fade (__write_only image2d_t dst, unsigned int n,
    __read_only image2d_t a, __read_only image2d_t b) {
  int2 GPU = (int2) (get_global_id (0), get_global_id (1)), LANES = get_image_dim (a);
  float4 first = read_imagef (a, nearest, LANES - 1 - GPU), second = read_imagef (b, nearest, GPU);
  write_imagef (dst, GPU, mix (first, second, (n + 1) / 7.0f) * (float4) (1, 0.9f, 0.6f, 1));
}
__kernel void stretch (__write_only image2d_t dst, unsigned int n, __read_only image2d_t src) {
  const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  float2 size = (float2) (get_global_size (0), get_global_size (1));
  write_imagef (dst, at, read_imagef (src, smooth, convert_float2 (at) / size + n / 9.0f));
}
__kernel void swap (__write_only image2d_t dst, unsigned int n, __read_only image2d_t src) {
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  write_imagef (dst, at, read_imagef (src, nearest, at).xzyw);
}
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "planes.cl").write_text(PLANES)
    (folder / "ffmpeg.cl").write_text(FOR_FFMPEG)
    return folder


@pytest.fixture
def program(files):
    return f"clprogram location={files}/planes.cl"


@grid(1, format=["GRAY8", "BGR", "NV12", "YUY2"])
def test_a_kernel_runs_for_each_plane_and_a_new_value_needs_no_build(program, format):
    frame = noise(format, *SIZE)
    planes = dict(U=1, V=1 if format == "NV12" else 2)
    with Pipeline(f"{program} kernel=add") as pipeline:
        builds = []
        for amount in (3, 200):
            pipeline.set(parameters=f"p,amount={amount}")
            expected = {
                n: c + np.uint8(amount + planes.get(n, 0)) for n, c in frame.components.items()
            }
            assert_close(pipeline.process(frame), expected)
            builds.append(shared_context().stats["builds"])
    assert builds[0] == builds[1]


@one_tuning
@pytest.mark.parametrize(
    "format, other", [("RGBA", "xBGR"), pytest.param("NV12", "YV12", marks=pytest.mark.full)]
)
def test_another_order_downstream_keeps_the_colours(program, format, other):
    frame = noise(format, *SIZE)
    launch = f"{program} kernel=add parameters=p,amount=0,plane=0 ! video/x-raw,format={other}"
    out = run(launch, frame)
    assert_close(out, {name: frame[name] for name in out.components})


@one_tuning
def test_caps_choose_another_size_and_kind(program):
    frame = noise("NV12", 66, 34)
    out = run(f"{program} kernel=halve ! {MATRIX},width=33,height=17", frame)
    assert_close(out, frame["Y"][::2, ::2] - 0.5)


@one_tuning
def test_a_kernel_that_takes_all_planes_runs_once(program):
    frame, mask = noise("NV12", *SIZE), noise("GRAY8", *SIZE, 1)
    out = run(f"{program} kernel=pack ! video/x-raw,format=RGBA", frame, mask)
    u, v = (frame[name].repeat(2, 0).repeat(2, 1)[:17, :33] for name in "UV")
    assert_close(out, dict(R=frame["Y"], G=u, B=v, A=mask.array))


GIVEN = "gain=1/4,whole=<-1,2,3>,pair=65535,flag=true,table=<1.0,2.0,2.5>,rows=<<1,2,3>,<-4,5,6>>"


@one_tuning
def test_parameters_of_every_type(program):
    outputs = run(f'{program} kernel=show parameters="p,{GIVEN}"', [noise("f32", 9, 1)] * 2)
    for index, out in enumerate(outputs):
        assert_close(out, np.float32([[0.25, -1, 3, 65535, 1, 2.5, -4, index, index / 30]]), 1e-6)


@one_tuning
def test_a_kernel_without_inputs_and_with_a_group_size(program):
    y, x = np.mgrid[:17, :33]
    assert_close(run(f"{program} kernel=groups", noise("GRAY8", *SIZE)), x % 4 + y % 2 * 4)


@one_tuning
@pytest.mark.parametrize(
    "settings, words",
    [
        ("", ["add, ", "halve", "planes.cl"]),
        ("kernel=ad", ['"ad"', "halve"]),
        ("kernel=add source=x", ["Exactly one of location and source"]),
        ("kernel=add parameters=p,amont=1", ["uchar amount", "parameters"]),
        *(
            (f'kernel=add parameters="p,amount={value}"', ["amount=", "uchar amount"])
            for value in ("256", "-1", "0.5", "much", "<1,2>", "<>", "nan")
        ),
        ("kernel=scratch", ["float* spare"]),
        ("kernel=pack", ["reads 3 planes", "have 2"]),
        ("kernel=add ! video/x-raw,format=RGBA", ["reads 1 planes", "have 2"]),
    ],
)
def test_settings_that_cannot_work(program, settings, words):
    text = error_of(f"{program} {settings}", noise("NV12", *SIZE))
    assert all(word in text for word in words), text


@one_tuning
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_compile_error_has_the_users_line(tmp_path, newline):
    lines = [
        "/* one */",
        '#include "pixel.h"',
        "",
        "kernel void f (OUTPUT (out)) {",
        "  oops = 1;",
        "}",
    ]
    path = tmp_path / "my own.cl"
    path.write_bytes(newline.join(lines).encode())
    text = error_of(f'clprogram location="{path}"', noise("GRAY8", *SIZE))
    assert "my own.cl:5:" in text and "oops" in text


@one_tuning
def test_a_log_that_counts_the_lines_of_headers_is_put_right():
    source = library()("gst_cl_source_new", "pss", "é.cl", '\n#include "pixel.h"\n\noops\n')
    lines = C.string_at((C.c_void_p * 2).from_address(source)[1]).decode().split("\n")
    log = f"<kernel>:2:1: note\n<kernel>:{lines.index('oops') + 1}:1: error"
    named = gst.take_string(library()("gst_cl_source_name_places", "pps", source, log))
    library()("gst_cl_source_free", "vp", source)
    assert named == "é.cl:1:1: note\né.cl:4:1: error"


@one_tuning
def test_a_string_that_changes_while_playing():
    text = """#include "pixel.h"
        kernel void f (INPUT (in), OUTPUT (out)) { OPEN (out); row (out, 0)[0] = %s; }"""
    with Pipeline("clprogram") as pipeline:
        for level in (7, 9):
            pipeline.set(source=text % level)
            assert pipeline.process(noise("GRAY8", 1, 1)).array[0, 0] == level
        pipeline.set(source="/* nothing */")
        with pytest.raises(Exception, match="source has no kernel"):
            pipeline.process(noise("GRAY8", 1, 1))


@grid(2, format=["RGBA", "xBGR", "RGB", "f32"])
def test_a_texture_has_red_green_and_blue_in_order(files, format):
    for layout in (None, Layout(padding=12, offset=4))[: 1 if format == "f32" else 2]:
        frame = noise(format, *SIZE, channels=3).but(layout=layout)
        green, blue = "12" if format == "f32" else "GB"
        out = run(f"clprogram location={files}/ffmpeg.cl kernel=swap", frame)
        assert_close(out, {**frame.components, green: frame[blue], blue: frame[green]})


@one_tuning
def test_a_texture_cannot_hold_u64(files):
    launch = f"clprogram location={files}/ffmpeg.cl kernel=swap"
    assert "u64" in error_of(launch, noise("u64", *SIZE))


@grid(1, format=["NV12", "NV21"])
def test_interleaved_chroma_is_one_texture(files, format):
    frame = noise(format, *SIZE)
    out = run(f"clprogram location={files}/ffmpeg.cl kernel=swap", frame)
    assert_close(out, {**frame.components, "V": np.zeros_like(frame["V"])})


# FFmpeg cannot upload NV12 to PoCL.
PIXEL_FORMATS = dict(RGBA="rgba", BGRA="bgra", GRAY8="gray", I420="yuv420p", Y444="yuv444p")


def through_ffmpeg(folder, kernel, inputs, size):
    first = inputs[0][0]
    name = PIXEL_FORMATS[first.format]
    command = ["ffmpeg", "-v", "error", "-init_hw_device", "opencl=cl", "-filter_hw_device", "cl"]
    for i, frames in enumerate(inputs):
        (folder / f"{i}.raw").write_bytes(b"".join(p.tobytes() for f in frames for p in f.planes))
        command += f"-f rawvideo -pix_fmt {name} -s {first.width}x{first.height} -i {i}.raw".split()
    graph = "".join(f"[{i}]hwupload[in{i}];" for i in range(len(inputs)))
    graph += "".join(f"[in{i}]" for i in range(len(inputs)))
    graph += f"program_opencl=ffmpeg.cl:{kernel}:inputs={len(inputs)}:size={size[0]}x{size[1]}"
    command += ["-filter_complex", f"{graph},hwdownload,format={name}", "-f", "rawvideo", "-"]
    return subprocess.check_output(command, cwd=folder)


@one_tuning
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="no ffmpeg")
@grid(2, format=PIXEL_FORMATS, kernel=["cross_fade", "stretch"])
def test_ffmpeg_gives_the_same_picture(files, format, kernel):
    count, size = (2, (34, 18)) if kernel == "cross_fade" else (1, (50, 22))
    inputs = [[noise(format, 34, 18, 3 * i + n) for n in range(3)] for i in range(count)]
    caps = "video/x-raw,width={},height={}".format(*size)
    outputs = run(f"clprogram location={files}/ffmpeg.cl kernel={kernel} ! {caps}", *inputs)
    ours = b"".join(plane.tobytes() for out in outputs for plane in out.planes)
    assert ours == through_ffmpeg(files, kernel, inputs, size)


# The examples


def test_posterize():
    frame = noise("RGBA", 321, 7)
    out = run(f"clprogram location={EXAMPLES}/posterize.cl grid=spans parameters=p,levels=4", frame)
    assert_close(out, np.rint(frame.array / 85) * 85)


@one_tuning
def test_bloom_is_four_passes():
    frame, each = photo("RGBA", 128, 64), f"clprogram location={EXAMPLES}/bloom.cl"
    out = run(
        f"tee name=t ! queue ! shine.sink_0 t. ! queue ! {each} kernel=gather"
        f" parameters=p,threshold=160 ! {MATRIX},width=32,height=16"
        f" ! {each} kernel=spread parameters=p,direction=<1,0>"
        f" ! {each} kernel=spread parameters=p,direction=<0,1> ! shine.sink_1"
        f" {each} name=shine kernel=shine parameters=p,gain=<2,2,2,0>",
        frame,
    )
    bright = np.maximum(frame.array.astype(np.float32) - 160, 0)
    small = cv2.resize(bright, (32, 16), interpolation=cv2.INTER_AREA)
    glow = cv2.resize(
        cv2.GaussianBlur(small, (19, 19), 3, borderType=cv2.BORDER_REPLICATE), (128, 64)
    )
    assert_close(out, np.minimum(frame.array + glow * [2, 2, 2, 0], 255), 1)


@one_tuning
@pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="the commands build")
@grid(1, command=["ripple", "posterize", "bloom"])
def test_an_example_changes_a_clip(command, tmp_path):
    picture = photo("BGR", 128, 64).array
    clip = cv2.VideoWriter(str(tmp_path / "in.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 30, (128, 64))
    clip.write(picture)
    clip.release()

    words = [ROOT / "pipelines" / command, "-o", "out.mkv", "in.avi"]
    subprocess.run(words, cwd=tmp_path, env={**os.environ, "GST_CL_TUNING": "cpu"}, check=True)
    before, after = (cv2.VideoCapture(str(tmp_path / n)).read()[1] for n in ("in.avi", "out.mkv"))
    assert 5 < cv2.absdiff(before, after).mean() < 50
