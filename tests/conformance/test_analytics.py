"""The GstAnalytics meta of clfacedetect, in a build that has it."""

import ctypes as C

import numpy as np
import pytest

from support import BUILD, Pipeline, buffers, from_rgb, gst
from support.faces import boxes_of, scene
from support.gst import call
from support.yunet import SCORE, Graph, faces_of

LIBRARY = "libgstanalytics-1.0.so.0"
HAS_ANALYTICS = LIBRARY.encode() in (BUILD / "gst" / "libgstclvision.so").read_bytes()

pytestmark = [
    pytest.mark.one_tuning,
    pytest.mark.skipif(not HAS_ANALYTICS, reason="built without GstAnalytics (GStreamer 1.24)"),
]


def read_objects(buffer):
    """A row of x, y, width, height and confidence for each object."""
    analytics = gst.Library(LIBRARY)
    meta = analytics("gst_buffer_get_analytics_relation_meta", "pp", buffer)
    only = analytics("gst_analytics_od_mtd_get_mtd_type", "z")
    handle, state, rows = (C.c_void_p * 2)(), C.byref(C.c_void_p()), []
    while meta and analytics(
        "gst_analytics_relation_meta_iterate", "ippzp", meta, state, only, handle
    ):
        values = [*(C.c_int() for _ in range(4)), C.c_float()]
        analytics("gst_analytics_od_mtd_get_location", "ipppppp", handle, *map(C.byref, values))
        kind = analytics("gst_analytics_od_mtd_get_obj_type", "up", handle)
        assert call("g_quark_to_string", "su", kind) == "face"
        rows.append([value.value for value in values])
    return np.reshape(rows, (-1, 5))


def detect(rest):
    with Pipeline(f"clfacedetect {rest}") as pipeline:
        pipeline.push(from_rgb(scene(320, 200, 2), "BGRx"))
        sample = pipeline.pull_sample()
        buffer = call("gst_sample_get_buffer", "pp", sample)
        frame = buffers.to_frame(buffer, call("gst_sample_get_caps", "pp", sample))
        objects = read_objects(buffer)
        gst.unref(sample)
    assert frame.rois
    return frame, objects


def test_a_models_faces_are_objects_with_their_scores(tmp_path):
    frame, objects = detect(f'model="{Graph().save(tmp_path)}" score-threshold=0')
    assert np.array_equal(objects[:, :4], boxes_of(frame))
    assert np.array_equal(objects[:, 4], faces_of(frame)[SCORE])


def test_a_cascades_faces_are_certain():
    frame, objects = detect("")
    assert objects.tolist() == [[*box, 1] for box in boxes_of(frame)]


@pytest.mark.parametrize(
    "element, since",
    [
        ("clgaussian", 24),
        ("clcvtcolor ! video/x-raw,format=NV12", 24),
        ("clresize ! video/x-raw,width=500,height=100", 24),
        ("clflip video-direction=horiz", 28),
        ("clflip video-direction=90r", 28),
        ("clflip video-direction=180", 28),
        ("clrotate degrees=90 expand=true", 28),
        ('clwarpaffine matrix="<2,0,-10,0,2,-20>"', 28),
    ],
)
def test_objects_move_with_the_picture(element, since):
    if int(call("gst_version_string", "s").split(".")[1]) < since:
        pytest.skip(f"needs GStreamer 1.{since}")
    frame, objects = detect(f"! {element}")
    assert len(objects) == len(frame.rois)
    assert np.abs(objects[:, :4] - boxes_of(frame)).max() <= 1  # GStreamer rounds in its own way


@pytest.mark.parametrize(
    "element", ["clrotate degrees=20", 'clwarpperspective matrix="<1,0,0,0,1,0,0.001,0,1>"']
)
def test_objects_that_cannot_move_are_left_behind(element):
    _, objects = detect(f"! {element}")
    assert not len(objects)
