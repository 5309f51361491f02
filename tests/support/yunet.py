"""Small networks of YuNet's kind as ONNX files, what they compute, and OpenCV's FaceDetectorYN."""

import functools
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .faces import FIELDS, overlaps

STRIDES = 8, 16, 32
OUTPUTS = {"cls": 1, "obj": 1, "bbox": 4, "kps": 10}
LANDMARKS = [
    f"{name}-{axis}"
    for name in ("right-eye", "left-eye", "nose", "right-mouth", "left-mouth")
    for axis in "xy"
]
TYPES = {"float32": 1, "int64": 7, "float16": 10}

# Faces are the rows of an array, as in OpenCV.
BOX, POINTS, SCORE = np.s_[..., :4], np.s_[..., 4:14], np.s_[..., 14]


def _varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def encode(number, *values):
    """A protobuf field for each integer, text or run of bytes."""

    def one(value):
        if isinstance(value, int):
            return _varint(number << 3) + _varint(value)
        data = value.encode() if isinstance(value, str) else value
        return _varint(number << 3 | 2) + _varint(len(data)) + data

    return b"".join(map(one, values))


@dataclass
class Node:
    op: str
    inputs: list
    attributes: dict = field(default_factory=dict)

    def encode(self, output):
        def attribute(name, value):
            number, kind = {int: (3, 2), str: (4, 3), list: (8, 7)}[type(value)]
            values = value if isinstance(value, list) else [value]
            return encode(1, name) + encode(number, *values) + encode(20, kind)

        attributes = (attribute(*item) for item in self.attributes.items())
        ends = encode(1, *self.inputs) + encode(2, output)
        return ends + encode(4, self.op) + encode(5, *attributes)


