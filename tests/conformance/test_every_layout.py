"""Every element, with frames in all their shapes: the result depends on the picture alone."""

import pytest

from support import (
    FORMATS,
    Frame,
    Layout,
    Pipeline,
    Roi,
    assert_close,
    buffers,
    error_of,
    grid,
    gst,
    run,
)
from support.elements import (
    ELEMENTS,
    FOR_PICTURES,
    assert_same,
    every_element,
    every_picture_element,
)
from support.gst import call

SIZES = [(1, 1), (3, 5), (321, 241)]
QUICK_SIZES = [(1, 1), (3, 5), (97, 65), (1282, 6)]
LAYOUTS = [Layout(), Layout(padding=13, offset=7), Layout(padding=64, offset=128, separate=True)]

# Formats that hold the same samples as another, in another order.
SIBLINGS = {
    **dict.fromkeys(["BGR", "RGBx", "BGRx", "xRGB", "xBGR"], "RGB"),
    **dict.fromkeys(["BGRA", "ARGB", "ABGR"], "RGBA"),
    **dict.fromkeys(["NV12", "NV21", "YV12"], "I420"),
    **dict.fromkeys(["YUY2", "UYVY"], "Y42B"),
}
GENERAL = [element for element in ELEMENTS if element.formats == FORMATS]
ADD_COLOUR = {"clgradient", "clmerge", "cloverlay"}


@pytest.mark.one_tuning
def test_elements_for_pictures_take_every_format():
    assert {str(e) for e in FOR_PICTURES if e not in GENERAL} <= {"clmerge"}


@every_picture_element
def test_strides_and_offsets_do_not_matter(element):
    for size in QUICK_SIZES:
        expected = element.run(element.frames(size=size))
        for layout in LAYOUTS:
            assert_same(element.run(element.frames(size=size, layout=layout)), expected)


@grid(2, element=[e for e in FOR_PICTURES if "GRAY8" in e.formats])
def test_nor_does_a_stride_that_is_no_multiple_of_four(element):
    usual, tight = (element.frames(0, (1282, 6), "GRAY8", layout=x) for x in (None, Layout()))
    assert_same(element.run(tight), element.run(usual))


@every_picture_element
def test_nothing_is_written_outside_the_picture(element):
    """An element may draw into upstream's memory, but not between or around its rows."""
    frames = element.frames(size=QUICK_SIZES[2], layout=LAYOUTS[1])
    with element.start() as pipeline:
        memories = []
        for i, frame in enumerate(frames):
            data = buffers.to_bytes(frame)
            memories.append((frame, data, data.copy()))
            pipeline.push_buffer(i, frame, buffers.wrap(frame, data))
        pipeline.pull()
    for frame, after, before in memories:
        for plane in buffers.planes_in(frame, after) + buffers.planes_in(frame, before):
            plane[...] = 0
        assert (after == before).all()


@every_picture_element
def test_a_consumer_without_video_meta_gets_the_default_layout(element):
    """With nothing written between its rows, and nothing left there from earlier frames."""
    with Pipeline(f"{element.launch} ! identity drop-allocation=true", element.inputs) as pipeline:
        pipeline.push(*element.frames(size=QUICK_SIZES[2], layout=LAYOUTS[1]))
        sample = pipeline.pull_sample()
        buffer, caps = (call(f"gst_sample_get_{n}", "pp", sample) for n in ("buffer", "caps"))
        data, out = gst.buffer_bytes(buffer), buffers.to_frame(buffer, caps)
        gst.unref(sample)
    assert data == buffers.in_default_layout(out)


@grid(10, element=GENERAL, format=FORMATS)
def test_the_order_of_samples_does_not_matter(element, format):
    sibling = SIBLINGS.get(format, format)
    if element.name == "clfaceblur" and format in ("YUY2", "UYVY"):
        sibling = "YUY2"  # it hides packed luma in pairs of pixels
    for size in SIZES:
        out = element.run(element.frames(size=size, format=format, layout=LAYOUTS[1]))
        expected = element.run(element.frames(size=size, format=sibling))
        if not out.is_matrix:  # whose channels follow the order of the bytes
            assert_close(out, expected, 1)
        assert [roi.box for roi in out.rois] == [roi.box for roi in expected.rois]


@every_element
@pytest.mark.one_tuning
def test_both_tunings_agree(element, monkeypatch):
    for size in QUICK_SIZES:
        outputs = []
        for tuning in ("cpu", "gpu"):
            monkeypatch.setenv("GST_CL_TUNING", tuning)
            outputs.append(element.run(element.frames(size=size)))
        assert_same(*outputs, loosely=True)


@every_picture_element
def test_a_cropped_picture_is_the_picture(element):
    whole = element.frames(rois=[])[0]
    cropped = Frame.blank(whole.format, whole.width - 10, whole.height - 6)
    for name, view in cropped.components.items():
        x, y = whole.subsampling(name)
        view[...] = whole[name][4 // y :, 6 // x :][: len(view), : view.shape[1]]
    out = run(f"videocrop left=6 right=4 top=4 bottom=2 ! {element.fed_once()}", whole)
    assert_same(out, element.run([cropped] * element.inputs))


@grid(3, element=GENERAL)
def test_unusual_colorimetry_is_kept(element):
    for colorimetry in ("2:4:7:1", "0:3:0:1", "1:6:0:0", "bt601", "bt709", "bt2020"):
        frames = element.frames(format="NV12", caps={"colorimetry": colorimetry})
        out = element.run(frames)
        if out.format == "NV12":
            assert out.caps["colorimetry"] == run("identity", frames[0]).caps["colorimetry"]


@grid(3, element=[e for e in GENERAL if e.name not in ADD_COLOUR])
def test_grey_stays_neutral(element):
    for colorimetry in ("bt601", "2:3:0:0", "bt2020", "1:4:0:0", "1:3:0:0", "1:6:0:0"):
        frames = element.frames(format="NV12", caps={"colorimetry": colorimetry})
        for frame in frames:
            frame.planes[1][...] = 128
        out = element.run(frames)
        if "U" in out.components:
            assert {*out["U"].flat, *out["V"].flat} == {128}
        elif "R" in out.components:
            assert (out["R"] == out["G"]).all() and (out["G"] == out["B"]).all()


@every_element
def test_regions_pass_through(element):
    marker = Roi(40, 25, 16, 14, "marker", id=7, params={"note": {"text": "kept"}})
    out = element.run(element.frames(rois=[marker]))
    assert [roi.params["note"] for roi in out.rois if roi.type == "marker"] == [{"text": "kept"}]


@every_element
@pytest.mark.one_tuning
def test_a_frame_beyond_the_limit_is_refused(element):
    for size in (16386, 2), (2, 16386):
        frames = [Frame.blank(element.format, *size)] * element.inputs
        assert "16384" in error_of(element.launch, *frames)
