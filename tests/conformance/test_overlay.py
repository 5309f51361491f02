"""cloverlay, and through it the drawing code, against shapes worked out here."""

import cv2
import numpy as np
import pytest

from support import (  # fmt: skip
    FORMATS,
    Frame,
    Layout,
    Pipeline,
    Roi,
    assert_close,
    buffers,
    from_rgb,
    grid,
    noise,
    results,
    run,
)
from support.device import library, shared_context
from support.gst import call

WIDTH, HEIGHT = 201, 131
BLACK = Frame.blank("GRAY8", WIDTH, HEIGHT)
Y, X = np.mgrid[:HEIGHT, :WIDTH]
WHITE = "color=0xffffffff"

# The device works in floats, so a pixel this near to an edge may go either way.
ROUNDING = 0.01


def outline(boxes, thickness):
    mask = np.zeros((HEIGHT, WIDTH), bool)
    for x, y, width, height in boxes:
        depth = np.min([X - x, x + width - 1 - X, Y - y, y + height - 1 - Y], axis=0)
        mask |= (depth >= 0) & (depth < thickness)
    return mask


def painted(frame, mask, rgb):
    """`frame` with that colour in each sample that has a pixel under `mask`."""
    frame, color = frame.but(), from_rgb(np.full((2, 2, 3), rgb, np.uint8), frame.format)
    for name, view in frame.components.items():
        across, down = frame.subsampling(name)
        rows, columns = np.nonzero(mask)
        view[rows // down, columns // across] = color[name][0, 0]
    return frame


def draw(properties, kind, items, values=(), frame=BLACK):
    """The frame that comes of one with a result."""
    item_type, value_type = results.KINDS[kind]
    arrays = np.array(items, item_type), np.array(values, np.dtype(value_type).base)
    boxed = [call("g_bytes_new", "ppz", array.ctypes.data, array.nbytes) for array in arrays]
    buffer = buffers.to_buffer(frame)
    library()(
        "gst_cl_buffer_add_result", "ppsipp", buffer, "test", [*results.KINDS].index(kind), *boxed
    )
    with Pipeline(f"cloverlay {properties}") as pipeline:
        pipeline.push_buffer(0, frame, buffer)
        return pipeline.pull()


def ink(frame):
    return frame.array > 0


@pytest.mark.parametrize("format", FORMATS)
def test_boxes_in_every_format(format):
    boxes = [
        (3, 5, 70, 41),
        (60, 30, 65, 34),
        (150, 100, 500, 500),
        (0, 130, 201, 1),
        (9, 99, 2, 2),
    ]
    frame = noise(format, WIDTH, HEIGHT).but(rois=[Roi(*b) for b in boxes], layout=Layout(16))
    out = run("cloverlay show=boxes color=0xffe08020 thickness=3", frame)
    # The two sides round the colour separately.
    assert_close(out, painted(frame, outline(boxes, 3), (0xE0, 0x80, 0x20)), 1)
    assert out.rois == frame.rois


@grid(2, format=["RGB", "NV12", "YUY2", "Y42B"])
def test_later_regions_cover_earlier_ones(format):
    """As if each had been drawn by an element of its own."""
    random = np.random.default_rng(0)
    rois = [Roi(*random.integers(0, 110, 4), id=i) for i in range(40)]
    frame = noise(format, WIDTH, HEIGHT)
    with Pipeline("cloverlay show=boxes thickness=5") as pipeline:
        out = pipeline.process(frame.but(rois=rois))
        for roi in rois:
            frame = pipeline.process(frame.but(rois=[roi]))
    assert_close(out, frame)


def test_one_launch_draws_everything_and_none_draws_nothing():
    frame = noise("I420", 200, HEIGHT)  # padded rows would take launches to copy
    with Pipeline("cloverlay roi-type=face") as pipeline:
        for rois, launches in [
            ([Roi(9 * i, 20, 30, 30, id=i) for i in range(20)], 1),
            ([], 0),
            ([Roi(9, 9, 9, 9, "ball"), Roi(900, 9, 9, 9), Roi(2**32 - 1, 0, 2**32 - 1, 9)], 0),
        ]:
            before = shared_context().stats["launches"]
            out = pipeline.process(frame.but(rois=rois))
            assert shared_context().stats["launches"] - before == launches
            assert np.array_equal(out["Y"], frame["Y"]) == (not launches)


@pytest.mark.parametrize("thickness", [1, 2, 7])
def test_lines(thickness):
    random = np.random.default_rng(thickness)
    ends = [random.uniform(-60, 260, 4) for _ in range(12)]
    ends += [(5, 9, 190, 9), (9, 5, 9, 120), (0, 60.3, 200, 60.4), (-9000, -6000, 9000, 6000)]
    for x0, y0, x1, y1 in np.array(ends, np.float32).tolist():
        line = [(0, 0, 0, (x0, y0), (x1, y1))]
        got = ink(draw(f"{WHITE} thickness={thickness}", "lines", line))
        aside = abs((X - x0) * (y1 - y0) - (Y - y0) * (x1 - x0)) / np.hypot(x1 - x0, y1 - y0)
        beyond = [min(x0, x1) - X, X - max(x0, x1), min(y0, y1) - Y, Y - max(y0, y1)]
        outside = np.max([aside, *beyond], axis=0) - thickness / 2
        assert np.array_equal(got[abs(outside) > ROUNDING], (outside < 0)[abs(outside) > ROUNDING])


def test_an_even_thickness_is_exact():
    got = ink(draw(f"{WHITE} thickness=2", "lines", [(0, 0, 0, (5, 9), (190, 9))]))
    assert got[:, 50].sum() == 2


def test_places_that_are_not_numbers_draw_nothing():
    lines = [(0, 0, 0, (bad, 5), (9, 9)) for bad in (np.nan, np.inf)]
    points = [(bad, 5, bad, 0, 0, 0, 0, 0) for bad in (np.nan, np.inf)]
    assert not ink(draw("", "lines", lines)).any()
    assert not ink(draw("", "keypoints", points)).any()


@pytest.mark.parametrize("radius", [3, 20.3, 61, 150])
def test_a_keypoint_shows_its_size_and_direction(radius):
    x, y = 90.25, 70.5
    got = ink(draw(f"{WHITE} thickness=3", "keypoints", [(x, y, 2 * radius, 90, 0, 0, 0, 0)]))
    ring = abs(np.hypot(X - x, Y - y) - radius)
    spoke = np.max([abs(X - x), y - Y, Y - y - radius], axis=0)
    outside = np.minimum(ring, spoke) - 1.5
    assert np.array_equal(got[abs(outside) > ROUNDING], (outside < 0)[abs(outside) > ROUNDING])


def test_corners_and_landmarks_are_dots():
    dot = np.hypot(X - 64, Y - 32) < 2.5
    corner = [(64, 32, 3, -1, 0, 0, 0, 0)]
    assert np.array_equal(ink(draw("thickness=2", "keypoints", corner)), dot)
    roi = Roi(50, 20, 30, 30, params={"landmarks": {"nose-x": 64.0, "nose-y": 32.0, "odd-x": 9.0}})
    assert np.array_equal(
        ink(run("cloverlay show=landmarks thickness=2", BLACK.but(rois=[roi]))), dot
    )


def test_contours_are_those_that_opencv_draws():
    mask = (cv2.blur(noise("GRAY8", WIDTH, HEIGHT).array, (5, 5)) > 130).astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    starts = np.cumsum([0, *map(len, contours)])
    items = [(start, len(c), -1, 0, (0,) * 4, 0) for start, c in zip(starts, contours)]
    out = draw(f"{WHITE} thickness=1", "contours", items, np.concatenate(contours))
    assert_close(out, cv2.drawContours(BLACK.array.copy(), contours, -1, 255))


@pytest.mark.parametrize("joint", [False, True])
def test_a_histogram_is_plotted_to_scale(joint):
    heights = np.array([5, 40, 10, 20])
    counts = np.outer(heights, [1, 0, 0, 0]).ravel() if joint else heights
    item = ("RB" if joint else "R", 4, 0, len(counts))
    out = draw("thickness=1", "histograms", [item], counts, Frame.blank("RGB", WIDTH, HEIGHT))
    red = out["R"] > 200
    columns = np.nonzero(red.any(axis=0))[0]
    middles = np.linspace(columns[0], columns[-1], 9)[3::2].astype(int)
    tall, low, half = red[:, middles].argmax(axis=0)
    assert low - tall > 20
    assert abs((low - half) - (low - tall) / 3) <= 1


def label(properties="", **fields):
    """The letters of a region's label, cut to their bounds."""
    frame = Frame.blank("GRAY8", 700, 60).but(
        rois=[Roi(**{"x": 9, "y": 30, "width": 9, "height": 9, **fields})]
    )
    plate = run(f"cloverlay {WHITE} show=types+ids+scores {properties}", frame).array
    x, y, width, height = cv2.boundingRect(plate)
    return plate[y : y + height, x : x + width] == 0


def test_a_label_spells_the_type_the_id_and_the_score():
    scored = label(id=12, params={"detection": {"confidence": 0.934}})
    assert np.array_equal(scored, label(type="face 12 93%"))
    assert np.array_equal(label("show=ids", id=12), label(type="12"))
    letter = ["".join(".#"[bit] for bit in row) for row in label(type="F")[1:8, 1:6].tolist()]
    assert letter == ["#####", "#....", "#....", "####.", "#....", "#....", "#...."]


def test_each_character_has_a_shape_of_its_own():
    text = "".join(map(chr, range(ord(" "), ord("~") + 1)))
    glyphs = np.hsplit(label(type="a" + text)[:, 7:], len(text))
    assert len({glyph.tobytes() for glyph in glyphs}) == len(text)


def test_labels_scale_fit_the_frame_and_take_any_text():
    plain = label(type="cafe ?")
    assert np.array_equal(label("text-scale=3", type="cafe ?"), np.kron(plain, np.ones((3, 3))))
    assert np.array_equal(label(type="cafe ?", x=695, y=0), plain)
    assert np.array_equal(label(type="café 顔"), plain)
    assert np.array_equal(label(type=b"cafe \xf0"), plain)


def test_statistics_and_clusters_are_written_out():
    wide = Frame.blank("GRAY8", 700, 60)
    for kind, item, text in [
        (
            "statistics",
            ("Y", 99.52, 7, 3, 250, (0, 0), (0, 0)),
            "Y mean  99.5 sd   7.0 min   3 max 250",
        ),
        ("clusters", ((255, 255, 255), 0.25, 0), "  0  25%"),
    ]:
        expected = label(type="#" + text)[:, 6:]
        got = draw(WHITE, kind, [item], frame=wide).array[: len(expected), : expected.shape[1]]
        assert np.array_equal(got == 0, expected)
        assert not ink(draw("show=boxes", kind, [item])).any()
