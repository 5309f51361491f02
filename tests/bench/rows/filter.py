import ctypes as C

import cv2
import numpy as np

import npp
from row import Row, colors_within, mean_distance

MASK_SIZES = {3: 200, 5: 201}  # NppiMaskSize


def with_border(name, p, *arguments):
    images = p.src, p.step, p.roi, npp.ORIGIN, p.dst, p.dst_step, p.dst_roi
    return f"nppiFilter{name}_8u_C{p.channels}R", *images, *arguments, npp.BORDER_REPLICATE


def window(size):
    return npp.Size(size, size), npp.Point(size // 2, size // 2)


def planes_agree(ours, expected, _):
    """Chroma of an odd size, doubled by itself, is one sample larger than the doubled frame's."""
    pairs = zip(ours.planes, expected, strict=True)
    return all(mean_distance(a, b[: a.shape[0], : a.shape[1]]) == 0 for a, b in pairs)


def box(size):
    def width(p):
        return size // p.scale | 1

    return Row(
        f"box-{size}",
        f"clbox kernel-width={size} kernel-height={size}",
        lambda p: cv2.blur(p.src, (width(p),) * 2, p.dst),
        lambda p: with_border("BoxBorder", p, *window(width(p))),
    )


def median(size):
    def opencv(p):
        if p.channels == 2 and size > 5:  # for which it has no code
            return cv2.merge([cv2.medianBlur(part, size) for part in cv2.split(p.src)])
        return cv2.medianBlur(p.src, size, p.dst)

    def with_npp(p):
        return with_border("MedianBorder", p, *window(size), scratch(p))

    # From 15 on this call makes an illegal access, also with the scratch size that NPP asks for.
    peer = with_npp if size <= 9 else None
    return Row(f"median-{size}", f"clmedian kernel-size={size}", opencv, peer)


def scratch(p):
    return p.put(np.zeros(p.width * p.height * p.channels * 8, np.uint8))


def bilateral(diameter):
    def opencv(p):
        settings = diameter // p.scale | 1, 50, 5 / p.scale
        if p.channels == 2:  # for which it has no code
            return cv2.merge([cv2.bilateralFilter(part, *settings) for part in cv2.split(p.src)])
        return cv2.bilateralFilter(p.src, *settings, p.dst)

    def with_npp(p):
        variances = C.c_float(50**2), C.c_float((5 / p.scale) ** 2)
        return with_border("BilateralGaussBorder", p, diameter // 2 // p.scale, 1, *variances)

    launch = f"clbilateral diameter={diameter}"
    return Row(f"bilateral-{diameter}", launch, opencv, with_npp, formats=["GRAY8", "NV12", "RGB"])


def convolve(size, separable=False):
    random = np.random.default_rng(size)
    line = random.uniform(0, 1, size)
    line = (line / line.sum()).astype(np.float32)
    weights = np.outer(line, line) if separable else random.uniform(0, 1, (size, size))
    weights = (weights / weights.sum()).astype(np.float32)
    rows = ",".join("<" + ",".join(map(str, row)) + ">" for row in weights.tolist())

    def opencv(p):
        if separable:
            return cv2.sepFilter2D(p.src, -1, line, line, p.dst)
        return cv2.filter2D(p.src, -1, weights, p.dst)

    def with_npp(p):
        if not separable:
            return with_border("Border32f", p, p.put(weights[::-1, ::-1]), *window(size))
        # Its other two-pass filters take whole weights only.
        return with_border("GaussAdvancedBorder", p, size, p.put(line))

    name = f"convolve-{size}" + "-separable" * separable
    return Row(name, f'clconvolve kernel="<{rows}>"', opencv, with_npp)


def edges(name, launch, signed, with_npp):
    def opencv(p):
        p.between = signed(p.src, getattr(p, "between", None))
        return cv2.convertScaleAbs(p.between, p.dst)

    # NPP clips negative values where it should take their size, which is no more work.
    return Row(
        name, launch, opencv, with_npp, planes="luma", check=colors_within(1), npp_tolerance=255
    )


def sobel(size):
    return edges(
        f"sobel-{size}",
        f"clsobel kernel-size={size}",
        lambda src, dst: cv2.Sobel(src, cv2.CV_16S, 1, 0, dst, size),
        (lambda p: with_border("SobelVertBorder", p)) if size == 3 else None,
    )


def gradient_length(src, dst):
    return cv2.magnitude(cv2.Sobel(src, cv2.CV_32F, 1, 0), cv2.Sobel(src, cv2.CV_32F, 0, 1), dst)


def laplacian(size):
    return edges(
        f"laplacian-{size}",
        f"cllaplacian kernel-size={size}",
        lambda src, dst: cv2.Laplacian(src, cv2.CV_16S, dst, size),
        lambda p: with_border("LaplaceBorder", p, MASK_SIZES[max(size, 3)]),
    )


def pyramid(direction, level, function):
    def with_npp(p):
        taps = p.put(np.float32([1, 4, 6, 4, 1]) / 16)
        if p.channels != 4:  # for which it has no code
            return with_border(f"GaussPyramidLayer{direction}Border", p, C.c_float(2), 5, taps)

    name, launch = f"pyramid-{direction.lower()}", f"clpyramid level={level}"
    return Row(name, launch, lambda p: function(p.src, p.dst), with_npp, check=planes_agree)


ROWS = [
    *map(box, (3, 9, 31, 127, 255)),
    *map(median, (3, 5, 9, 15, 31)),
    *map(bilateral, (5, 9)),
    *map(convolve, (3, 7, 31)),
    convolve(15, separable=True),
    *map(sobel, (3, 7)),
    edges("sobel-magnitude", "clsobel magnitude=true", gradient_length, None),
    *map(laplacian, (1, 5)),
    pyramid("Down", 1, cv2.pyrDown),
    pyramid("Up", -1, cv2.pyrUp),
    Row(
        "meanshift",
        "clmeanshift",
        lambda p: cv2.pyrMeanShiftFiltering(p.src, 10, 20, p.dst),
        formats=["RGB"],
    ),
]
