"""clfacedetect as a stand-in for facedetect: properties, messages, meta and drawing."""

import numpy as np
import pytest

from support import FORMATS, Frame, Pipeline, Roi, assert_close, error_of, from_rgb, grid, gst, run
from support.cascade import CASCADES
from support.faces import FIELDS, agreement, boxes_of, scene
from support.gst import call

HEADS = 2
RGB = scene(400, 200, HEADS)
FACES = from_rgb(RGB, "GRAY8")
BLANK = Frame.blank("GRAY8", FACES.width, FACES.height)
EYE = CASCADES / "haarcascades/haarcascade_eye.xml"
PARTS = " ".join(f'{part}-profile="{EYE}"' for part in ("nose", "mouth", "eyes"))

needs_stock = pytest.mark.skipif(
    not call("gst_element_factory_find", "ps", "facedetect"), reason="no gstreamer1.0-opencv"
)


def test_message_and_meta():
    out = run("clfacedetect display=false", FACES.but(pts=gst.SECOND, rois=[Roi(1, 2, 3, 4, "x")]))
    [message] = out.messages
    assert message.name == "facedetect"
    assert message["timestamp"] == message["running-time"] == gst.SECOND
    assert [face.name for face in message["faces"]] == ["face"] * HEADS
    reported = [Roi(*(face[field] for field in FIELDS)) for face in message["faces"]]
    assert out.rois == [Roi(1, 2, 3, 4, "x"), *reported]
    assert_close(out, FACES)


@needs_stock
@pytest.mark.one_tuning
def test_has_the_properties_of_facedetect():
    ours, stock = (
        call("gst_element_factory_make", "pss", n + "facedetect", None) for n in ("cl", "")
    )
    names = "display min-neighbors min-size-width min-size-height min-stddev scale-factor"
    names += " updates profile nose-profile mouth-profile eyes-profile"
    for name in names.split():
        assert gst.kind_of(gst.find_property(ours, name)) == gst.kind_of(
            gst.find_property(stock, name)
        )
        assert gst.get_property(ours, name) == gst.get_property(stock, name)
    call("gst_util_set_object_arg", "vpss", ours, "flags", "0")
    call("gst_util_set_object_arg", "vpss", ours, "flags", "do-canny-pruning")
    assert gst.get_property(ours, "flags") == "CANNY_PRUNING"
    gst.object_unref(ours)
    gst.object_unref(stock)


@needs_stock
@pytest.mark.parametrize("properties", ["", PARTS + " min-neighbors=1"], ids=["faces", "parts"])
def test_posts_what_facedetect_posts(properties):
    frame = from_rgb(scene(800, 400, 2), "RGB")
    [ours], [stock] = (run(f"{n}facedetect {properties}", frame).messages for n in ("cl", ""))
    assert list(ours) == list(stock)
    ours, stock = (sorted(m["faces"], key=lambda face: face["x"]) for m in (ours, stock))
    assert list(map(list, ours)) == list(map(list, stock))
    assert any("eyes->x" in face for face in ours) == bool(properties)
    # Of two eyes, facedetect reports whichever OpenCV's threads find first.
    for got, expected in zip(ours, stock):
        assert all(got[key] == expected[key] for key in got if not key.startswith("eyes"))


def test_parts_lie_where_they_are_looked_for():
    frame = from_rgb(scene(800, 400, 2), "GRAY8")
    [message] = run(f'clfacedetect display=false eyes-profile="{EYE}"', frame).messages
    faces = [face for face in message["faces"] if face["width"] > 100]
    assert len(faces) == 2
    for face in faces:
        x, y, width, height = (face[f"eyes->{field}"] for field in FIELDS)
        assert face["x"] <= x < x + width <= face["x"] + face["width"]
        assert face["y"] <= y < y + height <= face["y"] + face["height"] // 2
        assert "nose->x" not in face


