"""clthreshold, clinrange, clgradient and clchannel."""

import cv2
import numpy as np
import pytest

from support import (
    FORMATS,
    RGB_FORMATS,
    YUV_FORMATS,
    Frame,
    Pipeline,
    Roi,
    assert_close,
    error_of,
    grid,
    noise,
    photo,
    run,
)
from support.device import shared_context

SIZES = [(1, 1), (3, 5), (321, 41)]
MODES = {
    "binary": cv2.THRESH_BINARY,
    "binary-inverted": cv2.THRESH_BINARY_INV,
    "truncate": cv2.THRESH_TRUNC,
    "to-zero": cv2.THRESH_TOZERO,
    "to-zero-inverted": cv2.THRESH_TOZERO_INV,
}


def converted(frame, format):
    """clcvtcolor's own tests cover this."""
    return run(f"clcvtcolor ! video/x-raw,format={format}", frame)


def rgba(frame):
    if frame.format not in RGB_FORMATS:
        frame = converted(frame, "RGBA")
    opaque = np.full_like(frame["R"], 255)
    return np.dstack([frame.components.get(name, opaque) for name in "RGBA"])


def brightness(frame):
    if frame.format in RGB_FORMATS:
        return cv2.cvtColor(rgba(frame), cv2.COLOR_RGBA2GRAY)
    return np.ascontiguousarray(frame["Y"])


def assert_shows(out, expected, tolerance=0):
    """`expected` is RGBA, of which `out` may lack the alpha."""
    names = {name: expected[..., "RGBA".index(name)] for name in out.components}
    assert_close(out, names, tolerance)


@grid(4, format=FORMATS)
def test_a_threshold_is_exact_and_changes_without_a_build(format):
    with Pipeline("clthreshold max-value=200") as pipeline:
        for size in SIZES:
            frame = noise(format, *size)
            pipeline.process(frame)
            builds = shared_context().stats["builds"]
            for mode, flags in MODES.items():
                for threshold in (0, 127, 128, 255):
                    pipeline.set(mode=mode, threshold=threshold)
                    _, expected = cv2.threshold(brightness(frame), threshold, 200, flags)
                    assert_close(pipeline.process(frame), expected)
            assert shared_context().stats["builds"] == builds


@grid(3, format=["RGBA", "ABGR", "BGR"])
def test_a_threshold_per_channel_keeps_alpha(format):
    frame = noise(format, 67, 9)
    for mode, flags in MODES.items():
        expected = cv2.threshold(rgba(frame), 90, 255, flags)[1]
        expected[..., 3] = rgba(frame)[..., 3]
        out = run(f"clthreshold per-channel=true threshold=90 mode={mode}", frame)
        assert out.format == format
        assert_shows(out, expected)


def test_otsu_finds_and_posts_the_threshold_of_each_frame():
    frames = [photo("GRAY8", 321, 241, name) for name in ("astronaut", "coffee", "chelsea")]
    frames += [Frame.of(np.full((7, 9), 77, np.uint8)), Frame.of(np.uint8([[10, 10, 200]]))]
    with Pipeline("clthreshold otsu=true") as pipeline:
        for frame in frames:
            threshold, expected = cv2.threshold(frame.array, 0, 255, cv2.THRESH_OTSU)
            out = pipeline.process(frame)
            assert_close(out, expected)
            assert [message["threshold"] for message in out.messages] == [threshold]


@pytest.mark.one_tuning
def test_a_mask_is_black_and_white_in_the_format_that_downstream_asks_for():
    frame = noise("GRAY8", 64, 8)
    out = run("clthreshold ! video/x-raw,format=NV12", frame)
    assert_close(out["Y"], np.where(frame.array > 127, 235, 16))
    assert (out["U"] == 128).all()


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "launch", ["clharris", "clkmeans output=labels", 'clbackproject model="<9,255>"']
)
def test_a_grey_result_has_the_full_range_whatever_the_input_has(launch):
    frame = photo("GRAY8", 64, 48)
    limited = frame.but(caps={"colorimetry": "2:0:0:0"})
    as_rgb = f"{launch} ! clcvtcolor ! video/x-raw,format=RGBA"
    assert_close(run(as_rgb, limited)["G"], run(launch, frame).array)


LOWER, UPPER = (40, 0, 100), (200, 128, 255)
RANGE = 'lower="<40,0,100>" upper="<200,128,255>"'


@grid(2, format=FORMATS)
def test_a_range_is_exact(format):
    for size in SIZES:
        frame = noise(format, *size)
        mask = cv2.inRange(rgba(frame)[..., :3], LOWER, UPPER)
        assert_close(run(f"clinrange {RANGE}", frame), mask)
        out = run(f"clinrange {RANGE} output=frame fill-color=0x40102030", frame)
        assert_shows(out, np.where(mask[..., None], rgba(frame), [0x10, 0x20, 0x30, 0x40]))


