"""detectMultiScale of the system's OpenCV 4, whichever OpenCV Python has."""

import ctypes as C
import functools
import os
import weakref
from pathlib import Path

import cv2
import numpy as np

from . import gst
from .paths import BUILD

# Holds haarcascades/ and lbpcascades/.
CASCADES = Path(os.environ.get("CLVISION_CASCADES", "/usr/share/opencv4"))
_PEER = BUILD / "tests" / "libcascadepeer.so"
AVAILABLE = _PEER.exists()  # Meson builds it where it finds OpenCV's headers


@functools.cache
def _library():
    library = gst.Library(_PEER)
    library("peer_set_threads", "vi", cv2.getNumThreads())
    return library


def _own(owner, pointer, free, fault):
    if not pointer:
        raise RuntimeError(fault)
    weakref.finalize(owner, _library(), free, "vp", pointer).atexit = False
    return pointer


class Image:
    """A grey array as a cv::Mat, or as a cv::UMat on OpenCV's OpenCL device."""

    def __init__(self, grey, opencl=False):
        grey = np.ascontiguousarray(grey, np.uint8)
        height, width = grey.shape
        pointer = _library()("peer_image_new", "ppiii", grey.ctypes.data, width, height, opencl)
        self.pointer = _own(self, pointer, "peer_image_free", "OpenCV has no OpenCL device")


class Cascade:
    """`path` is absolute, or relative to CASCADES."""

    def __init__(self, path):
        pointer = _library()("peer_new", "ps", str(CASCADES / path))
        self.pointer = _own(self, pointer, "peer_free", f"OpenCV cannot load {path}")

    def detect(self, image, scale=1.25, neighbors=3, min_size=(30, 30), max_size=(0, 0), flags=0):
        """Rows of x, y, width, height. `image` is an Image or a grey array."""
        image = image if isinstance(image, Image) else Image(image)
        sizes, boxes = (C.c_int * 4)(*min_size, *max_size), C.c_void_p()
        settings = scale, neighbors, flags, sizes, C.byref(boxes)
        count = _library()("peer_detect", "ippdiipp", self.pointer, image.pointer, *settings)
        return np.frombuffer(C.string_at(boxes, 16 * count), np.int32).reshape(-1, 4)
