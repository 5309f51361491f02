"""clscalar, clcombine, clmerge, cltranspose, clmatmul and clstats against OpenCV."""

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
    results,
    run,
)
from support.device import shared_context

SIZES = [(1, 1), (3, 5), (321, 67)]
MATRIX = "application/x-cl-matrix"
RELATIVE = 1e-5  # OpenCL allows pow 16 units in the last place, and division 2.5

WITH_NUMBER = {
    "add": cv2.add,
    "subtract": cv2.subtract,
    "multiply": cv2.multiply,
    "divide": cv2.divide,
}
WITH_FRAME = {
    "add": lambda a, b, scale: cv2.add(a, b),
    "subtract": lambda a, b, scale: cv2.subtract(a, b),
    "absdiff": lambda a, b, scale: cv2.absdiff(a, b),
    "multiply": lambda a, b, scale: cv2.multiply(a, b, scale=scale),
    "divide": lambda a, b, scale: cv2.divide(a, b, scale=scale),
    "min": lambda a, b, scale: cv2.min(a, b),
    "max": lambda a, b, scale: cv2.max(a, b),
}


def to_bytes(values):
    return np.clip(np.rint(np.nan_to_num(values)), 0, 255)


def assert_floats(actual, expected, relative=RELATIVE):
    np.testing.assert_allclose(actual.array, expected, rtol=relative, atol=1e-37)


def exactly(operation, values, number):
    values = values.astype(np.float64)
    with np.errstate(all="ignore"):
        if operation == "log":
            return np.log(values)
        if operation == "power" and number % 1:
            values[values < 0] = np.nan  # numpy makes an exception for minus infinity
        return getattr(np, operation)(values, np.float64(np.float32(number)))


# clscalar


@grid(3, format=["GRAY8", *RGB_FORMATS])
def test_a_picture_and_a_number(format):
    with Pipeline("clscalar") as pipeline:
        for frame in (noise(format, *size) for size in SIZES[1:]):
            for operation, function in WITH_NUMBER.items():
                for value in (0, 0.5, 1.5, 2, 37, -20, 300):
                    pipeline.set(operation=operation, value=value)
                    expected = frame.map(lambda c: function(c, np.full((4, 1), float(value))))  # noqa: B023
                    if operation == "divide" and value == 0:
                        expected = frame.map(np.zeros_like)
                    expected.update({"A": frame["A"]} if "A" in frame.components else {})
                    assert_close(pipeline.process(frame), expected)


@pytest.mark.parametrize("operation, value", [("power", 2), ("power", 0.9), ("log", 0)])
def test_powers_and_logs_of_a_picture(operation, value):
    levels = np.arange(256, dtype=np.uint8).reshape(4, 64)
    out = run(f"clscalar operation={operation} value={value}", Frame.of(levels))
    assert_close(out, to_bytes(exactly(operation, levels, value)))


@grid(2, format=YUV_FORMATS)
def test_a_gain_scales_chroma_and_an_offset_leaves_it(format):
    for frame in (noise(format, *size) for size in SIZES):
        shifted = {**frame.components, "Y": to_bytes(frame["Y"] + 30.0)}
        assert_close(run("clscalar value=30", frame), shifted)
        scaled = {**frame.map(lambda c: to_bytes(128 + (c - 128.0) * 1.5))}
        scaled["Y"] = to_bytes(frame["Y"] * 1.5)
        assert_close(run("clscalar operation=multiply value=1.5", frame), scaled)


EDGES = np.float32([[0, -0.0, 1, -1, 2, -2, 1e-30, 3e38, 0.999, np.inf, -np.inf, np.nan]])


@pytest.mark.parametrize(
    "operation",
    [pytest.param(name, marks=pytest.mark.full) for name in ("add", "subtract", "multiply")]
    + ["divide", "power", "log"],
)
def test_a_matrix_and_a_number(operation):
    frames = [noise("f32", 321, 7, channels=3), Frame.of(EDGES)]
    with Pipeline(f"clscalar operation={operation}") as pipeline:
        for frame in frames:
            for value in (0, 1, 2, 3, -1, -2, 0.45, -2.5, 11):
                pipeline.set(value=value)
                with np.errstate(over="ignore"):
                    expected = exactly(operation, frame.array, value).astype(np.float32)
                assert_floats(pipeline.process(frame), expected)


