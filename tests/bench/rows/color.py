"""Threshold, range, gradient and channel. Peers convert where we do."""

import cv2
import numpy as np

from row import Row
from rows.cvtcolor import bt601

THRESHOLD = 100
LOWER, UPPER = (90, 40, 20), (255, 200, 160)
NPP_GREATER = 4


def convert(p, code):
    """Into an array that is made only once."""
    kept = p.once(lambda: {})
    kept[code] = cv2.cvtColor(p.src, code, kept.get(code))
    return kept[code]


def threshold(name, properties, flags, with_npp=None):
    def opencv(p):
        grey = convert(p, cv2.COLOR_RGBA2GRAY) if p.channels > 2 else p.src
        return cv2.threshold(grey, THRESHOLD, 255, flags, p.dst)[1]

    launch = f"clthreshold threshold={THRESHOLD} {properties}"
    return Row(name, launch, opencv, with_npp, planes="luma", tolerance=0)


def threshold_with_npp(p):
    target, calls = (p.dst, p.dst_step, p.roi), []
    source = p.src, p.step
    if p.channels > 2:
        name = "nppiRGBToGray_8u_AC4C1R" if p.channels == 4 else "nppiRGBToGray_8u_C3C1R"
        calls, source = [(name, *source, *target)], target[:2]
    return [*calls, ("nppiCompareC_8u_C1R", *source, THRESHOLD, *target, NPP_GREATER)]


def in_range(p):
    if p.format == "NV12":
        return cv2.inRange(convert(p, cv2.COLOR_YUV2RGB_NV12), LOWER, UPPER, p.dst)
    if p.format == "GRAY8":
        return cv2.inRange(p.src, LOWER[0], UPPER[1], p.dst)
    return cv2.inRange(p.src, (*LOWER, 0), (*UPPER, 255), p.dst)


def launch_in_range(format, *size):
    bounds = (LOWER[:1], UPPER[1:2]) if format == "GRAY8" else (LOWER, UPPER)
    return 'clinrange lower="<{}>" upper="<{}>"'.format(*(",".join(map(str, b)) for b in bounds))


def ramp(width, height):
    red, green = np.meshgrid(np.linspace(0, 255, width), np.linspace(0, 255, height))
    return np.dstack([red, green, 0 * red, 0 * red]).round().astype(np.uint8)


def gradient(p):
    """With the ramp made beforehand."""
    if p.channels > 2:
        return cv2.add(p.src, p.once(lambda: p.put(ramp(*p.size)[..., : p.channels].copy())), p.dst)

    grey = p.format == "GRAY8"
    rgba = convert(p, cv2.COLOR_GRAY2RGBA if grey else cv2.COLOR_YUV2RGBA_NV12)
    height = p.height if grey else p.height * 2 // 3
    cv2.add(rgba, p.once(lambda: p.put(ramp(p.width, height))), rgba)
    return cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY if grey else cv2.COLOR_RGBA2YUV_I420, p.dst)


def gradient_with_npp(p):
    if p.format != "RGBA":
        return None
    sources = p.src, p.step, p.put(ramp(*p.size)), p.step
    return "nppiAdd_8u_C4RSfs", *sources, p.dst, p.dst_step, p.roi, 0


def has_the_same_first_plane(ours, expected, inputs):
    """cvtColor gives only I420, and repeats chroma samples where we interpolate."""
    return cv2.absdiff(ours.planes[0], expected[0][: ours.height]).mean() < 1.5


def channel_with_npp(p):
    name = f"nppiCopy_8u_C{p.channels}C1R" if p.channels > 1 else "nppiCopy_8u_C1R"
    return name, p.src, p.step, p.dst, p.dst_step, p.roi


ROWS = [
    threshold("threshold", "", cv2.THRESH_BINARY, threshold_with_npp),
    threshold("threshold-otsu", "otsu=true", cv2.THRESH_OTSU),
    Row("inrange", launch_in_range, in_range, source=bt601, planes="stacked", tolerance=2),
    Row(
        "gradient",
        "clgradient",
        gradient,
        gradient_with_npp,
        source=bt601,
        planes="stacked",
        check=has_the_same_first_plane,
    ),
    Row(
        "channel",
        "clchannel",
        lambda p: cv2.extractChannel(p.src, 0, p.dst),
        channel_with_npp,
        planes="luma",
        tolerance=0,
    ),
]
