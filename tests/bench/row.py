"""What a file in rows/ lists in its ROWS."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from support import Frame, photo
from support.pictures import PHOTOS
from table import SIZES

FORMATS = ("GRAY8", "NV12", "RGBA")


def photos(format, width, height, turn):
    return photo(format, width, height, PHOTOS[turn % len(PHOTOS)])


@dataclass
class OwnTimer:
    """A peer that times itself."""

    measure: Callable  # (Clock, a Frame for each turn, host threads) -> milliseconds


@dataclass
class Row:
    """One operation. The callables take a Plane (see peers.py), and run once for each plane.

    In `launch`, {format}, {width} and {height} stand for the input's, and {threads} for the
    host's. It may also be a function of the first three.
    """

    name: str
    launch: str | Callable
    opencv: Callable | None = None  # returns its result; also the reference for ours
    npp: Callable | None = None  # returns (function name, *arguments), or a list of those
    formats: Sequence[str] = FORMATS
    sizes: Sequence = tuple(SIZES)  # names from SIZES, or (width, height)
    inputs: int = 1
    source: Callable = photos  # (format, width, height, turn) -> Frame

    # What peers get of a frame with several planes: "each" in turn, the "luma" alone, or all
    # "stacked" in one array, as cvtColor takes them.
    planes: str = "each"

    # Ours must be within this mean distance of OpenCV's result, unless `check` is given:
    # (our Frame, OpenCV's result for each plane, the input Frames) -> whether ours is right.
    tolerance: float = 1.0
    check: Callable | None = None
    npp_tolerance: float = 12.0  # NPP has borders and masks of its own, but must do the job
    waits: bool = False  # the host needs each frame's result, so NPP waits for each too

    # Peers instead of `opencv` and `npp` on that kind of device, by label: each a launch fragment,
    # a callable like `opencv`, or an OwnTimer.
    cpu: dict = field(default_factory=dict)
    gpu: dict = field(default_factory=dict)

    # Where input lies: on the "device", or with the host, in "foreign" memory or the offered
    # "pool". Then the host also reads the output.
    memory: str = "device"

    def arrays(self, frame: Frame):
        if self.planes == "stacked" and frame.format in ("YUY2", "UYVY"):
            return [frame.array.reshape(frame.height, -1, 2)]
        if self.planes == "stacked" and len(frame.planes) > 1:
            return [np.concatenate([p.ravel() for p in frame.planes]).reshape(-1, frame.width)]
        return frame.planes[:1] if self.planes == "luma" else frame.planes

    def is_right(self, ours, expected, inputs):
        if self.check:
            return bool(self.check(ours, expected, inputs))
        pairs = list(zip(self.arrays(ours), expected))
        return bool(pairs) and all(mean_distance(*pair) <= self.tolerance for pair in pairs)


def mean_distance(a, b):
    if np.shape(a) != np.shape(b):
        return np.inf
    return np.abs(np.subtract(a[::3], b[::3], dtype=np.float32)).mean()


def colors_within(tolerance):
    """A `check` for elements that keep alpha, which OpenCV treats as a colour."""

    def check(ours, expected, _):
        got, wanted = (np.atleast_3d(planes[0])[..., :3] for planes in (ours.planes, expected))
        return mean_distance(got, wanted) <= tolerance

    return check
