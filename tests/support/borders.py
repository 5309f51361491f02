"""The `border` property, in OpenCV's terms."""

import cv2
import numpy as np

BORDERS = {
    "reflect-101": cv2.BORDER_REFLECT_101,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "wrap": cv2.BORDER_WRAP,
    "constant": cv2.BORDER_CONSTANT,
}


def black(frame, name):
    """What a constant border holds in a component."""
    return {"Y": 0 if frame.format == "GRAY8" else 16, "U": 128, "V": 128, "A": 255}.get(name, 0)


def bordered(function, frame, name, reach, border, dtype=np.float64):
    """`function` of a component that is padded here, since OpenCV's filters lack some borders."""
    samples = np.ascontiguousarray(frame[name], dtype)
    padded = cv2.copyMakeBorder(samples, *[reach] * 4, BORDERS[border], value=black(frame, name))
    return function(padded)[reach : reach + samples.shape[0], reach : reach + samples.shape[1]]
