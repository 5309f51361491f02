import cv2

import npp
from row import Row, colors_within

SHAPES = {"rect": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE, "cross": cv2.MORPH_CROSS}


def row(name, launch, operation, size, shape="rect", npp_name=None):
    element = cv2.getStructuringElement(SHAPES[shape], (size, size))

    def with_npp(p):
        images = p.src, p.step, p.roi, npp.ORIGIN, p.dst, p.dst_step, p.dst_roi
        if size == 3 and shape == "rect":
            return f"nppi{npp_name}3x3Border_8u_C{p.channels}R", *images, npp.BORDER_REPLICATE
        mask = p.put(element), npp.Size(size, size), npp.Point(size // 2, size // 2)
        return f"nppi{npp_name}Border_8u_C{p.channels}R", *images, *mask, npp.BORDER_REPLICATE

    return Row(
        f"{name}-{size}" + f"-{shape}" * (shape != "rect"),
        f"{launch} kernel-size={size} shape={shape}",
        lambda p: cv2.morphologyEx(p.src, operation, element, p.dst),
        with_npp if npp_name and size <= 31 else None,  # its cost grows with the area
        planes="luma",
        check=colors_within(0),
    )


def dilate(size, shape="rect"):
    return row("dilate", "cldilate", cv2.MORPH_DILATE, size, shape, "Dilate")


ROWS = [
    *map(dilate, (3, 5, 9, 31, 255)),
    dilate(15, "ellipse"),
    dilate(5, "cross"),
    row("erode", "clerode", cv2.MORPH_ERODE, 5, npp_name="Erode"),
    row("open", "clmorphology operation=open", cv2.MORPH_OPEN, 5),
    row("gradient", "clmorphology operation=gradient", cv2.MORPH_GRADIENT, 3),
    row("top-hat", "clmorphology operation=top-hat", cv2.MORPH_TOPHAT, 9),
]
