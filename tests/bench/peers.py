"""Timing OpenCV and NPP: like ours, queued, with one wait at the end."""

import cv2
import numpy as np

import npp
from row import mean_distance


class Plane:
    """What a row's callables get.

    src, src2: the inputs (all: sources), as arrays, UMats or NPP's device pointers
    dst: what the callable returned last time, to pass as OpenCV's `dst`; for NPP, a pointer
    width, height, size, channels: of src
    scale: the pixels that a sample spans in x (2 in NV12's chroma); index: the plane's number
    format, frame_size: the frame's
    For NPP also: step, dst_step, roi and dst_roi (NppiSize), rect and dst_rect (NppiRect)
    """

    def __init__(self, arrays, frame, index, put):
        self.put = put  # moves an array to where src is
        self.sources = [put(array) for array in arrays]
        self.src, self.src2, self.dst = self.sources[0], self.sources[-1], None
        self.height, self.width, self.channels = np.atleast_3d(arrays[0]).shape
        self.size = self.width, self.height
        self.format, self.index, self.scale = frame.format, index, round(frame.width / self.width)
        self.frame_size = frame.width, frame.height
        self._made = {}

    def once(self, make):
        """The result of `make()`, for set-up that is not to be timed."""
        if make.__code__ not in self._made:
            self._made[make.__code__] = make()
        return self._made[make.__code__]


def _by_plane(row, frames):
    return enumerate(zip(*map(row.arrays, frames)))


def _planes(row, frames, put=np.asarray):
    return [Plane(arrays, frames[0], i, put) for i, arrays in _by_plane(row, frames)]


def reference(row, frames):
    return [row.opencv(plane) for plane in _planes(row, frames)] if row.opencv else []


def time_callable(clock, row, function, turns, opencl=False):
    planes = [_planes(row, frames, cv2.UMat if opencl else np.asarray) for frames in turns]
    results = [None] * len(planes[0])

    def batch(count):
        for i in range(count):
            for plane in planes[i % len(planes)]:
                plane.dst = results[plane.index]
                results[plane.index] = function(plane)
        if opencl:
            cv2.ocl.finish()

    return clock.measure(batch, len(turns))


def time_npp(clock, row, turns, expected):
    """Returns None where the row has no call for this format."""

    def split(array):
        """NPP has next to nothing for two channels, so it gets NV12's chroma as two planes."""
        return cv2.split(array) if row.planes == "each" and array.shape[2:] == (2,) else [array]

    with npp.Session() as session:
        # Filled like the corner, since NPP's warps do not write what lies outside the source.
        targets = [[(session.put(np.full_like(e, e[0, 0])), e) for e in split(x)] for x in expected]

        def calls(frames):
            for i, arrays in _by_plane(row, frames):
                for parts, (target, wanted) in zip(zip(*map(split, arrays)), targets[i]):
                    plane = Plane(parts, frames[0], i, session.put)
                    plane.dst, plane.step, plane.dst_step = (
                        target,
                        parts[0][0].nbytes,
                        wanted[0].nbytes,
                    )
                    plane.roi, plane.dst_roi = npp.Size(*plane.size), npp.Size(*wanted.shape[1::-1])
                    plane.rect, plane.dst_rect = (
                        npp.Rect(0, 0, s.width, s.height) for s in (plane.roi, plane.dst_roi)
                    )
                    given = row.npp(plane) or []
                    yield from given if isinstance(given, list) else [given]

        bound = [[session.bind(*given) for given in calls(frames)] for frames in turns]
        if not bound[0]:
            return None

        def batch(count):
            for i in range(count):
                for function in bound[i % len(bound)]:
                    function()
                if row.waits:
                    session.wait()
            session.wait()

        milliseconds = clock.measure(batch, len(turns))
        batch(1)
        for target, wanted in (pair for pairs in targets for pair in pairs):
            distance = mean_distance(session.get(target, wanted), wanted)
            if distance > row.npp_tolerance:
                raise RuntimeError(f"{milliseconds:.4f} ms, but {distance:.0f} levels from OpenCV")
        return milliseconds
