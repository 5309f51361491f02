"""clcvtcolor against the standards' formulas, videoconvert and cvtColor."""

import cv2
import numpy as np
import pytest

from support import (
    EXTRA_FORMATS,
    FORMATS,
    RGB_FORMATS,
    Frame,
    Layout,
    assert_close,
    error_of,
    grid,
    noise,
    photo,
    run,
)
from support.device import shared_context

EXACT = 1  # 8-bit level, from the unrounded result
# videoconvert has 8-bit coefficients, and rounds down after each of its steps.
VIDEOCONVERT = 5
# cvtColor's BT.601 has rounded coefficients, and its other conversions use tables.
OPENCV = 1

ALL = FORMATS + EXTRA_FORMATS
SIZES = [(1, 1), (3, 5), (321, 241), (1282, 6)]
FULL, LIMITED = 1, 2  # GstVideoColorRange
# GstVideoColorMatrix, and the shares of red and of blue in luma.
FCC, BT709, BT601, SMPTE240M, BT2020 = range(2, 7)
SHARES = {
    FCC: (0.30, 0.11),
    BT709: (0.2126, 0.0722),
    BT601: (0.299, 0.114),
    SMPTE240M: (0.212, 0.087),
    BT2020: (0.2627, 0.0593),
}
# Whether chroma lies on the first of its pixels, in x and in y, rather than between them.
COSITED = {"jpeg": (False, False), "mpeg2": (True, False), "cosited": (True, True)}


class Side:
    """A format, with the meaning of its samples."""

    def __init__(self, format, matrix=BT601, range=None, site="jpeg"):
        self.format, self.matrix, self.site = format, matrix, site
        self.is_rgb, self.is_grey = format in RGB_FORMATS, format.startswith("GRAY")
        self.range = range or (FULL if self.is_rgb or self.is_grey else LIMITED)
        self.level = {"GRAY16_LE": 257, "P010_10LE": 256}.get(format, 1)
        self.caps = {"colorimetry": f"{self.range}:{1 if self.is_rgb else matrix}:0:0"}
        if Frame.blank(format, 2, 2).components.get("U", np.empty(4)).size < 4:
            self.caps["chroma-site"] = site

    def __str__(self):
        fields = "".join(f",{name}=(string){value}" for name, value in self.caps.items())
        return f"video/x-raw,format={self.format}{fields}"

    def span(self, name):
        """The sample that stands for 0, and the distance to that for 1."""
        top = {"GRAY16_LE": 65535, "P010_10LE": 1023 << 6}.get(self.format, 255)
        step = 256 if top > 255 else 1
        if name in "UV":
            return 128 * step, top if self.range == FULL else 224 * step
        return (0, top) if self.range == FULL or name == "A" else (16 * step, 219 * step)

    @property
    def from_rgb(self):
        if self.is_rgb:
            return np.eye(3)
        red, blue = SHARES[self.matrix]
        luma = np.array([red, 1 - red - blue, blue])
        return np.array(
            [luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)]
        )

    @property
    def names(self):
        return "RGB" if self.is_rgb else "YUV"


def resample(samples, size, source, target):
    """Along the first axis. Each side is (pixels for a sample, whether it is cosited)."""
    (step, origin), (new_step, new_origin) = (
        (step, 0 if cosited else (step - 1) / 2) for step, cosited in (source, target)
    )
    # A triangle as wide as the coarser grid; between two pixels, their mean.
    reach = 1.5 if new_origin and step == 1 else max(step, new_step)
    indices = np.arange(-2, len(samples) + 2)
    distances = (np.arange(size) * new_step + new_origin)[:, None] - (indices * step + origin)
    weights = np.maximum(reach - abs(distances), 0)
    return weights / weights.sum(1, keepdims=True) @ samples[indices.clip(0, len(samples) - 1)]


def reference(frame, source, target):
    """Unrounded."""
    out = Frame.blank(target.format, frame.width, frame.height)

    def take(name, wanted):
        """A component of the input from 0 to 1, at the places of one of the output."""
        if name not in frame.components:
            return np.full(out[wanted].shape, float(name == "A"))
        zero, span = source.span(name)
        samples = (frame[name].astype(float) - zero) / span
        for axis in (1, 0):
            grids = [
                (f.subsampling(n)[axis], COSITED[side.site][axis])
                for f, n, side in ((frame, name, source), (out, wanted, target))
            ]
            samples = resample(samples, out[wanted].shape[1 - axis], *grids).T
        return samples

    matrix = target.from_rgb @ np.linalg.inv(source.from_rgb)
    expected = {}
    for name, view in out.components.items():
        if name == "A":
            value = take(name, name)
        else:
            row = matrix[target.names.index(name)]
            value = sum(share * take(given, name) for share, given in zip(row, source.names))
        zero, span = target.span(name)
        top = 1023 << 6 if target.format == "P010_10LE" else np.iinfo(view.dtype).max
        expected[name] = np.clip(zero + span * value, 0, top)
    return expected


def check(source, target, sizes=SIZES):
    frames = [noise(source.format, *size).but(caps=source.caps) for size in sizes]
    for out, frame in zip(run(f"clcvtcolor ! {target}", frames), frames, strict=True):
        assert_close(out, reference(frame, source, target), EXACT * target.level)


@grid(len(ALL), source=ALL, target=ALL)
def test_any_format_to_any_other(source, target):
    check(Side(source), Side(target))


@grid(4, pair=[("NV12", "RGBA"), ("RGB", "I420"), ("YUY2", "NV12"), ("NV12", "GRAY8")])
def test_matrix_and_range(pair):
    for matrix in SHARES:
        for range in (FULL, LIMITED):
            first, second = pair
            if "RGB" in first:
                check(Side(first), Side(second, matrix, range), [(35, 9)])
            else:
                target = Side(second, matrix if second == "GRAY8" else BT709)
                check(Side(first, matrix, range), target, [(35, 9)])


