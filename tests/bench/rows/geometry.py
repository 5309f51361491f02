"""Resize, flip, warps and remap. Rotation has a file of its own."""

import ctypes as C
import functools
import tempfile
from pathlib import Path

import cv2
import numpy as np

import npp
from row import Row, photos
from support.gst import to_text

METHODS = {
    "nearest": (cv2.INTER_NEAREST, npp.NEAREST),
    "linear": (cv2.INTER_LINEAR, npp.LINEAR),
    "cubic": (cv2.INTER_CUBIC, npp.CUBIC),
    "area": (cv2.INTER_AREA, npp.SUPER),
}
DISTORTION = [-0.3, 0.1, 0.002, -0.001]
MAPS = tempfile.TemporaryDirectory()


def black(p):
    if p.format == "NV12":
        return (128, 128) if p.index else 16
    return 0, 0, 0, 255


def resize(method, up, down):
    flags, npp_mode = METHODS[method]

    def scaled(size, scale=1):
        return [side * up // down // 2 * 2 // scale for side in size]

    def launch(format, *size):
        width, height = scaled(size)
        return f"clresize interpolation={method} ! video/x-raw,width={width},height={height}"

    def opencv(p):
        return cv2.resize(p.src, scaled(p.frame_size, p.scale), p.dst, interpolation=flags)

    def with_npp(p):
        images = p.src, p.step, p.roi, p.rect, p.dst, p.dst_step, p.dst_roi, p.dst_rect
        return f"nppiResize_8u_C{p.channels}R", *images, npp_mode

    def centred(*case):
        """We heed where chroma lies, and the peers take it to be centred."""
        frame = photos(*case)
        return frame.but(caps={"chroma-site": "jpeg"}) if len(frame.planes) > 1 else frame

    return Row(f"resize-{method}-{up}:{down}", launch, opencv, with_npp, source=centred)


def mirror(direction, code, npp_axis):
    def with_npp(p):
        return f"nppiMirror_8u_C{p.channels}R", p.src, p.step, p.dst, p.dst_step, p.roi, npp_axis

    launch = f"clflip video-direction={direction}"
    return Row(f"flip-{direction}", launch, lambda p: cv2.flip(p.src, code, p.dst), with_npp)


def transpose_with_npp(p):
    return f"nppiTranspose_8u_C{p.channels}R", p.src, p.step, p.dst, p.dst_step, p.roi


def in_plane(matrix, p):
    """A picture's matrix for a plane with centred samples."""
    siting = np.array([[p.scale, 0, (p.scale - 1) / 2], [0, p.scale, (p.scale - 1) / 2], [0, 0, 1]])
    return np.linalg.inv(siting) @ matrix(p.width * p.scale, p.height * p.scale) @ siting


def warp(kind, rows, function, matrix):
    def launch(format, *size):
        return f'clwarp{kind.lower()} forward=true matrix="{to_text(matrix(*size).tolist())}"'

    def opencv(p):
        coefficients = p.once(lambda: in_plane(matrix, p)[:rows])
        return function(p.src, coefficients, p.size, p.dst, borderValue=black(p))

    def with_npp(p):
        images = p.src, p.roi, p.step, p.rect, p.dst, p.dst_step, p.dst_rect
        return f"nppiWarp{kind}_8u_C{p.channels}R", *images, in_plane(matrix, p), npp.LINEAR

    return Row(f"warp-{kind.lower()}", launch, opencv, with_npp)


def shear(width, height):
    return np.array([[1.1, 0.15, 0.02 * width], [0.05, 1.05, 0.02 * height], [0, 0, 1]])


def keystone(width, height):
    return np.array([[1.2, 0.2, 0.03 * width], [0.02, 1.3, 0.02 * height], [0, 0.3 / height, 1]])


def camera(width, height):
    return np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]], float)


@functools.cache
def maps(size, kind=cv2.CV_32FC1):
    matrix = camera(*size)
    return cv2.initUndistortRectifyMap(matrix, np.array(DISTORTION), None, matrix, size, kind)


def launch_map(format, *size):
    paths = [Path(MAPS.name, f"{axis}.npy") for axis in "xy"]
    for path, array in zip(paths, maps(size)):
        np.save(path, array)
    return f'clremap location="{paths[0]}" second-location="{paths[1]}"'


def launch_lens(format, *size):
    matrix = to_text(camera(*size).tolist())
    return f'clremap camera-matrix="{matrix}" distortion="{to_text(DISTORTION)}"'


def remap(p):
    """With OpenCV's fastest maps, made beforehand."""
    fixed = p.once(lambda: [*map(p.put, maps(p.size, cv2.CV_16SC2))])
    return cv2.remap(p.src, *fixed, cv2.INTER_LINEAR, p.dst, borderValue=black(p))


def remap_with_npp(p):
    x, y = map(p.put, maps(p.size))
    step = p.width * C.sizeof(C.c_float)
    images = p.src, p.roi, p.step, p.rect, x, step, y, step, p.dst, p.dst_step, p.dst_roi
    return f"nppiRemap_8u_C{p.channels}R", *images, npp.LINEAR


ROWS = [
    *(resize(method, 2, 3) for method in METHODS),
    resize("linear", 1, 2),
    resize("linear", 3, 2),
    resize("area", 1, 4),
    resize("area", 1, 10),
    mirror("horiz", 1, 1),
    mirror("vert", 0, 0),
    Row(
        "flip-ul-lr",
        "clflip video-direction=ul-lr",
        lambda p: cv2.transpose(p.src, p.dst),
        transpose_with_npp,
    ),
    Row(
        "flip-90r",
        "clflip video-direction=90r",
        lambda p: cv2.rotate(p.src, cv2.ROTATE_90_CLOCKWISE, p.dst),
    ),
    warp("Affine", 2, cv2.warpAffine, shear),
    warp("Perspective", 3, cv2.warpPerspective, keystone),
    Row("remap", launch_map, remap, remap_with_npp),
    Row("undistort", launch_lens, remap, remap_with_npp),
]
