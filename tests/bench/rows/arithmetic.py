import ctypes as C

import cv2
import numpy as np

import clblast
from row import OwnTimer, Row
from support import results

PACKED = ["GRAY8", "RGB", "RGBA"]
FLOATS = ["f32"]


def npp_type(p):
    return f"{'32f' if p.format == 'f32' else '8u'}_C{p.channels}R"


def colors_are_close(ours, expected, _):
    """Alpha is the first input's."""
    got, wanted = (np.atleast_3d(planes[0])[..., :3] for planes in (ours.planes, expected))
    return np.allclose(got, wanted, rtol=1e-4, atol=1 if got.dtype == np.uint8 else 1e-4)


def scalar(operation, value, opencv, with_npp=None, formats=PACKED):
    name = f"scalar-{operation}" + "-f32" * (formats == FLOATS)
    launch = f"clscalar operation={operation} value={value}"
    return Row(name, launch, opencv, with_npp, formats, check=colors_are_close, npp_tolerance=255)


def npp_constant(name, value, shift):
    def call(p):
        constant = value if p.channels == 1 else np.full(4, value, np.uint8)
        ends = p.dst, p.dst_step, p.roi, shift
        return f"nppi{name}_{npp_type(p)}Sfs", p.src, p.step, constant, *ends

    return call


def npp_unary(name, *constants):
    return lambda p: (name, p.src, p.step, *constants, p.dst, p.dst_step, p.roi)


def gamma(p):
    table = p.once(lambda: p.put(np.rint(np.arange(256) ** 0.9).astype(np.uint8)))
    return cv2.LUT(p.src, table, p.dst)


def combine(operation, opencv, name, shift=None, scale=1, formats=PACKED):
    def with_npp(p):
        scaled = shift is not None and p.format != "f32"
        images = p.src2, p.step, p.src, p.step, p.dst, p.dst_step, p.roi
        return f"nppi{name}_{npp_type(p)}" + "Sfs" * scaled, *images, *[shift] * scaled

    launch = f"clcombine operation={operation} scale={scale}"
    options = dict(inputs=2, check=colors_are_close, npp_tolerance=255)
    return Row(f"combine-{operation}", launch, opencv, with_npp, formats, **options)


def merge(count):
    def with_npp(p):
        planes = (C.c_void_p * count)(*p.sources)
        return f"nppiCopy_8u_P{count}C{count}R", planes, p.step, p.dst, p.dst_step, p.roi

    def opencv(p):
        return cv2.merge(p.sources, p.dst)

    return Row(f"merge-{count}", "clmerge", opencv, with_npp, ["GRAY8"], inputs=count, tolerance=0)


def measure(p):
    """OpenCV finds places in one channel at a time."""
    p.parts = cv2.split(p.src, getattr(p, "parts", None)) if p.channels > 1 else [p.src]
    for part in p.parts:
        cv2.minMaxLoc(part)
    means = cv2.meanStdDev(p.src)[0]
    return means.get() if isinstance(means, cv2.UMat) else means


def npp_measure(p):
    if p.channels > 1:
        return None
    scratch, *places = (p.put(np.zeros(1 << 20, np.uint8)) for _ in range(6))
    return [
        (f"nppiMean_StdDev_{npp_type(p)}", p.src, p.step, p.roi, scratch, p.dst, places[4]),
        (f"nppiMinMaxIndx_{npp_type(p)}", p.src, p.step, p.roi, *places[:4], scratch),
    ]


def has_the_means(ours, expected, _):
    return np.allclose(results.posted(ours)[0]["mean"], np.concatenate(expected).ravel())


def product(p):
    return cv2.gemm(p.src, p.src2, 1, None, 0, p.dst)


def time_opencl_product(clock, frames, threads):
    left, right, target = (cv2.UMat(frame.array) for frame in frames[:3])

    def batch(count):
        for _ in range(count):
            cv2.gemm(left, right, 1, None, 0, target)
        cv2.ocl.finish()

    return clock.measure(batch, 1)


