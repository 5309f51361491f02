"""Drawing, tracking, and hiding faces."""

import cv2
import numpy as np

from row import Row, photos
from rows.faces import GROUP, HAAR
from support import Roi
from support.cascade import CASCADES
from support.paths import YUNET

GREEN, THICKNESS = (0x40, 0xF0, 0x40, 0xFF), 3
LABEL_WIDTH, LABEL_HEIGHT = 219, 27  # of the longest


def boxes(count, width, height, turn=0):
    random, side = np.random.default_rng(turn), int(height / np.sqrt(count) / 2.5)
    corners = random.integers((0, 30), (width - side, height - side), (count, 2))
    return [(int(x), int(y), side, side) for x, y in corners]


def overlay(count):
    def source(format, width, height, turn):
        score = {"detection": {"confidence": 0.93}}
        places = enumerate(boxes(count, width, height, turn), 1)
        rois = [Roi(*box, id=i, params=score) for i, box in places]
        return photos(format, width, height, turn).but(rois=rois)

    def opencv(p):
        """Like ours, it leaves alone a frame that others hold."""
        canvas = cv2.copyTo(p.src, None, p.dst)
        for i, (x, y, side, _) in enumerate(p.once(lambda: boxes(count, *p.size)), 1):
            text = f"face {i} 93%"
            cv2.rectangle(canvas, (x, y), (x + side, y + side), GREEN, THICKNESS)
            cv2.rectangle(canvas, (x, y - LABEL_HEIGHT), (x + 18 * len(text), y), GREEN, cv2.FILLED)
            cv2.putText(canvas, text, (x, y - 4), cv2.FONT_HERSHEY_SIMPLEX, 0.95, 0, THICKNESS - 1)
        return canvas

    launch = f"cloverlay color=0xff40f040 thickness={THICKNESS} text-scale=3"

    def check(ours, expected, inputs):
        """The corner of each box has been drawn on, and nothing away from boxes and labels."""
        name = "G" if "G" in ours.components else "Y"
        corners = {ours[name][r.y + r.height - 1, r.x] for r in inputs[0].rois}
        changed = ours[name] != inputs[0][name]
        for r in inputs[0].rois:
            left, top = min(r.x, ours.width - LABEL_WIDTH), r.y - LABEL_HEIGHT
            changed[top : r.y + r.height, left : r.x + max(r.width, LABEL_WIDTH)] = False
        return len(corners) <= 2 and not changed.any()

    return Row(
        f"overlay-{count}",
        launch,
        opencv,
        formats=["GRAY8", "RGBA"],
        sizes=["1080p", "4K"],
        source=source,
        check=check,
    )


def track(count):
    def source(format, width, height, turn):
        rois = [Roi(x + turn, y, *size) for x, y, *size in boxes(count, width, height)]
        return photos(format, width, height, turn).but(rois=rois)

    def check(ours, expected, inputs):
        return len({roi.id for roi in ours.rois}) == count

    return Row(
        f"track-{count}", "cltrack", formats=["NV12"], sizes=["1080p"], source=source, check=check
    )


def hides_the_faces(ours, expected, inputs):
    return 0.02 < (ours["G"] != inputs[0]["G"]).mean() < 0.6


def faceblur(name, properties):
    stock = {"faceblur": f'faceblur profile="{CASCADES / HAAR}"'}
    return Row(
        name,
        f"clfaceblur max-gap=0 {properties}",
        formats=["RGB"],
        sizes=["480p", "1080p"],
        source=GROUP,
        check=hides_the_faces,
        cpu=stock,
    )


ROWS = [
    overlay(8),
    overlay(100),
    track(100),
    faceblur("faceblur", ""),
    faceblur("faceblur-upright", "max-tilt=0"),
]
if YUNET.exists():
    ROWS.append(faceblur("faceblur-yunet", f'model="{YUNET}"'))
