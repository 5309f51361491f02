"""clfaceblur: what it hides, how thoroughly, and for how long."""

import cv2
import numpy as np
import pytest

from support import (
    FORMATS,
    BusError,
    Frame,
    Pipeline,
    assert_close,
    from_rgb,
    grid,
    gst,
    read_rgb,
    run,
)
from support.device import Context
from support.faces import HEAD, boxes_of, clip_frames, overlaps, scene
from support.gst import call
from support.paths import DATA, YUNET

METHODS = ["blur", "pixelate", "fill"]
DETECT = "clfacedetect display=false"
GREY = 110


def portrait(size=160, x=200, y=120, angle=0, frame=(480, 300)):
    """An RGB picture with one head of that size, centred there, and the place of its face."""
    head = read_rgb(DATA / "astronaut.jpg")[HEAD]
    head = cv2.resize(head, (size, size), interpolation=cv2.INTER_AREA)
    matrix = cv2.getRotationMatrix2D((size / 2, size / 2), angle, 1)
    matrix[:, 2] += x - size / 2, y - size / 2
    rgb = cv2.warpAffine(head, matrix, frame, borderValue=(GREY,) * 3)
    reach = size // 5
    return rgb, np.s_[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]


def detail(grey):
    """The largest bend in brightness. Rounding alone gives a smooth ramp up to 4."""
    return abs(cv2.Laplacian(np.ascontiguousarray(grey), cv2.CV_16S)[1:-1, 1:-1]).max()


def is_hidden(out, face):
    return detail(out["Y"][face]) <= 5


def detector(kind):
    if kind == "model" and not YUNET.exists():
        pytest.skip("no YuNet: set CLVISION_YUNET")
    return f'model="{YUNET}"' if kind == "model" else ""


def hidden_area(frame):
    """The rows and columns that are hidden, from a filled copy."""
    filled = run("clfaceblur max-tilt=0 method=fill fill-color=0xffff00ff", frame)
    name = "Y" if "Y" in frame.components else "G"
    x, y, width, height = cv2.boundingRect((filled[name] != frame[name]).astype(np.uint8))
    return slice(y & ~1, (y + height + 1) & ~1), slice(x & ~1, (x + width + 1) & ~1)


@grid(6, format=FORMATS, method=METHODS)
def test_every_component_is_hidden_and_the_rest_is_untouched(format, method):
    frame = from_rgb(portrait(frame=(481, 301))[0], format)
    rows, columns = hidden_area(frame)
    out = run(f"clfaceblur max-tilt=0 method={method}", frame)
    for name, got in out.components.items():
        across, down = frame.subsampling(name)
        area = np.s_[
            rows.start // down : rows.stop // down, columns.start // across : columns.stop // across
        ]
        outside = np.ones(got.shape, bool)
        outside[area] = False
        assert np.array_equal(got[outside], frame[name][outside])

        inner, given = got[area][1:-1, 1:-1], frame[name][area]
        if method == "fill":
            assert len(np.unique(inner)) == 1
        else:
            assert abs(inner.mean() - given.mean()) < 3
        if method == "pixelate":
            assert len(np.unique(inner)) <= 6 * 6
        if method == "blur":
            # Pairs of luma in YUY2 and UYVY share a value, which makes steps.
            assert detail(inner) <= (10 if format in ("YUY2", "UYVY") else 5)


def test_pixelate_gives_the_means_of_its_cells():
    frame = from_rgb(portrait()[0], "GRAY8")
    area = hidden_area(frame)
    got = run("clfaceblur max-tilt=0 method=pixelate", frame).array[area]
    means = cv2.resize(frame.array[area], (6, 6), interpolation=cv2.INTER_AREA)
    # Each mean comes from 64 samples.
    assert_close(cv2.resize(got, (6, 6), interpolation=cv2.INTER_NEAREST_EXACT), means, 10)


@pytest.mark.parametrize("size", [90, 240, 900])
def test_strength_and_margin_follow_the_size(size):
    rgb, _ = portrait(size, size, size, frame=(2 * size, 2 * size))
    frame = from_rgb(rgb, "GRAY8")
    out = run("clfaceblur", frame)
    # From the top of the hair to below the chin, at one scale.
    head = np.s_[int(0.58 * size) : int(1.27 * size), int(0.68 * size) : int(1.32 * size)]
    before, after = (
        cv2.resize(f.array[head], (64, 64), None, 0, 0, cv2.INTER_AREA) for f in (frame, out)
    )
    assert detail(after) < detail(before) / 10
    assert run(f"{DETECT} min-neighbors=1", out).rois == []


