"""In a steady stream the library repeats launches without running the element. None may show."""

import pytest

from support import Layout, Pipeline, Roi, buffers, device, gst, photo, run
from support.elements import BY_NAME, FORGETFUL, assert_same
from support.gst import call

STEADY = 7  # frames: enough to prepare, fill the pool, record one, and repeat it


@pytest.fixture(name="allocator")
def _allocator():
    """Its memory reaches the kernels in the layout that it has."""
    allocator = device.shared_context().new_allocator()
    yield allocator
    gst.object_unref(allocator)


@pytest.mark.parametrize("element", FORGETFUL, ids=str)
def test_each_frame_is_as_if_it_were_the_first(element):
    pictures = [element.frames(turn) for turn in range(2)]
    expected = [element.run(frames) for frames in pictures]
    with element.start() as pipeline:
        for turn in range(STEADY + 1):
            assert_same(pipeline.process(*pictures[turn % 2]), expected[turn % 2])


@pytest.mark.parametrize("name", ["clcombine", "clcvtcolor", "clgaussian", "clrotate"])
def test_the_layout_may_change_with_any_frame(name, allocator):
    element = BY_NAME[name]
    expected = [element.run(element.frames(turn, format="NV12")) for turn in range(2)]
    layouts = [Layout(padding=14), Layout(padding=14, offset=16), Layout(padding=30, offset=16)]
    with element.start() as pipeline:
        for layout in [*layouts, Layout(padding=30, offset=16, separate=True), layouts[-1]]:
            for turn in range(STEADY):
                frames = element.frames(turn % 2, format="NV12", layout=layout)
                pipeline.push(*frames, allocator=allocator)
                assert_same(pipeline.pull(), expected[turn % 2])


def test_inputs_that_were_one_buffer_may_part(allocator):
    launch, (first, second) = "clcombine operation=subtract", BY_NAME["clcombine"].frames(rois=[])
    with Pipeline(launch, 2) as pipeline:
        for _ in range(STEADY):
            buffer = buffers.to_buffer(first, allocator)
            pipeline.push_buffer(0, first, call("gst_buffer_copy", "pp", buffer))
            pipeline.push_buffer(1, first, buffer)
            pipeline.pull()
        pipeline.push(first, second, allocator=allocator)
        assert_same(pipeline.pull(), run(launch, first, second))


def test_a_new_setting_counts_at_once():
    frame = photo("GRAY8", 98, 66)
    with Pipeline("clrotate degrees=5") as pipeline:
        for degrees in 10, 20:
            pipeline.set(degrees=degrees)
            expected = run(f"clrotate degrees={degrees}", frame)
            for _ in range(STEADY):
                assert_same(pipeline.process(frame), expected)


@pytest.mark.parametrize(
    "launch", ["clthreshold otsu=true", "clpyramid mosaic=true", "clgaussian roi-type=face"]
)
def test_messages_regions_and_meta_follow_each_frame(launch):
    element = BY_NAME[launch.split()[0]]
    boxes = [[Roi(8 * turn, 10, 20, 20)] if turn % 3 else [] for turn in range(2 * STEADY)]
    with Pipeline(launch) as pipeline:
        for turn, rois in enumerate(boxes):
            frame = element.frames(turn, format="GRAY8", rois=rois)[0]
            assert_same(pipeline.process(frame), run(launch, frame))