@grid(2, format=["GRAY8", "NV12", "YUY2", *RGB_FORMATS])
def test_a_picture_becomes_a_matrix_and_comes_back(format):
    frame = noise(format, 321, 7)
    matrix = run(f"clscalar ! {MATRIX}", frame)
    assert_close(matrix, frame.array if format in RGB_FORMATS else frame["Y"])
    wanted = format if format in RGB_FORMATS else "GRAY8"
    assert_close(run(f"clscalar ! video/x-raw,format={wanted}", matrix), matrix.array)


def test_a_matrix_is_rounded_and_saturated_into_a_picture():
    values = np.float32([[-3, 0.5, 1.5, 2.5, 254.5, 300, np.inf, -np.inf, np.nan]])
    assert_close(run("clscalar ! video/x-raw", Frame.of(values)), to_bytes(values))


@grid(1, type=[np.int32, np.uint64])
def test_integer_matrices_become_floats(type):
    values = (
        np.linspace(np.iinfo(type).min, np.iinfo(type).max // 2, 35).astype(type).reshape(1, -1)
    )
    assert_floats(run("clscalar", Frame.of(values)), values)


@pytest.mark.one_tuning
def test_two_channels_make_no_picture():
    assert "channels" in error_of("clscalar ! video/x-raw", noise("f32", 4, 4, channels=2))


def test_floats_stay_on_the_device_and_a_new_number_needs_no_build():
    frame = noise("GRAY8", 64, 48)
    with Pipeline(f"clscalar ! {MATRIX} ! queue ! clscalar name=last ! video/x-raw") as pipeline:
        pipeline.process(frame)
        before = shared_context().stats
        pipeline.set("last", value=-7)
        assert_close(pipeline.process(frame), to_bytes(frame.array - 7.0))
        after = shared_context().stats
    assert after["builds"] == before["builds"]
    assert after["downloads"] <= before["downloads"] + 1
    assert after["uploads"] <= before["uploads"] + 1


# clcombine


def every_pair():
    return [Frame.of(levels.astype(np.uint8)) for levels in np.mgrid[:256, :256]]


@grid(4, operation=WITH_FRAME)
def test_every_pair_of_levels(operation):
    a, b = every_pair()
    for scale in (1, 1 / 256, 64):
        out = run(f"clcombine operation={operation} scale={scale}", a, b)
        assert_close(out, WITH_FRAME[operation](a.array, b.array, scale))


@grid(1, operation=WITH_FRAME, format=RGB_FORMATS)
def test_two_pictures_keep_the_first_alpha(operation, format):
    for size in SIZES[1:]:
        a, b = (noise(format, *size, seed) for seed in (0, 1))
        whole = a.but(planes=[WITH_FRAME[operation](a.array, b.array, 1)])
        expected = {**whole.components, **({"A": a["A"]} if "A" in a.components else {})}
        assert_close(run(f"clcombine operation={operation}", a, b), expected)


@grid(2, operation=["add", "subtract", "absdiff"], format=YUV_FORMATS)
def test_chroma_is_a_signed_number(operation, format):
    function = {"add": np.add, "subtract": np.subtract, "absdiff": lambda a, b: abs(a - b)}
    for size in SIZES:
        a, b = (noise(format, *size, seed) for seed in (0, 1))
        expected = {
            name: to_bytes(zero + function[operation](a[name] - zero, b[name] - zero))
            for name, zero in dict(Y=0.0, U=128.0, V=128.0).items()
        }
        assert_close(run(f"clcombine operation={operation}", a, b), expected)


@pytest.mark.full
def test_a_second_picture_is_converted_and_yuv_multiplies_as_rgb():
    a, white = photo("Y444", 98, 66), Frame.of(np.full((66, 98), 255, np.uint8))
    # Two conversions round, and colours beyond RGB are clipped.
    assert_close(run(f"clcombine operation=multiply scale={1 / 255}", a, white), a, 1)


@grid(2, operation=WITH_FRAME)
def test_two_matrices(operation):
    a, b = (noise("f32", 321, 7, seed, channels=2) for seed in (0, 1))
    out = run(f"clcombine operation={operation} scale=0.3", a, b)
    assert_floats(out, WITH_FRAME[operation](a.array, b.array, 0.3))


@pytest.mark.one_tuning
def test_a_matrix_divided_by_zero():
    a = Frame.of(np.float32([[1, -1, 0, 0]]))
    out = run("clcombine operation=divide", a, a.but(planes=[np.float32([[0, 0, 0, 2]])]))
    assert_floats(out, [[np.inf, -np.inf, np.nan, 0]])


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "launch, inputs, words",
    [
        ("clcombine", [("GRAY8", 8, 6), ("GRAY8", 8, 7)], ["8x6", "8x7", "sizes must be equal"]),
        ("clcombine", [("GRAY8", 8, 6), ("f32", 8, 6)], ["clscalar"]),
        ("clcombine", [("f32", 8, 6), ("f32", 8, 6, 0, 2)], ["2 channels"]),
        pytest.param("clcombine", [("GRAY8", 8, 6)], ["needs 2 inputs"], marks=pytest.mark.full),
        ("clmatmul", [("f32", 8, 6), ("f32", 8, 6)], ["8x6", "as wide as"]),
        ("clmatmul", [("f32", 6, 6), ("f32", 6, 6, 0, 3)], ["one channel"]),
        ("clmerge", [("GRAY8", 8, 6)] * 2 + [("GRAY8", 9, 6)], ["third", "9x6"]),
        ("clmerge components=yuv", [("GRAY8", 8, 6)] * 2, ["3 inputs"]),
        ("clmerge components=yuv", [("GRAY8", 8, 6)] + [("GRAY8", 3, 3)] * 2, ["3x3", "half"]),
    ],
)
def test_inputs_that_do_not_fit(launch, inputs, words):
    text = error_of(launch, *(noise(*given) for given in inputs))
    assert all(word in text for word in words), text


