"""Frames and matrices as numpy arrays."""

from dataclasses import dataclass, field, replace

import numpy as np

RGB_FORMATS = ["RGB", "BGR", "RGBA", "BGRA", "ARGB", "ABGR", "RGBx", "BGRx", "xRGB", "xBGR"]
YUV_FORMATS = ["NV12", "NV21", "I420", "YV12", "Y42B", "Y444", "YUY2", "UYVY"]
FORMATS = ["GRAY8", *RGB_FORMATS, *YUV_FORMATS]
EXTRA_FORMATS = ["GRAY16_LE", "AYUV", "P010_10LE"]  # clcvtcolor takes these too
MATRIX_TYPES = {"f32": np.float32, "s32": np.int32, "u64": np.uint64}

# Each plane in memory order: the samples of one cell, and the pixels that it spans in x and y.
_LUMA = ("Y", 1, 1)
_PLANES = {
    **{name: [(name, 1, 1)] for name in [*RGB_FORMATS, "AYUV"]},
    "GRAY8": [_LUMA],
    "GRAY16_LE": [_LUMA],
    "NV12": [_LUMA, ("UV", 2, 2)],
    "NV21": [_LUMA, ("VU", 2, 2)],
    "P010_10LE": [_LUMA, ("UV", 2, 2)],
    "I420": [_LUMA, ("U", 2, 2), ("V", 2, 2)],
    "YV12": [_LUMA, ("V", 2, 2), ("U", 2, 2)],
    "Y42B": [_LUMA, ("U", 2, 1), ("V", 2, 1)],
    "Y444": [_LUMA, ("U", 1, 1), ("V", 1, 1)],
    "YUY2": [("YUYV", 2, 1)],
    "UYVY": [("UYVY", 2, 1)],
}


@dataclass
class Roi:
    """GstVideoRegionOfInterestMeta. `params` maps each structure's name to its fields."""

    x: int
    y: int
    width: int
    height: int
    type: str = "face"
    id: int = 0
    parent_id: int = 0
    params: dict = field(default_factory=dict)

    @property
    def box(self):
        return self.x, self.y, self.width, self.height


@dataclass(frozen=True)
class Layout:
    """Planes as GstVideoMeta describes them, with garbage between. Layout() has tight rows."""

    padding: int = 0  # bytes after each row
    offset: int = 0  # bytes before each plane
    separate: bool = False  # one GstMemory for each plane


@dataclass(eq=False)
class Frame:
    """A picture or a matrix. Its planes, in memory order, are (rows, cells[, samples])."""

    format: str  # a video format, or f32, s32 or u64
    width: int
    height: int
    planes: list
    caps: dict = field(default_factory=dict)  # in: extra fields, such as colorimetry; out: all
    rois: list = field(default_factory=list)
    layout: Layout | None = None  # None is GStreamer's default layout, without meta
    pts: int | None = None  # in: None counts on at the frame rate
    messages: list = field(default_factory=list)  # out: element messages from the bus
    metas: list = field(default_factory=list)  # out: the API type name of each meta
    results: dict = field(default_factory=dict)  # out: (items, values) of result meta, by element

    @classmethod
    def blank(cls, format, width, height, channels=1):
        """All zeros. `channels` is for matrices."""
        if format in MATRIX_TYPES:
            dtype, cells = MATRIX_TYPES[format], [("0123"[:channels], 1, 1)]
        else:
            dtype, cells = np.uint16 if format.endswith("LE") else np.uint8, _PLANES[format]
        shapes = [(-(-height // y), -(-width // x), len(samples)) for samples, x, y in cells]
        planes = [np.zeros(shape if shape[2] > 1 else shape[:2], dtype) for shape in shapes]
        return cls(format, width, height, planes)

    @classmethod
    def of(cls, array, format=None, **fields):
        """One plane: by default GRAY8, RGB or RGBA for bytes, and otherwise a matrix."""
        array = np.asarray(array)
        if format is None and array.dtype == np.uint8:
            format = {1: "GRAY8", 3: "RGB", 4: "RGBA"}[np.atleast_3d(array).shape[2]]
        format = format or {np.dtype(t): name for name, t in MATRIX_TYPES.items()}[array.dtype]
        return cls(format, array.shape[1], array.shape[0], [array], **fields)

    def but(self, **fields):
        """A copy with other fields: `frame.but(rois=[...], caps={"colorimetry": "bt709"})`."""
        return replace(self, **{"planes": [plane.copy() for plane in self.planes], **fields})

    @property
    def is_matrix(self):
        return self.format in MATRIX_TYPES

    @property
    def array(self):
        """The only plane."""
        (plane,) = self.planes
        return plane

    @property
    def channels(self):
        return np.atleast_3d(self.planes[0]).shape[2]

    @property
    def components(self):
        """Writable 2-D views by name: R, G, B, Y, U, V, A, or 0 to 3 in a matrix; not x."""
        if self.is_matrix:
            return {str(i): np.atleast_3d(self.array)[..., i] for i in range(self.channels)}
        views = {}
        for plane, (samples, _, _) in zip(self.planes, _PLANES[self.format]):
            for name in dict.fromkeys(samples.replace("x", "")):
                step = len(samples) // samples.count(name)
                view = plane.reshape(len(plane), -1)[:, samples.index(name) :: step]
                views[name] = view[:, : self.width]
        return views

    def subsampling(self, name):
        """The pixels that a sample of component `name` spans in x and y."""
        if name not in "UV":
            return 1, 1
        return next((x, y) for samples, x, y in _PLANES[self.format] if name in samples)

    def __getitem__(self, name):
        return self.components[name]

    def map(self, function):
        """`function` of each component, in a form that assert_close takes."""
        return {name: function(np.ascontiguousarray(c)) for name, c in self.components.items()}


def _named(value):
    if isinstance(value, Frame):
        return value.components
    return value if isinstance(value, dict) else {"": np.asarray(value)}


def assert_close(actual, expected, tolerance=0.0, outliers=0.0):
    """Each is a Frame, a dict of components or an array, which may hold unrounded values.

    `outliers` is the share of a component's samples that may be further off than `tolerance`.
    """
    if isinstance(actual, Frame) and isinstance(expected, np.ndarray):
        actual = actual.array
    actual, expected = _named(actual), _named(expected)
    assert actual.keys() == expected.keys(), f"components {[*actual]}, expected {[*expected]}"
    for name, got in actual.items():
        want = np.asarray(expected[name])
        assert got.shape == want.shape, f"{name} has shape {got.shape}, expected {want.shape}"
        distance = np.abs(got.astype(np.float64) - want)
        wrong = ~((distance <= tolerance) | (got == want))
        if wrong.sum() > outliers * wrong.size:
            worst = np.unravel_index(np.argmax(np.where(wrong, distance, -1)), got.shape)
            raise AssertionError(
                f"{name}: {wrong.sum()} of {wrong.size} samples are off by more than {tolerance}; "
                f"at (row, column) {tuple(map(int, worst))} is {got[worst]}, expected {want[worst]}"
            )
