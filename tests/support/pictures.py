"""Input for tests."""

import functools

import cv2
import numpy as np

from .frames import RGB_FORMATS, Frame
from .paths import DATA

PHOTOS = ["astronaut", "coffee", "chelsea"]


def noise(format, width, height, seed=0, channels=1):
    """Random samples over the whole range; in a matrix, from -100 (u64: 0) to 100."""
    frame = Frame.blank(format, width, height, channels)
    random = np.random.default_rng(seed)
    for plane in frame.planes:
        if frame.is_matrix:
            plane[...] = random.uniform(0 if format == "u64" else -100, 100, plane.shape)
        else:
            plane[...] = random.integers(0, 256**plane.itemsize, plane.shape)
        if format == "P010_10LE":
            plane &= 0xFFC0
    return frame


@functools.cache
def read_rgb(path):
    picture = cv2.imread(str(path))
    if picture is None:
        raise FileNotFoundError(path)
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)


def from_rgb(rgb, format):
    """An RGB array in any format: opaque, and for YUV in the colorimetry that its size implies."""
    height, width = rgb.shape[:2]
    frame = Frame.blank(format, width, height)
    values = dict(zip("RGB", cv2.split(rgb)), A=np.full((height, width), 255, np.uint8))
    if format.startswith("GRAY") or frame.is_matrix:
        values["Y"] = values["0"] = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    elif format not in RGB_FORMATS:
        red, blue = (0.2126, 0.0722) if height > 576 else (0.299, 0.114)
        luma = np.array([red, 1 - red - blue, blue])
        u, v = ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)
        matrix = np.c_[np.array([219 * luma, 224 * u, 224 * v]) / 255, [16, 128, 128]]
        values.update(zip("YUV", cv2.split(cv2.transform(rgb, matrix))))
    for name, view in frame.components.items():
        view[...] = cv2.resize(values[name], view.shape[::-1], interpolation=cv2.INTER_AREA)
        if view.dtype == np.uint16:
            view *= 257 if format == "GRAY16_LE" else 256
    return frame


@functools.lru_cache(maxsize=16)
def _fit(name, width, height):
    rgb = read_rgb(DATA / f"{name}.jpg")
    size = min(width, rgb.shape[1]), min(height, rgb.shape[0])
    rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(rgb, 0, height - size[1], 0, width - size[0], cv2.BORDER_REFLECT)


def photo(format, width, height, name="astronaut"):
    """A photo of tests/data. It is shrunk to fit, or mirrored to fill, so it is never blurred."""
    return from_rgb(_fit(name, width, height), format)
