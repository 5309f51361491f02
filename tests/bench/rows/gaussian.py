import cv2
import numpy as np

import npp
from row import Row


def gaussian(size, sigma):
    def window(p):
        return size if p.scale == 1 else round(6 * sigma / p.scale + 1) | 1

    def opencv(p):
        return cv2.GaussianBlur(p.src, (window(p),) * 2, sigma / p.scale, p.dst)

    def with_npp(p):
        taps = p.put(cv2.getGaussianKernel(window(p), sigma / p.scale).astype(np.float32))
        name = f"nppiFilterGaussAdvancedBorder_8u_C{p.channels}R"
        images = p.src, p.step, p.roi, npp.ORIGIN, p.dst, p.dst_step, p.dst_roi
        return name, *images, window(p), taps, npp.BORDER_REPLICATE

    return Row(f"gaussian-{size}", f"clgaussian sigma={sigma}", opencv, with_npp)


ROWS = [gaussian(5, 0.7), gaussian(9, 1.2), gaussian(19, 3), gaussian(61, 10)]