class Graph:
    """`widths` has the channels of the stem, and then those of the units at each stride from 2 on.

    `nodes` maps each output's name to its Node. `constants` maps names to arrays, or to the bytes
    of a tensor's fields.
    """

    def __init__(self, widths=(16, [16], [16], [16], [16], [16]), neck=True, bias=True):
        self.nodes, self.constants = {}, {}
        self._random, self._bias = np.random.default_rng(0), bias
        last = self._add("stem.relu", "Relu", self._conv("stem", "input", 3, widths[0], 3, 2))
        self.constants["stem.w"] /= 128

        channels, levels = widths[0], {}
        for stride, stage in zip((2, 4, *STRIDES), widths[1:]):
            if stride > 2:
                last = self._add(
                    f"pool{stride}", "MaxPool", last, kernel_shape=[2, 2], strides=[2, 2]
                )
            for i, width in enumerate(stage):
                last, channels = self._unit(f"unit{stride}.{i}", last, channels, width), width
            levels[stride] = last, channels

        for stride in (16, 8) if neck else ():
            lateral, channels = levels[stride]
            enlarged = self._enlarge(f"resize{stride}", levels[2 * stride][0])
            both = (lateral, enlarged) if stride == 16 else (enlarged, lateral)
            merged = self._add(f"add{stride}", "Add", *both)
            levels[stride] = self._unit(f"neck{stride}", merged, channels, channels), channels
        for stride in STRIDES:
            for kind in OUTPUTS:
                self._head(kind, stride, *levels[stride])

    def _add(self, name, op, *inputs, **attributes):
        self.nodes[name] = Node(op, list(inputs), attributes)
        return name

    def _constant(self, name, values, type="float32"):
        self.constants[name] = np.array(values, type)
        return name

    def _conv(self, name, source, inputs, outputs, side, stride=1, group=1):
        shape = outputs, inputs // group, side, side
        weights = self._random.normal(0, np.sqrt(1.3 / np.prod(shape[1:])), shape)
        given = [source, self._constant(f"{name}.w", weights)]
        if self._bias:
            given.append(self._constant(f"{name}.b", self._random.normal(0.1, 0.1, outputs)))
        window = dict(kernel_shape=[side] * 2, pads=[side // 2] * 4, strides=[stride] * 2)
        return self._add(name, "Conv", *given, group=group, **window)

    def _pair(self, name, source, inputs, outputs):
        mixed = self._conv(f"{name}.mix", source, inputs, outputs, 1)
        return self._conv(f"{name}.filter", mixed, outputs, outputs, 3, group=outputs)

    def _unit(self, name, *pair):
        return self._add(name, "Relu", self._pair(name, *pair))

    def _enlarge(self, name, source):
        given = self._constant("roi", []), self._constant("scales", [1, 1, 2, 2])
        modes = dict(coordinate_transformation_mode="asymmetric", nearest_mode="floor")
        return self._add(name, "Resize", source, *given, mode="nearest", **modes)

    def _head(self, kind, stride, source, channels):
        name = f"{kind}_{stride}"
        last = self._pair(name, source, channels, OUTPUTS[kind])
        self.constants[f"{name}.mix.w"] /= 8  # keeps scores apart, and boxes near their cells
        last = self._add(f"{name}.transpose", "Transpose", last, perm=[0, 2, 3, 1])
        shape = self._constant(f"{name}.shape", [1, -1, OUTPUTS[kind]], "int64")
        if kind in ("cls", "obj"):
            self._add(name, "Sigmoid", self._add(f"{name}.reshape", "Reshape", last, shape))
        else:
            self._add(name, "Reshape", last, shape)

    def encode(self, raw=True):
        def tensor(name, array):
            if isinstance(array, bytes):
                return encode(8, name) + array
            listed = encode(7, *map(int, array.flat)) if array.dtype == "int64" else None
            data = encode(9, array.tobytes()) if raw else listed or encode(4, array.tobytes())
            return (
                encode(1, *array.shape)
                + encode(2, TYPES[array.dtype.name])
                + encode(8, name)
                + data
            )

        def value(name, *shape):
            dims = encode(1, *(encode(1, size) for size in shape))
            return encode(1, name) + encode(2, encode(1, encode(1, 1) + encode(2, dims)))

        graph = encode(1, *(node.encode(name) for name, node in self.nodes.items()))
        graph += encode(5, *(tensor(*item) for item in self.constants.items()))
        graph += encode(11, value("input", 1, 3, 64, 64))
        for kind, channels in OUTPUTS.items():
            graph += encode(
                12, *(value(f"{kind}_{s}", 1, (64 // s) ** 2, channels) for s in STRIDES)
            )
        return encode(1, 6) + encode(7, graph) + encode(8, encode(2, 11))

    def save(self, folder, **options):
        path = folder / "model.onnx"
        path.write_bytes(self.encode(**options))
        return path

    def faces(self, bgr):
        """One for every cell, computed in doubles."""
        padded = np.pad(bgr, [(0, -bgr.shape[0] % 32), (0, -bgr.shape[1] % 32), (0, 0)])
        values = {"input": padded.astype(float), **self.constants}
        for name, node in self.nodes.items():
            values[name] = OPERATORS[node.op](*map(values.get, node.inputs), **node.attributes)
        return np.concatenate([_decode(values, stride) for stride in STRIDES])


def _convolve(source, weights, bias=0, *, group, pads, strides, kernel_shape):
    padded = np.pad(source, [pads[::2], pads[1::2], (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel_shape, (0, 1))
    windows = windows[:: strides[0], :: strides[1]]
    if group > 1:
        return (windows * weights[:, 0]).sum((3, 4)) + bias
    return np.tensordot(windows, weights, [(2, 3, 4), (1, 2, 3)]) + bias


# On arrays of [y][x][channel].
OPERATORS = {
    "Conv": _convolve,
    "Relu": lambda a: a.clip(0),
    "MaxPool": lambda a, **_: a.reshape(len(a) // 2, 2, -1, 2, a.shape[2]).max((1, 3)),
    "Resize": lambda a, *_, **__: a.repeat(2, 0).repeat(2, 1),
    "Add": np.add,
    "Transpose": lambda a, **_: a,
    "Reshape": lambda a, _: a,
    "Sigmoid": lambda a: 1 / (1 + np.exp(-a)),
}


def _decode(values, stride):
    cls, obj, box, points = (values[f"{kind}_{stride}"] for kind in OUTPUTS)
    cell = np.dstack(np.indices(cls.shape[:2])[::-1])
    centre, size = (cell + box[..., :2]) * stride, np.exp(box[..., 2:]) * stride
    points = (np.tile(cell, 5) + points) * stride
    return np.dstack([centre - size / 2, size, points, np.sqrt(cls * obj)]).reshape(-1, 15)


def faces_of(frame):
    """From the ROI meta."""

    def row(roi):
        points = map(roi.params["landmarks"].get, LANDMARKS)
        return *roi.box, *points, roi.params["detection"]["confidence"]

    return np.reshape([*map(row, frame.rois)], (-1, 15))


def posted_faces(message):
    names = *FIELDS, *LANDMARKS, "confidence"
    return np.reshape([[face[name] for name in names] for face in message["faces"]], (-1, 15))


def within(faces, width, height):
    """With boxes in whole pixels of the frame, as meta has them."""
    start = np.floor(faces[:, :2].clip(0, [width, height]) + 0.5)
    size = np.floor((faces[:, :2] + faces[:, 2:4]).clip(0, [width, height]) + 0.5) - start
    return np.c_[start, size, faces[:, 4:]][size.all(axis=1)]


def agreement(pairs):
    """The share of faces whose partner is within an IoU of 0.85 and 1.5 pixels at each landmark."""
    agreed = total = 0
    for first, second in pairs:
        gaps = (first[POINTS][:, None] - second[POINTS]).reshape(len(first), len(second), 5, 2)
        near = (np.linalg.norm(gaps, axis=3) <= 1.5).all(axis=2)
        agreed += (near & (overlaps(first[BOX], second[BOX]) >= 0.85)).any(axis=1).sum()
        total += max(len(first), len(second))
    return agreed / total


@functools.cache
def _opencv():
    python = os.environ.get("CLVISION_DNN_PYTHON", sys.executable)
    script = Path(__file__).with_name("yunetpeer.py")
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    return subprocess.Popen([python, "-I", script], **pipes)


def ask_opencv(function, *arguments):
    """Calls a function of yunetpeer.py, in a Python whose OpenCV may be newer than this one's."""
    pickle.dump((function, arguments), _opencv().stdin)
    _opencv().stdin.flush()
    return pickle.load(_opencv().stdout)


@functools.cache
def opencv_has_yunet():
    return ask_opencv("has_yunet")


def opencv_faces(model, bgr, score_threshold=0.6, iou_threshold=0.3, max_candidates=5000):
    height, width = bgr.shape[:2]
    options = score_threshold, iou_threshold, max_candidates
    faces = ask_opencv("detect", str(model), bgr.tobytes(), width, height, options)
    return within(np.reshape(faces, (-1, 15)), width, height)
