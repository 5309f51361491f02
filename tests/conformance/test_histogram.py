"""clhistogram, clequalizehist, clbackproject and clintegral against OpenCV. All is exact."""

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
    gst,
    noise,
    photo,
    results,
    run,
)

SIZES = [(1, 1), (3, 5), (321, 67), (2100, 9)]


def flat(width, height, level=255):
    return Frame.of(np.full((height, width), level, np.uint8))


def count(frame, names, bins):
    planes = [np.ascontiguousarray(frame[name]) for name in names]
    indexes = [*range(len(names))]
    return cv2.calcHist(planes, indexes, None, [bins] * len(names), [0, 256] * len(names))


def histograms(out):
    items, values = results.posted(out)
    assert values.tobytes() == out.results["clhistogram"][1].tobytes()
    return {item["channels"].decode(): results.values_of(item, values) for item in items}


def grey(frame):
    if frame.format not in RGB_FORMATS:
        return np.ascontiguousarray(frame["Y"])
    return cv2.cvtColor(cv2.merge([frame[name].copy() for name in "RGB"]), cv2.COLOR_RGB2GRAY)


# clhistogram


@grid(3, format=FORMATS)
def test_histograms(format):
    for frame in (noise(format, *size) for size in SIZES):
        for bins in (256, 100, 1):
            out = run(f"clhistogram bins={bins}", frame)
            assert_close(out, frame)
            names = [name for name in frame.components if name != "A"]
            assert_close(histograms(out), {n: count(frame, n, bins).ravel() for n in names})


@grid(3, format=["GRAY8", "RGB", "RGBA"])
def test_one_odd_byte_in_a_flat_row_is_counted(format):
    """Runs of one colour are counted at once. Each row has the odd byte one place further on."""
    frame = Frame.blank(format, 400, 402)
    frame.array[...] = 90 if format == "GRAY8" else [30, 90, 150, 255][: frame.array.shape[2]]
    np.fill_diagonal(frame.array.reshape(402, -1), 200)
    names = [name for name in frame.components if name != "A"]
    expected = {name: count(frame, name, 256).ravel() for name in names}
    assert_close(histograms(run("clhistogram", frame)), expected)
    (joint,) = histograms(run("clhistogram joint=true bins=8", frame)).values()
    assert_close(joint, count(frame, names, 8).ravel())


@pytest.mark.full
def test_channels_that_the_format_lacks():
    frame = photo("BGRA", 98, 66)
    found = histograms(run("clhistogram channels=y+r+a", frame))
    expected = {name: count(frame, name, 256).ravel() for name in "RA"}
    assert_close(found, {**expected, "Y": count({"Y": grey(frame)}, "Y", 256).ravel()})

    frame = photo("NV12", 98, 66)
    rgb = run("clcvtcolor ! video/x-raw,format=RGBA", frame)
    assert_close(
        histograms(run("clhistogram channels=g", frame))["G"], count(rgb, "G", 256).ravel()
    )


JOINT = [("RGB", "RG", 30), ("xBGR", "RGB", 64), ("NV21", "UV", 256), ("Y444", "YUV", 7)]


@grid(2, case=JOINT)
def test_joint_histograms(case):
    format, names, bins = case
    launch = f"clhistogram joint=true bins={bins} channels={'+'.join(names.lower())}"
    for frame in (make(format, *size) for size in SIZES for make in (noise, photo)):
        assert_close(histograms(run(launch, frame)), {names: count(frame, names, bins).ravel()})


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "launch, word",
    [
        ("clhistogram joint=true", "262144"),
        ("clhistogram joint=true bins=2 channels=r+g+b+a", "at most 3"),
        ("clbackproject", "Exactly one of"),
        ('clbackproject region="<1,2,3>"', "four numbers"),
        ('clbackproject region="<50,0,4,4>"', "no pixel"),
        ('clbackproject model="<1,2,3>" channels=r+g', "model has 3 values"),
    ],
)
def test_settings_that_cannot_work(launch, word):
    assert word in error_of(launch, noise("RGBA", 8, 8))


def test_the_histogram_of_a_white_8k_frame():
    counts = histograms(run("clhistogram", flat(7680, 4320)))["Y"]
    assert counts[255] == counts.sum() == 7680 * 4320


# clequalizehist