@pytest.mark.parametrize("angle", [-55, -35, -15, 25, 40, 50])
def test_a_leaning_head_is_hidden(angle):
    rgb, face = portrait(200, 300, 140, angle)
    frame = from_rgb(rgb, "GRAY8")
    assert is_hidden(run("clfaceblur", frame), face)
    if abs(angle) > 30:
        assert not is_hidden(run("clfaceblur max-tilt=0", frame), face)


@pytest.mark.parametrize(
    "size, angle, contrast", [(32, 0, 1), (44, 0, 1), (80, 30, 1), (80, -45, 1), (160, 0, 0.15)]
)
def test_a_face_that_is_too_small_or_faint_for_the_detector_is_hidden(size, angle, contrast):
    rgb, face = portrait(size, angle=angle)
    frame = from_rgb(np.uint8(GREY + (rgb - float(GREY)) * contrast), "GRAY8")
    assert run(DETECT, frame).rois == []
    assert (run("clfaceblur method=fill", frame).array[face] == 0).all()


@pytest.mark.full
def test_more_suspects_than_are_searched_at_once():
    """Their hits count alike, wherever they come in the order."""
    count, side = 30, 48
    head = portrait(40, side // 2, side // 2, frame=(side, side))[0]
    frame = from_rgb(np.tile(head, (count, count, 1)), "GRAY8")
    out = run("clfaceblur max-tilt=0 max-size-width=30 method=fill margin=0", frame)
    assert (out.array[side // 2 :: side, side // 2 :: side] == 0).all()


@pytest.mark.one_tuning
def test_the_first_face_needs_no_build():
    frame = from_rgb(portrait(44)[0], "GRAY8")
    with Context() as context, Pipeline("clfaceblur max-tilt=0", context=context) as pipeline:
        pipeline.process(Frame.blank("GRAY8", frame.width, frame.height))
        before = context.stats
        assert not np.array_equal(pipeline.process(frame).array, frame.array)
        assert all(context.stats[key] == before[key] for key in ("builds", "cache-hits"))


@pytest.mark.one_tuning
def test_min_stddev_leaves_out_tilted_faces_too():
    frame = from_rgb(portrait(200, 300, 140, 40)[0], "GRAY8")
    assert_close(run("clfaceblur min-stddev=100", frame), frame)


@pytest.mark.parametrize("place", [(40, 44), (440, 262)])
def test_a_face_in_a_corner_is_hidden(place):
    rgb, face = portrait(160, *place, frame=(481, 301))
    assert is_hidden(run("clfaceblur", from_rgb(rgb, "NV12")), face)


def test_overlapping_areas_are_the_same_each_time():
    frame = from_rgb(scene(480, 200, 3), "NV12")
    first, second = (run("clfaceblur margin=2 min-neighbors=0", frame) for _ in range(2))
    assert_close(first, second)
    assert run(DETECT, first).rois == []


def test_a_moving_face_stays_hidden_while_it_is_missed():
    def is_hidden_at(t):
        rgb, face = portrait(x=60 + 7 * t)
        return is_hidden(pipeline.process(from_rgb(rgb, "GRAY8")), face)

    with Pipeline("clfaceblur max-tilt=0") as pipeline:
        assert all([is_hidden_at(t) for t in range(10)])
        pipeline.set(min_size_width=300)
        assert [is_hidden_at(t) for t in range(10, 42)] == [True] * 30 + [False] * 2


@pytest.mark.parametrize("scale, format", [(2, "GRAY8"), (1, "NV12")])
def test_a_missed_face_stays_hidden_through_a_change_of_caps(scale, format):
    with Pipeline("clfaceblur max-tilt=0") as pipeline:
        pipeline.process(from_rgb(portrait()[0], "GRAY8"))
        pipeline.set(min_size_width=600)
        rgb, face = portrait(160 * scale, 200 * scale, 120 * scale, 0, (480 * scale, 300 * scale))
        assert is_hidden(pipeline.process(from_rgb(rgb, format)), face)


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "kind, name, usual, strict",
    [("cascade", "min-neighbors", 3, 999), ("model", "score-threshold", 0.6, 1)],
)
def test_a_doubtful_face_is_kept_hidden_but_starts_nothing(kind, name, usual, strict):
    rgb, face = portrait()
    frame = from_rgb(rgb, "I420")
    with Pipeline(f"clfaceblur max-gap=0 {detector(kind)} {name}={strict}") as pipeline:
        assert_close(pipeline.process(frame), frame)
        for value in (usual, strict, strict):
            pipeline.set(**{name: value})
            assert is_hidden(pipeline.process(frame), face)


@pytest.mark.one_tuning
@pytest.mark.parametrize("setting", ["profile=/no/such.xml", 'profile=""', "model=/no/such.onnx"])
def test_no_frame_passes_without_a_detector(setting):
    with Pipeline(f"clfaceblur {setting}") as pipeline:
        for _ in range(3):
            pipeline.push(Frame.blank("GRAY8", 64, 48))
        with pytest.raises(BusError, match="such|profile"):
            pipeline.pull()
        assert not call("gst_app_sink_try_pull_sample", "ppq", pipeline.sink, gst.SECOND // 10)


@pytest.mark.one_tuning
def test_it_has_the_properties_of_faceblur():
    stock, ours = (
        call("gst_element_factory_make", "pss", n, None) for n in ("faceblur", "clfaceblur")
    )
    if not stock:
        pytest.skip("no gstreamer1.0-opencv")
    for name in "min-neighbors", "scale-factor":
        assert gst.get_property(ours, name) == gst.get_property(stock, name)
    for name in "min-size-width", "min-size-height":  # so that no face is left for being small
        assert gst.get_property(ours, name) == 0
    assert all(gst.find_property(ours, name) for name in ("flags", "profile"))
    gst.object_unref(stock)
    gst.object_unref(ours)


def assert_none_is_found_again(frames, kind, method="blur"):
    """A cascade also takes some clothes and walls for faces, so only faces found before count."""
    before = run(f"{DETECT} {detector(kind)}", frames)
    after = run(f"clfaceblur method={method} {detector(kind)} ! {DETECT}", frames)
    assert any(out.rois for out in before)
    for given, hidden in zip(before, after):
        assert not (overlaps(boxes_of(given), boxes_of(hidden)) > 0.2).any()


@pytest.mark.one_tuning
@grid(2, kind=["cascade", "model"], method=METHODS)
def test_a_cascade_finds_no_face_in_a_photo_afterwards(kind, method, extra_data):
    for path in sorted(extra_data.glob("photos/*")):
        assert_none_is_found_again([from_rgb(read_rgb(path), "I420")], kind, method)


@pytest.mark.one_tuning
@grid(2, kind=["cascade", "model"], clip=["face-demographics", "head-pose", "sister"])
def test_a_cascade_finds_no_face_in_a_clip_afterwards(kind, clip, extra_data):
    [path] = extra_data.glob(f"video/{clip}*")
    assert_none_is_found_again(clip_frames(path), kind)


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "clip", ["face-demographics", pytest.param("head-pose", marks=pytest.mark.full)]
)
def test_a_cascade_hides_every_face_that_the_model_finds_in_a_clip(clip, extra_data):
    [path] = extra_data.glob(f"video/{clip}*")
    frames = clip_frames(path)
    found = run(f"{DETECT} {detector('model')}", frames)
    assert sum(len(out.rois) for out in found) >= 2 * len(frames)
    for given, hidden in zip(found, run("clfaceblur method=fill", frames)):
        for x, y, width, height in boxes_of(given):
            assert (hidden["Y"][y : y + height, x : x + width] == 16).mean() > 0.9


@pytest.mark.one_tuning
@pytest.mark.parametrize("size", [(640, 480), (1920, 1080)])
def test_a_group_that_looks_like_a_face_is_not_hidden_whole(size, extra_data):
    rgb = read_rgb(extra_data / "photos" / "scene-1080p.jpg")
    frame = from_rgb(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), "GRAY8")
    assert (run("clfaceblur", frame)["Y"] != frame["Y"]).mean() < 0.5


@pytest.mark.one_tuning
@pytest.mark.parametrize("kind", ["cascade", "model"])
def test_a_close_up_is_hidden_whole(kind):
    rgb, face = portrait(2000, 700, 700, frame=(1400, 1200))
    out = run(f"clfaceblur max-tilt=0 method=fill {detector(kind)}", from_rgb(rgb, "I420"))
    assert (out["Y"][face] == 16).all()