# clmerge


@grid(2, count=[2, 3, 4], format=RGB_FORMATS)
def test_merge_pictures(count, format):
    for size in SIZES:
        inputs = [noise("GRAY8", *size, seed) for seed in range(count)]
        out = run(f"clmerge ! video/x-raw,format={format}", *inputs)
        absent = [np.full(size[::-1], level) for level in (0, 0, 0, 255)]
        planes = dict(zip("RGBA", [frame.array for frame in inputs] + absent[count:]))
        assert_close(out, {name: planes[name] for name in out.components})


@grid(1, format=["I420", "NV12", "Y42B", "YUY2", "Y444"])
def test_merge_yuv(format):
    for frame in (noise(format, *size) for size in SIZES):
        planes = (Frame.of(frame[name].copy()) for name in "YUV")
        assert_close(run(f"clmerge components=yuv ! video/x-raw,format={format}", *planes), frame)


@grid(1, count=[2, 3, 4])
def test_merge_matrices(count):
    inputs = [noise("f32", 33, 5, seed) for seed in range(count)]
    assert_close(run("clmerge", *inputs), cv2.merge([frame.array for frame in inputs]))


# cltranspose

SQUARE_CHROMA = [format for format in FORMATS if format not in ("Y42B", "YUY2", "UYVY")]


@grid(1, format=SQUARE_CHROMA)
def test_transpose_a_picture(format):
    for frame in (noise(format, *size) for size in SIZES):
        assert_close(run("cltranspose", frame), frame.map(cv2.transpose))


@grid(1, channels=[1, 2, 3, 4])
def test_transpose_a_matrix(channels):
    for frame in (noise("f32", *size, channels=channels) for size in SIZES):
        assert_close(run("cltranspose", frame), cv2.transpose(frame.array))


@pytest.mark.full
def test_transpose_moves_regions_and_takes_wide_chroma():
    frame = photo("YUY2", 320, 240).but(rois=[Roi(10, 20, 30, 40)])
    out = run("cltranspose", frame)
    assert (out.format, out.rois[0].box) == ("YUY2", (20, 10, 40, 30))
    assert_close(out["Y"], frame["Y"].T)