@grid(1, format=FORMATS)
def test_a_range_of_one_number_is_of_brightness(format):
    frame, launch = noise(format, 67, 9), 'clinrange lower="<<10>,<99.5>>" upper="<<60>,<900>>"'
    mask = cv2.inRange(brightness(frame), 10, 60) | cv2.inRange(brightness(frame), 100, 255)
    assert_close(run(launch, frame), mask)
    out = run(launch + " output=frame", frame)
    if format == "GRAY8":
        assert_close(out, frame.array & mask)
    else:
        assert_shows(out, np.where(mask[..., None], rgba(frame), [0, 0, 0, 255]))


def test_the_first_range_gives_the_colour():
    frame = noise("BGRA", 67, 41)
    lower = 'lower="<<300,0,0,0>,<128,0,0,0>,<0,128,0,50>>"'
    out = run(f'clinrange {lower} colors="<<1,2,3>,<4,5,6>,<7,8,9>>"', frame)
    choices = [frame["R"] >= 128, (frame["G"] >= 128) & (frame["A"] >= 50)]
    assert_shows(
        out, np.uint8([[0, 0, 0, 255], [4, 5, 6, 255], [7, 8, 9, 255]])[np.select(choices, [1, 2])]
    )


@pytest.mark.one_tuning
def test_a_range_may_be_empty_and_a_fill_clear_where_the_input_has_no_alpha():
    frame = noise("RGBx", 16, 4)
    assert not run('clinrange lower="<9,0,0>" upper="<8,255,255>"', frame).array.any()
    assert not run('clinrange upper="<255,255,255,254>"', frame).array.any()
    out = run(
        'clinrange lower="<128,0,0>" output=frame fill-color=0 ! video/x-raw,format=RGBA', frame
    )
    assert_close(out["A"], 255 * (frame["R"] >= 128))


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "properties, name",
    [
        ('lower="<1,2>"', "lower"),
        ('upper="<1,2,3,4,5>"', "upper"),
        ('lower="<1,2,3>" upper="<9>"', "lower and upper"),
        ('lower="<<1>,<2,3>>"', "lower"),
        ('upper="<(double)nan>"', "upper"),
        ('lower="<<1>,<2>>" colors="<1,2,3>"', "colors"),
        ('lower="<' + ",".join(["<1>"] * 257) + '>"', "256"),
    ],
    ids=["two", "five", "unequal", "ragged", "nan", "colors", "many"],
)
def test_a_wrong_range_is_an_error_that_names_the_property(properties, name):
    assert name in error_of(f"clinrange {properties}", noise("RGBA", 8, 8))


def with_ramp(frame, across, down):
    y, x = np.indices((frame.height, frame.width, 1))[:2]
    ramp = x * across / max(frame.width - 1, 1) + y * down / max(frame.height - 1, 1)
    return (rgba(frame) + ramp).clip(0, 255)


RAMP = 0.53  # rounding, and two 64ths of a level in the ramp


@grid(2, format=RGB_FORMATS)
def test_a_gradient_saturates_both_ways(format):
    steep = "x-red=255 y-red=255 x-green=-255 y-green=-255 x-blue=70 y-blue=-33"
    for size in [*SIZES, (16384, 2)]:
        frame = noise(format, *size)
        expected = with_ramp(frame, [255, 0, 0, 0], [0, 255, 0, 0])
        assert_shows(run("clgradient", frame), expected, RAMP)
        expected = with_ramp(frame, [255, -255, 70, 0], [255, -255, -33, 0])
        assert_shows(run(f"clgradient {steep}", frame), expected, RAMP)


@grid(1, format=YUV_FORMATS)
def test_a_gradient_takes_other_formats_through_rgb(format):
    frame = photo(format, 66, 40)
    expected = converted(run("clgradient", converted(frame, "RGBx")), format)
    assert_close(run("clgradient", frame), expected)


def test_a_gradient_on_grey_gives_the_brightness_of_the_colours():
    for frame in (noise("GRAY8", *size) for size in SIZES):
        colors = with_ramp(frame, [255, 0, -90, 0], [0, 255, 0, 0])
        expected = colors @ [0.299, 0.587, 0.114, 0]
        assert_close(run("clgradient x-blue=-90", frame), expected, RAMP + 0.51)


@pytest.mark.one_tuning
def test_a_gradient_can_keep_to_regions():
    frame = noise("RGBA", 40, 30).but(rois=[Roi(5, 6, 10, 11)])
    expected = frame.array.copy()
    expected[6:17, 5:15] = run("clgradient", frame).array[6:17, 5:15]
    assert_close(run("clgradient roi-type=face", frame), expected)


@grid(1, format=FORMATS)
def test_every_channel_is_exact(format):
    for size in SIZES:
        frame = noise(format, *size)
        colors = dict(zip(["red", "green", "blue", "alpha"], cv2.split(rgba(frame))))
        yuv = converted(frame, "Y444").components
        expected = {**colors, **{name.lower(): samples for name, samples in yuv.items()}}
        own = [*colors.values()] if format in RGB_FORMATS else [yuv[name] for name in "YUV"]
        if format == "GRAY8":
            own, expected["y"] = [frame.array] * 3, frame.array
        expected.update(zip(["first", "second", "third"], own))
        with Pipeline("clchannel") as pipeline:
            for channel, samples in expected.items():
                pipeline.set(channel=channel)
                assert_close(pipeline.process(frame), samples)