def pixels(count):
    """What each further per-pixel element costs."""
    steps = [("add", 40), ("subtract", 50), ("add", 30), ("subtract", 10)][:count]

    def opencv(p):
        for i, (operation, value) in enumerate(steps):
            p.dst = getattr(cv2, operation)(p.dst if i else p.src, (value,) * 3 + (0,), p.dst)
        return p.dst

    launch = " ! ".join(f"clscalar operation={name} value={value}" for name, value in steps)
    return Row(f"pixels-{count}", launch, opencv, formats=["GRAY8", "RGBA"], tolerance=0)


ROWS = [
    scalar("add", 20, lambda p: cv2.add(p.src, (20,) * 4, p.dst), npp_constant("AddC", 20, 0)),
    scalar(
        "multiply",
        1.5,
        lambda p: cv2.convertScaleAbs(p.src, p.dst, 1.5),
        npp_constant("MulC", 3, 1),
    ),
    scalar("power", 0.9, gamma),
    scalar(
        "multiply",
        1.5,
        lambda p: cv2.multiply(p.src, 1.5, p.dst),
        npp_unary("nppiMulC_32f_C1R", C.c_float(1.5)),
        FLOATS,
    ),
    scalar("power", 2, lambda p: cv2.pow(p.src, 2, p.dst), npp_unary("nppiSqr_32f_C1R"), FLOATS),
    Row(
        "scalar-gamma-f32",
        "clscalar operation=power value=0.45",
        lambda p: cv2.pow(p.src, 0.45, p.dst),
        formats=FLOATS,
    ),
    Row(
        "scalar-log-f32",
        "clscalar operation=log",
        lambda p: cv2.log(p.src, p.dst),
        npp_unary("nppiLn_32f_C1R"),
        FLOATS,
        source=lambda *case: (frame := Row.source(*case)).but(planes=[frame.array + 1]),
    ),
    Row(
        "scalar-to-f32",
        "clscalar ! application/x-cl-matrix",
        lambda p: cv2.add(p.src, 0, p.dst, dtype=cv2.CV_32F),
        npp_unary("nppiConvert_8u32f_C1R"),
        ["GRAY8"],
    ),
    Row(
        "scalar-from-f32",
        "clscalar ! video/x-raw",
        lambda p: cv2.convertScaleAbs(p.src, p.dst),
        lambda p: (*npp_unary("nppiConvert_32f8u_C1R")(p), 0),
        FLOATS,
    ),
    combine("add", lambda p: cv2.add(p.src, p.src2, p.dst), "Add", 0, formats=PACKED + FLOATS),
    combine("absdiff", lambda p: cv2.absdiff(p.src, p.src2, p.dst), "AbsDiff"),
    combine("multiply", lambda p: cv2.multiply(p.src, p.src2, p.dst, 2**-8), "Mul", 8, 2**-8),
    combine("divide", lambda p: cv2.divide(p.src, p.src2, p.dst, 64), "Div", -6, 64),
    merge(3),
    merge(4),
    Row(
        "transpose",
        "cltranspose",
        lambda p: cv2.transpose(p.src, p.dst),
        lambda p: (f"nppiTranspose_{npp_type(p)}", p.src, p.step, p.dst, p.dst_step, p.roi),
        ["GRAY8", "NV12", "RGBA", "f32"],
        tolerance=0,
    ),
    Row(
        "stats",
        "clstats",
        measure,
        npp_measure,
        ["GRAY8", "NV12", "RGBA", "f32"],
        check=has_the_means,
        npp_tolerance=np.inf,
        waits=True,
    ),
    Row(
        "matmul",
        "clmatmul",
        product,
        formats=FLOATS,
        sizes=[(256, 256), (1000, 1000), (2048, 2048)],
        inputs=2,
        check=colors_are_close,
        cpu={"OpenCV": product, "CLBlast": OwnTimer(clblast.time_product)},
        gpu={
            "OpenCV OpenCL": OwnTimer(time_opencl_product),
            "CLBlast": OwnTimer(clblast.time_product),
        },
    ),
    pixels(1),
    pixels(4),
]