@grid(3, format=FORMATS)
def test_formats(format):
    """Luma has another range and other weights than grey, which moves a box a little."""
    frame = from_rgb(RGB, format)
    out = run("clfacedetect display=false", frame)
    assert len(out.rois) == HEADS
    assert (
        agreement([(boxes_of(out), boxes_of(run("clfacedetect display=false", FACES)))], 0.8) == 1
    )
    assert_close(out, frame)


def test_faint_faces_count_alike_in_limited_and_full_range():
    """Both limits on contrast apply to the grey that facedetect would make of the frame."""
    rgb = np.uint8(128 + (RGB - 128.0) * 0.2)
    grey, yuv = from_rgb(rgb, "GRAY8"), from_rgb(rgb, "NV12")
    launch = f"clfacedetect display=false min-neighbors=0 min-stddev={int(grey.array.std())}"
    full, limited, squeezed = (len(run(launch, f).rois) for f in (grey, yuv, Frame.of(yuv["Y"])))
    assert squeezed == 0
    assert abs(limited - full) < 0.2 * full


@pytest.mark.one_tuning
@pytest.mark.parametrize(
    "updates, counts",
    [
        ("every_frame", [0, HEADS, HEADS, 0, 0]),
        ("on_change", [HEADS, 0]),
        ("on_face", [HEADS, HEADS]),
        ("none", []),
    ],
)
def test_updates(updates, counts):
    frames = run(
        f"clfacedetect display=false updates={updates}", [BLANK, FACES, FACES, BLANK, BLANK]
    )
    assert [len(message["faces"]) for message in frames.messages] == counts
    assert [len(frame.rois) for frame in frames] == [0, HEADS, HEADS, 0, 0]


@pytest.mark.one_tuning
def test_interval_repeats_the_faces_between_searches():
    frames = run("clfacedetect display=false interval=3", [FACES, BLANK, BLANK, BLANK, FACES])
    assert [len(frame.rois) for frame in frames] == [HEADS, HEADS, HEADS, 0, 0]


def test_min_stddev():
    deviation = int(FACES.array.std())
    with Pipeline(f"clfacedetect display=false min-stddev={deviation}") as pipeline:
        assert len(pipeline.process(FACES).rois) == HEADS
        pipeline.set(min_stddev=deviation + 1)
        assert pipeline.process(FACES).rois == []


def test_profile_changes_while_playing():
    lbp = CASCADES / "lbpcascades/lbpcascade_frontalface.xml"
    with Pipeline("clfacedetect display=false") as pipeline:
        default, before = pipeline.get("profile"), pipeline.process(FACES).rois
        pipeline.set(profile=lbp)
        between = pipeline.process(FACES).rois
        pipeline.set(profile=default)
        assert pipeline.process(FACES).rois == before != between
    assert between == run(f'clfacedetect display=false profile="{lbp}"', FACES).rois


@pytest.mark.one_tuning
def test_no_profile_is_an_error():
    assert "profile" in error_of('clfacedetect profile=""', FACES)


def test_display_draws_an_ellipse_around_each_face():
    """The photo is dimmed, so that no pixel already has the colour of a line."""
    frame = from_rgb(RGB // 2, "RGBx")
    out = run("clfacedetect", frame)
    changed = (out.array[..., :3] != frame.array[..., :3]).any(axis=2)
    rows, columns = np.indices(changed.shape)
    distance = np.full(changed.shape, np.inf)
    for x, y, width, height in boxes_of(out):
        across, down = width / 2, height / 2 * 1.25
        for angle in np.linspace(0, 2 * np.pi, 400):
            point = x + width / 2 + across * np.cos(angle), y + height / 2 + down * np.sin(angle)
            distance = np.minimum(distance, np.hypot(columns - point[0], rows - point[1]))
    assert len(out.rois) == HEADS
    # The line is 5 pixels wide.
    assert changed[distance < 2.25].all()
    assert not changed[distance > 3.25].any()
    assert_close(run("clfacedetect", BLANK), BLANK)
