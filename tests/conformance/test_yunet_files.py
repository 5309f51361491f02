"""Models that cannot run each give an error that names the file and the cause."""

import numpy as np
import pytest

from support import error_of, noise
from support.yunet import Graph, Node, encode

pytestmark = pytest.mark.one_tuning

GOOD = Graph().encode()
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:8f2383e4\nsize 232589\n"


def refusal(path):
    text = error_of(f'clfacedetect model="{path}"', noise("BGRx", 32, 32))
    assert path.name in text
    return text


def nested(depth):
    graph = b""
    for _ in range(depth):
        graph = encode(1, encode(4, "Loop") + encode(5, encode(6, graph)))
    return encode(7, graph)


FILES = {
    "cut-early": (lambda: GOOD[:2], "truncated"),
    "cut-in-half": (lambda: GOOD[: len(GOOD) // 2], "truncated"),
    "cut-late": (lambda: GOOD[:-1], "truncated"),
    "lfs": (lambda: LFS_POINTER, "Git LFS pointer"),
    "lfs-from-windows": (lambda: LFS_POINTER.replace(b"\n", b"\r\n"), "Git LFS pointer"),
    "web-page": (lambda: b"\n\n<!DOCTYPE html>\n<title>YuNet</title>", "web page"),
    "cascade": (lambda: b'<?xml version="1.0"?>\n<opencv_storage>', "not an ONNX file"),
    "no-nodes": (lambda: encode(7, b""), 'output "cls_8"'),
    "countless-nodes": (lambda: encode(7, encode(1, b"") * 2_000_000), "too many parts"),
    "nested-graphs": (lambda: nested(20_000), "operator Loop"),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_that_is_no_model(kind, tmp_path):
    make, cause = FILES[kind]
    path = tmp_path / "model.onnx"
    path.write_bytes(make())
    assert cause in refusal(path)


def constant(name, value):
    return lambda graph: graph.constants.update({name: value})


def zeros(name, *shape, type="float32"):
    return constant(name, np.zeros(shape, type))


def attribute(name, **values):
    return lambda graph: graph.nodes[name].attributes.update(values)


def node(name, op, *inputs):
    return lambda graph: graph.nodes.update({name: Node(op, list(inputs))})


def source(name, new):
    return lambda graph: graph.nodes[name].inputs.__setitem__(0, new)


def rebuilt(*widths):
    return lambda graph: graph.__init__(widths)


def floats(*shape, data):
    return encode(1, *shape) + encode(2, 1) + data


FAULTS = {
    "operator Softmax": node("cls_8", "Softmax", "cls_8.reshape"),
    "operator DequantizeLinear": node("stem.w", "DequantizeLinear"),
    'no Reshape gives the output "kps_32"': lambda graph: graph.nodes.pop("kps_32"),
    "16x8x1x1, not 16x16x1x1": zeros("unit4.0.mix.w", 16, 8, 1, 1),
    "16x1x5x5, not 16x1x3x3": zeros("unit4.0.filter.w", 16, 1, 5, 5),
    "16x1x3x3, not 16x3x3x3": zeros("stem.w", 16, 1, 3, 3),
    "16x16x0x0, not 16x16x1x1": zeros("unit4.0.mix.w", 16, 16),
    "0 channels": zeros("unit4.0.mix.w", 0, 16, 1, 1),
    "more than 4 dimensions": zeros("unit4.0.mix.w", 16, 16, 1, 1, 1),
    "bias's shape": zeros("unit4.0.mix.b", 15),
    "32-bit floats": zeros("stem.w", 16, 3, 3, 3, type="float16"),
    '"stem.b" has data of another size': constant("stem.b", floats(16, data=encode(9, bytes(60)))),
    '"stem.w" has data of another size': constant("stem.w", floats(1 << 62, 4, data=b"")),
    '"scales" has data of another size': constant("scales", floats(-4, data=encode(9, bytes(16)))),
    "kept in another file": constant("stem.b", floats(16, data=encode(14, 1))),
    "not finite": constant("stem.b", np.full(16, np.nan, "float32")),
    "not among the file's constants": lambda graph: graph.constants.pop("neck8.mix.w"),
    "strides=2,2": attribute("unit8.0.filter", strides=[2, 2]),
    "dilations=2,2": attribute("unit8.0.filter", dilations=[2, 2]),
    "pads=0,0,1,1": attribute("stem", pads=[0, 0, 1, 1]),
    "group=2": attribute("unit8.0.mix", group=2),
    "auto_pad=SAME_UPPER": attribute("stem", auto_pad="SAME_UPPER"),
    "kernel_shape=3,3": attribute("pool8", kernel_shape=[3, 3]),
    "mode=linear": attribute("resize8", mode="linear"),
    "scales other than": constant("scales", np.array([1, 1, 4, 4], "float32")),
    "perm=0,3,2,1": attribute("obj_16.transpose", perm=[0, 3, 2, 1]),
    "must be 1,-1,4": constant("bbox_8.shape", np.array([1, -1, 2])),
    "does not have 3 values": constant("bbox_8.shape", np.array([-1, 4])),
    "an input from Conv": source("unit8.0.mix", "unit4.0.filter"),
    'nothing gives the input "absent"': source("stem", "absent"),
    "has a cycle": source("unit8.0.mix", "unit8.0"),
    "from Resize": node("add8", "Add", "unit8.0", "unit8.0"),
    "at a stride of 16": source("cls_16.mix", "neck8"),
    "different inputs": source("kps_8.mix", "unit8.0"),
    "shapes of the two inputs differ": rebuilt(16, [16], [16], [16], [16], [32]),
    "17 channels": rebuilt(17, [16], [16], [16], [16], [16]),
    "257 channels": rebuilt(16, [16], [257], [16], [16], [16]),
    "limit of 64": rebuilt(16, [1], [1] * 60, [1], [1], [1]),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_graph_that_cannot_run(cause, tmp_path):
    graph = Graph()
    FAULTS[cause](graph)
    assert cause in refusal(graph.save(tmp_path))
