import ctypes as C

import cv2
import numpy as np

from row import Row, photos
from support import Frame, results

MODEL = np.random.default_rng(0).integers(0, 256, (32, 32)).astype(np.float32)


def flat(format, width, height, turn):
    """All work-items meet in one bin."""
    frame = Frame.blank(format, width, height)
    return frame.but(planes=[plane + 100 + turn for plane in frame.planes])


def on_host(result):
    return result.get() if isinstance(result, cv2.UMat) else result


def count(p):
    channels = range(min(p.channels, 3))
    return np.hstack(
        [
            on_host(cv2.calcHist([p.src], [c], None, [256], [0, 256])).reshape(1, -1)
            for c in channels
        ]
    )


def npp_count(p):
    scratch, *counts = (p.put(np.zeros(1 << 22, np.uint8)) for _ in range(4))
    if p.channels == 1:
        return "nppiHistogramEven_8u_C1R", p.src, p.step, p.roi, counts[0], 257, 0, 256, scratch
    levels = (C.c_void_p * 3)(*counts), *(np.full(3, n, np.int32) for n in (257, 0, 256))
    return "nppiHistogramEven_8u_AC4R", p.src, p.step, p.roi, *levels, scratch


def has_the_counts(ours, expected, _):
    return np.array_equal(results.posted(ours)[1], np.concatenate([e.ravel() for e in expected]))


def histogram(name, source):
    options = dict(source=source, check=has_the_counts, npp_tolerance=np.inf, waits=True)
    return Row(name, "clhistogram", count, npp_count, **options)


def joint(name, source):
    def opencv(p):
        return on_host(cv2.calcHist([p.src], [0, 1], None, [32, 32], [0, 256] * 2))

    launch = "clhistogram joint=true channels=r+g bins=32"
    return Row(name, launch, opencv, formats=["RGB", "RGBA"], source=source, check=has_the_counts)


def equalize(name, source):
    options = dict(formats=["GRAY8", "NV12"], planes="luma", source=source, tolerance=0)
    return Row(name, "clequalizehist", lambda p: cv2.equalizeHist(p.src, p.dst), **options)


def backproject(name, model, channels, formats):
    def opencv(p):
        indexes, ranges = [*range(model.ndim)], [0, 256] * model.ndim
        table = p.once(lambda: p.put(model))
        return cv2.calcBackProject([p.src], indexes, table, ranges, 1, p.dst)

    values = ",".join(map(str, model.astype(int).ravel()))
    launch = f'clbackproject channels={channels} model="<{values}>"'
    return Row(name, launch, opencv, formats=formats, tolerance=0)


def both_integrals(p):
    p.squares = getattr(p, "squares", None)
    sums, p.squares = cv2.integral2(p.src, p.dst, p.squares)
    return sums


def npp_both_integrals(p):
    squares = p.put(np.zeros((p.height + 1, p.width + 1))), 2 * p.dst_step
    images = p.src, p.step, p.dst, p.dst_step, *squares
    return "nppiSqrIntegral_8u32s64f_C1R", *images, p.roi, 0, 0.0


ROWS = [
    histogram("histogram", photos),
    histogram("histogram-flat", flat),
    joint("histogram-joint", photos),
    joint("histogram-joint-flat", flat),
    equalize("equalize", photos),
    equalize("equalize-flat", flat),
    backproject("backproject", MODEL[0], "y", ["GRAY8"]),
    backproject("backproject-joint", MODEL, "r+g", ["RGB", "RGBA"]),
    Row(
        "integral",
        "clintegral",
        lambda p: cv2.integral(p.src, p.dst),
        lambda p: ("nppiIntegral_8u32s_C1R", p.src, p.step, p.dst, p.dst_step, p.roi, 0),
        ["GRAY8"],
        tolerance=0,
    ),
    Row(
        "integral-both",
        "clintegral sums=both",
        both_integrals,
        npp_both_integrals,
        ["GRAY8"],
        check=lambda ours, expected, _: np.array_equal(ours["0"], expected[0]),
    ),
]
