"""Cascades, from a frame on the device to boxes on the host."""

import functools

import cv2
import numpy as np

from row import Row
from support import Frame, from_rgb, read_rgb
from support.cascade import CASCADES, Cascade, Image
from support.faces import agreement, boxes_of, scene
from support.paths import EXTRA_DATA

HAAR = "haarcascades/haarcascade_frontalface_default.xml"


@functools.cache
def classifier(path, opencl):
    """One that has once run on the CPU never tries OpenCL again."""
    return Cascade(path)


def from_photo(name, heads):
    """That photo, mirrored and shifted by turns; without it, a scene with as many faces."""

    def source(format, width, height, turn):
        path = EXTRA_DATA / "photos" / name
        if not path.exists():
            return from_rgb(scene(width, height, heads, turn), format)
        rgb = cv2.resize(read_rgb(path), (width, height), interpolation=cv2.INTER_AREA)
        return from_rgb(np.roll(rgb[:, :: -1 if turn % 2 else 1], turn, axis=0), format)

    return source


def blank(format, width, height, turn):
    return Frame.blank(format, width, height)


def detect(path, opencl, plane):
    def prepare():
        rgb = plane.channels == 3
        return Image(cv2.cvtColor(plane.src, cv2.COLOR_RGB2GRAY) if rgb else plane.src, opencl)

    return classifier(path, opencl).detect(plane.once(prepare))


def row(name, path, source, sizes=("1080p",), format="GRAY8", stock=False, opencl_peer=True):
    native, opencl = (functools.partial(detect, path, on_device) for on_device in (False, True))
    profile = f'display=false profile="{CASCADES / path}"'
    return Row(
        name,
        f"clfacedetect {profile}",
        native,
        formats=[format],
        sizes=sizes,
        source=source,
        planes="luma",
        check=lambda ours, boxes, _: agreement([(boxes_of(ours), boxes[0])], 0.8) >= 0.98,
        cpu={"facedetect": f"facedetect {profile}"} if stock else {"OpenCV": native},
        gpu={"OpenCV": native} | ({"OpenCV OpenCL": opencl} if opencl_peer else {}),
    )


GROUP, CROWD = from_photo("scene-1080p.jpg", 8), from_photo("solvay_1927.jpg", 29)
EVERY_SIZE = "480p", "1080p", "4K"

ROWS = [
    row("haar", HAAR, GROUP, EVERY_SIZE),
    row("haar-rgb", HAAR, GROUP, format="RGB", stock=True),
    row("haar-crowd", HAAR, CROWD, format="NV12"),
    row("haar-blank", HAAR, blank),
    row("haar-trees", "haarcascades/haarcascade_frontalface_alt2.xml", GROUP),
    # On NVIDIA, OpenCV 4.6's own kernel fails with this cascade and aborts the process.
    row("haar-tilted", "haarcascades/haarcascade_upperbody.xml", GROUP, opencl_peer=False),
    row("lbp", "lbpcascades/lbpcascade_frontalface.xml", GROUP, EVERY_SIZE),
]