# clmatmul


def test_matrix_products():
    shapes = [(1, 1, 1), (1, 300, 1), (70, 1, 33), (1, 64, 200), (257, 131, 1), (130, 515, 197)]
    for rows, depth, columns in [*shapes, (256, 128, 256)]:
        a, b = noise("f32", depth, rows), noise("f32", columns, depth, 1)
        left, right = a.array.astype(np.float64), b.array.astype(np.float64)
        error = abs(run("clmatmul scale=0.5", a, b).array - 0.5 * left @ right)
        assert (error <= 1e-6 * abs(left) @ abs(right)).all()


@pytest.mark.full
@pytest.mark.parametrize("rows, columns", [(2045, 2043), (1701, 1603), (1000, 1004), (700, 702)])
def test_products_that_fill_a_large_gpu(rows, columns):
    """Each size of tile is the best for one of these."""
    a, b = noise("f32", 70, rows), noise("f32", columns, 70, 1)
    assert_close(run("clmatmul", a, b), a.array.astype(np.float64) @ b.array, 0.1)


def test_infinity_stays_in_its_row_and_column():
    a, b = noise("f32", 5, 9), noise("f32", 7, 5, 1)
    a.array[8, 4] = b.array[4, 6] = np.inf
    assert np.isfinite(run("clmatmul", a, b).array[:8, :6]).all()


# clstats


def check_statistics(frame, relative=1e-12):
    out = run("clstats", frame)
    assert_close(out, frame)
    items, _ = results.posted(out)
    assert items.tobytes() == out.results["clstats"][0].tobytes()
    assert sorted(name.decode() for name in items["channel"]) == sorted(frame.components)
    for item in items:
        name = item["channel"].decode()
        values = frame[name].astype(np.float64)
        assert item["mean"] == pytest.approx(values.mean(), abs=relative * abs(values).mean())
        assert item["stddev"] == pytest.approx(values.std(), rel=max(relative, 1e-9))
        for extreme, find in dict(min=np.argmin, max=np.argmax).items():
            y, x = np.unravel_index(find(values), values.shape)
            assert item[extreme] == values[y, x]
            assert [*item[extreme + "_place"]] == [*np.multiply((x, y), frame.subsampling(name))]


@grid(2, format=FORMATS)
def test_statistics_of_a_picture(format):
    for size in [*SIZES, (2100, 70)]:
        check_statistics(noise(format, *size))
        check_statistics(photo(format, *size))


@grid(1, channels=[1, 2, 3, 4])
def test_statistics_of_a_matrix(channels):
    for frame in (noise("f32", *size, channels=channels) for size in [*SIZES, (2100, 70)]):
        check_statistics(frame, RELATIVE)
    # Sums of plain squares would cancel here.
    check_statistics(frame.but(planes=[frame.array / 100 + 1000]), 1e-4)


@pytest.mark.one_tuning
def test_a_nan_is_left_out_of_the_extremes():
    (item,), _ = results.posted(run("clstats", Frame.of(np.float32([[np.nan, 3, -2, np.nan]]))))
    assert np.isnan(item["mean"]) and np.isnan(item["stddev"])
    assert (item["min"], item["max"], item["min_place"][0], item["max_place"][0]) == (-2, 3, 2, 1)


def test_an_infinite_extreme_is_found_below_rows_of_nan():
    values = np.full((2000, 3), np.nan, np.float32)
    values[-1, 1] = np.inf
    (item,), _ = results.posted(run("clstats", Frame.of(values)))
    assert item["min"] == item["max"] == np.inf
    assert [*item["min_place"]] == [*item["max_place"]] == [1, 1999]


def test_statistics_of_a_white_8k_frame():
    white = Frame.of(np.full((4320, 7680), 255, np.uint8))
    (item,), _ = results.posted(run("clstats", white))
    assert [item[name] for name in ("mean", "stddev", "min", "max")] == [255, 0, 255, 255]
    assert [*item["min_place"], *item["max_place"]] == [0] * 4