@grid(3, site=COSITED, pair=[("NV12", "RGBA"), ("RGB", "I420"), ("UYVY", "Y444"), ("I420", "NV12")])
def test_chroma_siting(site, pair):
    check(Side(pair[0], site=site), Side(pair[1], site="mpeg2" if pair[0] == "I420" else site))


@pytest.mark.parametrize("colorimetry", ["2:4:7:1", "0:3:0:1", "bt601", "bt709", "1:4:0:0", None])
@pytest.mark.parametrize("height", [48, 720])
def test_colorimetry_means_what_it_does_to_videoconvert(colorimetry, height):
    """In stripes, as the two interpolate chroma differently."""
    frame = Frame.blank("NV12", 256, height)
    frame.caps = {"colorimetry": colorimetry} if colorimetry else {}
    stripes = {"Y": [120, 90, 160, 200], "U": [128, 150, 100, 120], "V": [128, 160, 110, 140]}
    for name, view in frame.components.items():
        view[...] = np.repeat(stripes[name], view.shape[1] // 4)
    out, expected = (
        run(f"{element} ! video/x-raw,format=RGBA", frame).array[:, 32::64]
        for element in ("clcvtcolor", "videoconvert")
    )
    assert_close(out, expected, VIDEOCONVERT)


def test_grey_stays_exactly_neutral():
    ramp = np.tile(np.arange(256, dtype=np.uint8), (2, 1))
    for matrix in SHARES:
        yuv = run(f"clcvtcolor ! {Side('I420', matrix)}", Frame.of(cv2.merge([ramp] * 3)))
        assert (yuv["U"] == 128).all() and (yuv["V"] == 128).all()
        assert [yuv["Y"][0, 0], yuv["Y"][0, 255]] == [16, 235]
        frame = Frame("NV12", 256, 2, [ramp, np.full((1, 128, 2), 128, np.uint8)])
        rgb = run("clcvtcolor ! video/x-raw,format=RGBA", frame.but(caps=Side("NV12", matrix).caps))
        assert (rgb["R"] == rgb["G"]).all() and (rgb["G"] == rgb["B"]).all()


def test_grey_is_as_opencv_makes_it():
    frame = photo("RGBA", 640, 480)
    out = run("clcvtcolor ! video/x-raw,format=GRAY8", frame)
    assert_close(out, cv2.cvtColor(frame.array, cv2.COLOR_RGBA2GRAY), OPENCV)


@grid(2, pair=[("RGB", "BGRA"), ("ARGB", "RGBA"), ("NV12", "I420"), ("YUY2", "Y42B")])
def test_reordering_loses_nothing(pair):
    frame = noise(pair[0], 70, 10)
    out = run(f"clcvtcolor ! video/x-raw,format={pair[1]}", frame)
    assert_close({name: out[name] for name in frame.components}, frame)


def test_with_nothing_to_do_it_does_nothing():
    frame, before = noise("NV12", 64, 48), shared_context().stats
    assert_close(run("clcvtcolor", frame), frame)
    assert shared_context().stats == before


CONVERSIONS = {
    "rgb-to-hsv": cv2.COLOR_RGB2HSV,
    "hsv-to-rgb": cv2.COLOR_HSV2RGB,
    "rgb-to-xyz": cv2.COLOR_RGB2XYZ,
    "xyz-to-rgb": cv2.COLOR_XYZ2RGB,
    "rgb-to-ycrcb": cv2.COLOR_RGB2YCrCb,
    "ycrcb-to-rgb": cv2.COLOR_YCrCb2RGB,
}


@grid(6, conversion=CONVERSIONS, format=["RGB", "BGRA", "xRGB"])
def test_colour_spaces_are_opencvs(conversion, format):
    frame = noise(format, 321, 241)
    if conversion == "hsv-to-rgb":
        frame["R"][...] %= 180
    out = run(f"clcvtcolor conversion={conversion}", frame)
    expected = cv2.cvtColor(cv2.merge([frame[name] for name in "RGB"]), CONVERSIONS[conversion])
    expected = {**frame.components, **dict(zip("RGB", cv2.split(expected.astype(float))))}
    if conversion == "rgb-to-hsv":  # hue goes round
        expected["R"] += 180 * np.round((out["R"] - expected["R"]) / 180)
    assert_close(out, expected, OPENCV)


def test_a_colour_space_is_reached_from_a_camera_format():
    frame = photo("NV12", 98, 66)
    rgb = run("clcvtcolor ! video/x-raw,format=RGB", frame)
    out = run("clcvtcolor conversion=rgb-to-xyz ! video/x-raw,format=RGB", frame)
    assert_close(out, cv2.cvtColor(rgb.array, cv2.COLOR_RGB2XYZ), EXACT + OPENCV)


@pytest.mark.one_tuning
def test_it_does_not_scale():
    assert "not-negotiated" in error_of("clcvtcolor ! video/x-raw,width=9", noise("RGB", 8, 8))


@pytest.mark.parametrize("padding", [0, 7])
def test_large_frames_from_the_host_arrive_whole(padding):
    """Several threads share their copy."""
    frames = [
        noise("NV12", 1920, 1081, seed).but(layout=Layout(padding=padding)) for seed in range(3)
    ]
    for frame, out in zip(frames, run("clcvtcolor ! video/x-raw,format=I420", frames), strict=True):
        assert_close(out, {name: frame[name] for name in "YUV"}, 0)
