import ctypes as C
import math

import cv2
import numpy as np

import npp
from row import Row, photos


def bt601(format, width, height, turn):
    """The only matrix that cvtColor has."""
    frame = photos(format, width, height, turn)
    return frame.but(caps={"colorimetry": "bt601"}) if "U" in frame.components else frame


def convert(source, target, code, with_npp=None, launch="clcvtcolor", name=None, **fields):
    caps = f"video/x-raw,format={target}" + (",colorimetry=bt601" if target == "I420" else "")
    return Row(
        name or f"convert-to-{target}",
        f"{launch} ! {caps}",
        lambda p: cv2.cvtColor(p.src, code, p.dst),
        with_npp,
        formats=[source],
        source=bt601,
        planes="stacked",
        tolerance=2,  # cvtColor repeats or drops chroma samples where we interpolate
        **fields,
    )


def packed(name, *rest):
    return lambda p: (name, p.src, p.step, p.dst, p.dst_step, p.roi, *rest)


def pointers(base, *offsets):
    return (C.c_void_p * len(offsets))(*(npp.offset(base, offset) for offset in offsets))


def i420(base, size):
    area = size.width * size.height
    steps = np.int32([size.width, size.width // 2, size.width // 2])
    return pointers(base, 0, area, area * 5 // 4), steps


def npp_from_nv12(p):
    planes = pointers(p.src, 0, p.step * p.dst_roi.height)
    return "nppiNV12ToRGB_709CSC_8u_P2C3R", planes, p.step, p.dst, p.dst_step, p.dst_roi


def npp_from_i420(p):
    images = *i420(p.src, p.dst_roi), p.dst, p.dst_step, p.dst_roi
    return "nppiYCbCr420ToBGR_8u_P3C4R", *images, 255


def npp_to_i420(p):
    return "nppiBGRToYCbCr420_8u_AC4P3R", p.src, p.step, *i420(p.dst, p.roi), p.roi


ROWS = [
    convert("NV12", "RGB", cv2.COLOR_YUV2RGB_NV12, npp_from_nv12),
    # NPP has no RGBA from NV12: it does the smaller job above.
    convert("NV12", "RGBA", cv2.COLOR_YUV2RGBA_NV12, npp_from_nv12, npp_tolerance=math.inf),
    convert("I420", "BGRA", cv2.COLOR_YUV2BGRA_I420, npp_from_i420),
    convert("YUY2", "RGB", cv2.COLOR_YUV2RGB_YUY2, packed("nppiYCbCr422ToRGB_8u_C2C3R")),
    convert("BGRA", "I420", cv2.COLOR_BGRA2YUV_I420, npp_to_i420),
    convert("RGBA", "GRAY8", cv2.COLOR_RGBA2GRAY, packed("nppiRGBToGray_8u_AC4C1R")),
    convert(
        "GRAY8", "RGBA", cv2.COLOR_GRAY2RGBA, packed("nppiDup_8u_C1C4R"), npp_tolerance=math.inf
    ),
    convert(
        "RGB",
        "BGRA",
        cv2.COLOR_RGB2BGRA,
        packed("nppiSwapChannels_8u_C3C4R", np.int32([2, 1, 0, 3]), 255),
    ),
    convert(
        "RGB",
        "RGB",
        cv2.COLOR_RGB2HSV,
        packed("nppiRGBToHSV_8u_C3R"),
        launch="clcvtcolor conversion=rgb-to-hsv",
        name="convert-to-HSV",
        npp_tolerance=math.inf,  # its hue runs to 255, OpenCV's to 180
    ),
]
