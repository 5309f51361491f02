"""YuNet's layers in PyTorch, as a CUDA graph of cuDNN calls in float32."""

from collections import defaultdict

import numpy as np
import torch
from torch.nn import functional

from support.yunet import STRIDES, TYPES

OPERATORS = {
    "Conv": lambda a, weights, bias, group, strides, pads, **_: functional.conv2d(
        a, weights, bias, strides, pads[:2], 1, group[0]
    ),
    "Relu": torch.relu_,
    "MaxPool": lambda a, **_: functional.max_pool2d(a, 2),
    "Resize": lambda a, *_, **__: functional.interpolate(a, scale_factor=2),
    "Add": torch.add,
    "Transpose": lambda a, **_: a,
    "Reshape": lambda a, _: a,
    "Sigmoid": torch.sigmoid,
}


def _decode(data):
    """A protobuf message as the list of values for each field's number."""
    fields, stream = defaultdict(list), iter(data)

    def varint(byte):
        return byte if byte < 128 else byte - 128 + 128 * varint(next(stream))

    for first in stream:
        number, kind = divmod(varint(first), 8)
        value = 4 if kind == 5 else varint(next(stream))
        fields[number].append(bytes(next(stream) for _ in range(value)) if kind else value)
    return fields


def _read(path):
    """Returns the nodes as (operator, inputs, output, attributes), and the constants by name."""
    graph = _decode(_decode(path.read_bytes())[7][0])
    types = {number: name for name, number in TYPES.items()}
    constants = {
        t[8][0]: np.frombuffer(b"".join(t[9]), types[t[2][0]]).reshape(t[1])
        for t in map(_decode, graph[5])
    }
    nodes = [
        (
            n[4][0].decode(),
            n[1],
            n[2][0],
            {a[1][0].decode(): a[3] + a[8] for a in map(_decode, n[5])},
        )
        for n in map(_decode, graph[1])
    ]
    return nodes, constants


def time_yunet(clock, path, bgr, best_score):
    """The faster of the two memory layouts. Each must give the picture's `best_score`."""
    torch.backends.cudnn.benchmark = True
    nodes, constants = _read(path)
    padded = np.pad(bgr, [(0, -bgr.shape[0] % 32), (0, -bgr.shape[1] % 32), (0, 0)])
    constants[b"input"] = np.float32(padded.transpose(2, 0, 1)[None])

    def measure(layout):
        values = {name: torch.tensor(array).cuda() for name, array in constants.items()}
        values |= {n: v.contiguous(memory_format=layout) for n, v in values.items() if v.dim() == 4}

        def forward():
            for op, inputs, output, attributes in nodes:
                values[output] = OPERATORS[op](*map(values.get, inputs), **attributes)

        def batch(count):
            for _ in range(count):
                graph.replay()
            torch.cuda.synchronize()

        forward()  # lets cuDNN choose its kernels
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            forward()
        milliseconds = clock.measure(batch, 1)
        score = max((values[b"cls_%d" % s] * values[b"obj_%d" % s]).max().item() for s in STRIDES)
        if abs(score**0.5 - best_score) > 0.01:
            raise RuntimeError(f"its best score is {score**0.5:.3f}, not {best_score:.3f}")
        return milliseconds

    return min(map(measure, (torch.contiguous_format, torch.channels_last)))