def test_equalize_grey():
    frames = [make("GRAY8", *size) for size in SIZES for make in (noise, photo)]
    frames += [Frame.of(noise("GRAY8", 60, 51, n).array // n + 20) for n in range(2, 60)]
    frames += [flat(70, 9, level) for level in (0, 77, 255)]
    for frame, out in zip(frames, run("clequalizehist", frames), strict=True):
        assert_close(out, cv2.equalizeHist(frame.array))


@grid(1, format=YUV_FORMATS)
def test_equalize_keeps_chroma(format):
    for frame in (photo(format, *size) for size in SIZES):
        expected = {**frame.components, "Y": cv2.equalizeHist(grey(frame))}
        assert_close(run("clequalizehist", frame), expected)


@grid(1, format=RGB_FORMATS)
def test_equalize_moves_each_colour_as_far_as_the_grey(format):
    for frame in (noise(format, *size) for size in SIZES):
        gain = cv2.equalizeHist(grey(frame)).astype(int) - grey(frame)
        colors = {name: np.clip(frame[name] + gain, 0, 255) for name in "RGB"}
        assert_close(run("clequalizehist", frame), {**frame.components, **colors})


# clbackproject


def project(frame, names, model, scale=1):
    """OpenCV's Python binding would take a third dimension for channels."""
    bins = [frame[name].astype(int) * size // 256 for name, size in zip(names, model.shape)]
    expected = np.clip(np.rint(model[tuple(bins)] * scale), 0, 255)
    if len(names) == 2:
        planes = [frame[name].copy() for name in names]
        table = model.astype(np.float32)
        assert_close(cv2.calcBackProject(planes, [0, 1], table, [0, 256] * 2, scale), expected)
    return expected


MODELS = [("GRAY8", "Y", (50,)), ("RGB", "RG", (30, 32)), ("BGRx", "RGB", (5, 5, 5))]


@grid(2, case=[*MODELS, ("Y444", "UV", (16, 16)), ("ARGB", "G", (256,))])
def test_a_given_model(case):
    format, names, shape = case
    model = np.random.default_rng(0).integers(0, 400, shape)
    text = gst.to_text((model.ravel() if model.ndim == 3 else model).tolist())
    launch = f'clbackproject channels={"+".join(names.lower())} model="{text}" scale=0.75'
    for frame in (noise(format, *size) for size in SIZES):
        assert_close(run(launch, frame), project(frame, names, model, 0.75))


def learned(frame, *boxes):
    parts = (frame.array[y : y + h, x : x + w] for x, y, w, h in boxes)
    counts = sum(count({"Y": part}, "Y", 32).ravel().astype(np.float64) for part in parts)
    return 255 * counts / counts.max()


def test_a_region_is_learned_once():
    first, second = (photo("GRAY8", 98, 66, name) for name in ("astronaut", "coffee"))
    with Pipeline('clbackproject region="<11,5,30,200>"') as pipeline:
        for frame in (first, second):
            expected = project(frame, "Y", learned(first, (11, 5, 30, 200)))
            assert_close(pipeline.process(frame), expected)
        pipeline.set(region=[0, 0, 9, 9])
        assert_close(pipeline.process(second), project(second, "Y", learned(second, (0, 0, 9, 9))))


def test_regions_of_a_type_are_learned_whenever_they_come():
    frame, boxes = photo("GRAY8", 98, 66), [(11, 5, 30, 20), (61, 40, 9, 9)]
    marked = frame.but(rois=[*(Roi(*box) for box in boxes), Roi(0, 0, 50, 50, "other")])
    before, *after = run("clbackproject region-type=face", [frame, marked, frame])
    assert not before.array.any()
    for out in after:
        assert_close(out, project(frame, "Y", learned(frame, *boxes)))


def test_another_type_of_region_forgets_the_model():
    frame = photo("GRAY8", 98, 66).but(rois=[Roi(11, 5, 30, 20)])
    with Pipeline("clbackproject region-type=face") as pipeline:
        assert pipeline.process(frame).array.any()
        pipeline.set(region_type="hand")
        assert not pipeline.process(frame).array.any()


# clintegral


@grid(2, sums=["values", "squares", "both"], wide=[False, True])
def test_integrals(sums, wide):
    for frame in (noise("GRAY8", *size) for size in [*SIZES, (9, 1100), (640, 48)]):
        values, squares = cv2.integral2(frame.array, sdepth=cv2.CV_64F)
        expected = dict(values=values, squares=squares, both=np.dstack([values, squares]))[sums]
        out = run(f"clintegral sums={sums} wide={wide}", frame)
        assert out.format == "u64" or not wide
        assert_close(out, expected)


@pytest.mark.full
def test_the_integral_of_a_colour_picture_is_that_of_its_grey():
    for frame in (photo(format, 98, 66) for format in ("BGR", "UYVY")):
        assert_close(run("clintegral", frame), cv2.integral(grey(frame)))


@pytest.mark.parametrize("sums", ["values", pytest.param("both", marks=pytest.mark.full)])
def test_the_integral_of_a_white_8k_frame(sums):
    out = run(f"clintegral sums={sums}", flat(7680, 4320))
    columns = np.arange(7681, dtype=np.uint64)
    assert out.format == "u64"
    for power, plane in enumerate(out.components.values(), 1):
        assert all(
            (row == columns * np.uint64(y * 255**power)).all() for y, row in enumerate(plane)
        )
