import cv2

import npp
from row import Row
from rows.geometry import black


def matrix(p, degrees):
    return cv2.getRotationMatrix2D(((p.width - 1) / 2, (p.height - 1) / 2), degrees, 1)


def rotate(interpolation, flags, npp_mode, degrees=30):
    def opencv(p):
        turn = p.once(lambda: matrix(p, degrees))
        return cv2.warpAffine(p.src, turn, p.size, p.dst, flags, borderValue=black(p))

    def with_npp(p):
        images = p.src, p.roi, p.step, p.rect, p.dst, p.dst_step, p.dst_rect
        return f"nppiWarpAffine_8u_C{p.channels}R", *images, matrix(p, degrees), npp_mode

    launch = f"clrotate degrees={degrees} interpolation={interpolation}"
    return Row(f"rotate-{interpolation}-{degrees}", launch, opencv, with_npp)


ROWS = [
    rotate("nearest", cv2.INTER_NEAREST, npp.NEAREST),
    rotate("linear", cv2.INTER_LINEAR, npp.LINEAR),
    rotate("linear", cv2.INTER_LINEAR, npp.LINEAR, 5),
    rotate("cubic", cv2.INTER_CUBIC, npp.CUBIC),
]
