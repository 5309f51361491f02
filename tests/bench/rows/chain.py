"""NV12 in host memory, to RGBA, blurred, rotated, back to NV12, and read by the host."""

import math

import cv2
import numpy as np

from row import Row, mean_distance

ANGLE = 0.1
SIGMA, WINDOW = 1.2, 9  # clgaussian's default, and the fixed blur of gleffects
NV12 = "video/x-raw,format=NV12"

OURS = f"clcvtcolor ! video/x-raw,format=RGBA ! clgaussian ! clrotate angle={ANGLE} ! clcvtcolor"
CONVERT = "videoconvert n-threads={threads}"
STOCK = (
    f"{CONVERT} ! video/x-raw,format=RGB"
    f" ! cvsmooth color={SIGMA} kernel-width={WINDOW} kernel-height={WINDOW}"
    f" ! rotate angle={ANGLE} ! {CONVERT}"
)
GL = (
    "glupload ! glcolorconvert ! gleffects_blur"
    f" ! gltransformation ortho=true rotation-z={math.degrees(ANGLE)}"
    " ! glcolorconvert ! video/x-raw(memory:GLMemory),format=NV12 ! gldownload"
)


def has_the_right_luma(ours, expected, inputs):
    luma = np.ascontiguousarray(inputs[0]["Y"])
    height, width = luma.shape
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), math.degrees(ANGLE), 1)
    blurred = cv2.GaussianBlur(luma, (WINDOW, WINDOW), SIGMA)
    return (
        mean_distance(ours["Y"], cv2.warpAffine(blurred, turn, (width, height), borderValue=16)) < 1
    )


def chain(name, memory, end=""):
    return Row(
        name,
        f"{OURS} ! {NV12}{end}",
        formats=["NV12"],
        memory=memory,
        check=has_the_right_luma,
        cpu={"stock elements": f"{STOCK} ! {NV12}{end}"},
        gpu={"GL elements": f"{GL} ! {NV12}{end}"},
    )


ROWS = [
    chain("chain-foreign", "foreign"),
    chain("chain-pool", "pool"),
    chain("chain-pool-queue", "pool", " ! queue max-size-buffers=3 max-size-bytes=0"),
]
