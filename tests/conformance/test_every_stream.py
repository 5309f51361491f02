"""Every element, through what happens to a stream in its life."""

import contextlib
import ctypes as C
import itertools
import threading

import numpy as np
import pytest

from support import BusError, Frame, Pipeline, assert_close, buffers, driver, grid, gst, noise, run
from support.boosted import Recipe
from support.device import Context, shared_context
from support.elements import (
    BY_NAME,
    ELEMENTS,
    FOR_PICTURES,
    FORGETFUL,
    SIZE,
    assert_same,
    every_element,
    every_picture_element,
    one_element_unless_full,
)
from support.gst import call
from support.launch import wait_until

SINGLE = [element for element in FOR_PICTURES if element.inputs == 1]
FLIPPED_FRAMES = 40
OBJECTS_IN_FLIGHT = 40  # events and buffers that come and go as a stream runs


@pytest.mark.parametrize("element", FORGETFUL, ids=str)
def test_a_frame_leaves_no_trace(element):
    with element.start() as pipeline:
        first, _, again = (pipeline.process(*element.frames(turn)) for turn in (0, 1, 0))
    assert_same(again, first)


@pytest.mark.parametrize("element", FORGETFUL, ids=str)
def test_a_sudden_flood_of_results_loses_none(element):
    """Buffers that grow too late would give less the first time than the second."""
    sizes = element.sizes(SIZE)
    calm = [Frame.blank(element.format, *size) for size in sizes]
    busy = [noise(element.format, *size) for size in sizes]
    with element.start() as pipeline:
        _, first, again = (pipeline.process(*frames) for frames in (calm, busy, busy))
    assert_same(first, again)


def shape_of(frame):
    return frame.format, frame.width, frame.height


def pixels_of(frame):
    return *shape_of(frame), *(view.tobytes() for view in frame.components.values())


def change_often(element, shapes, times=12):
    inputs = [element.frames(turn, *shape) for turn, shape in enumerate(shapes)]
    expected = [element.run(frames) for frames in inputs]
    objects = []
    with element.start() as pipeline:
        for count in range(times):
            if count % 5 == 4:
                event = call("gst_event_new_reconfigure", "p")
                call("gst_element_send_event", "ipp", pipeline.sink, event)
            out, wanted = pipeline.process(*inputs[count % 3]), expected[count % 3]
            assert shape_of(out) == shape_of(wanted)
            if not element.remembers:
                assert_same(out, wanted)
            objects.append(driver.load().objects)
    assert max(objects[-6:]) <= max(objects[:6]) + OBJECTS_IN_FLIGHT


@every_element
def test_the_size_changes_mid_stream(element):
    change_often(element, [[(98, 66)], [(33, 17)], [(114, 80)]])


@grid(4, element=[e for e in ELEMENTS if len(e.formats) > 1])
def test_the_size_and_the_format_change_a_hundred_times(element):
    change_often(element, [[(98, 66), "GRAY8"], [(98, 66), "NV12"], [(33, 17), "RGBA"]], 102)


def restart_often(element, times):
    frames = element.frames()
    with element.start() as pipeline:
        expected = pipeline.process(*frames)
        objects = driver.load().objects
        for count in range(times):
            pipeline.push(*element.frames(1) if count < 4 else frames)  # left in flight
            if count % 2:
                assert len(pipeline.finish()) == 1
            pipeline.restart()
            assert_same(pipeline.process(*frames), expected)
        assert driver.load().objects <= objects + OBJECTS_IN_FLIGHT


@every_element
def test_restarts_are_fresh_starts(element):
    restart_often(element, 6)


@one_element_unless_full("clgaussian")
def test_a_thousand_restarts(element):
    restart_often(element, 1000)


@every_picture_element
def test_a_seek_gives_the_same_frames_again(element):
    caps = f"video/x-raw,format={element.format},width=66,height=66"
    sources = f"videotestsrc pattern=zone-plate kx2=20 ky2=20 kt=9 ! {caps} ! subject. "
    flush_and_be_accurate, time_format = 3, 3
    with Pipeline(sources * element.inputs + element.launch, 0) as pipeline:
        pipeline.set("out", max_buffers=1)
        first = pipeline.pull()
        pipeline.pull()
        assert call(
            "gst_element_seek_simple",
            "ipiil",
            pipeline.pointer,
            time_format,
            flush_and_be_accurate,
            0,
        )
        again = pipeline.pull()
    assert again.pts == 0
    assert_close(again, first)
    assert again.rois == first.rois


@every_picture_element
def test_another_branch_is_untouched(element):
    frame = element.frames()[0]
    branch = f"clgaussian ! tee name=t ! {element.fed_once()} ! fakesink async=false t."
    assert_same(run(f"{branch} ! identity", frame).but(messages=[]), run("clgaussian", frame))

    downloads = shared_context().stats["downloads"]
    with Pipeline(f"{branch} ! valve drop=true drop-mode=forward-sticky-events") as pipeline:
        pipeline.push(frame)
        assert pipeline.finish() == []
    assert shared_context().stats["downloads"] == downloads


@contextlib.contextmanager
def small_pool(frame):
    model = buffers.to_buffer(frame)
    size = call("gst_buffer_get_size", "zp", model)
    pool = call("gst_buffer_pool_new", "p")
    config = call("gst_buffer_pool_get_config", "pp", pool)
    call("gst_buffer_pool_config_set_params", "vppuuu", config, None, size, 2, 2)
    call("gst_buffer_pool_set_config", "ipp", pool, config)
    call("gst_buffer_pool_set_active", "ipi", pool, True)
    yield pool
    call("gst_buffer_pool_set_active", "ipi", pool, False)
    gst.object_unref(pool)
    gst.unref(model)


def refill(pool, frame):
    """Overwrites a buffer as soon as the pool has one."""
    buffer, model = C.c_void_p(), buffers.to_buffer(frame)
    dont_wait = (C.c_int64 * 8)(0, 0, 0, 2)  # GstBufferPoolAcquireParams
    acquire = "gst_buffer_pool_acquire_buffer", "ippp", pool, C.byref(buffer), dont_wait
    wait_until(lambda: call(*acquire) == 0, "upstream's buffers are not given back", 60)
    data = bytes(gst.buffer_bytes(model))
    call("gst_buffer_fill", "zpzpz", buffer, 0, data, len(data))
    gst.unref(model)
    return buffer.value


@every_element
def test_upstream_reuses_two_buffers_while_the_sink_holds_ten(element):
    turns = [element.frames(turn, rois=[]) for turn in range(10)]
    expected = element.run(map(list, zip(*turns)))
    # A frame that is only passed on is upstream's own buffer, which the sink cannot hoard.
    passes_on = any(pixels_of(out) == pixels_of(frames[0]) for out, frames in zip(expected, turns))
    with contextlib.ExitStack() as stack:
        pools = [stack.enter_context(small_pool(frame)) for frame in turns[0]]
        pipeline = stack.enter_context(element.start())
        outputs = []
        for frames in turns:
            for i, frame in enumerate(frames):
                pipeline.push_buffer(i, frame, refill(pools[i], frame))
            if passes_on:
                outputs.append(pipeline.pull())
        outputs += pipeline.finish()
    assert len(outputs) == len(expected)
    for pair in zip(outputs, expected):
        assert_close(*pair)


def other_values(spec, present):
    """Valid values near the present one, as text."""
    kind = gst.kind_of(spec)
    if kind == "gboolean":
        return [gst.to_text(not present)]
    if kind == "GstValueArray":
        return [gst.to_text((np.array(present) + step).tolist()) for step in (1, 0.25) if present]
    if kind == "GEnum":
        near = [1, 0, 2]
    else:
        near = [present + 2, present + 0.25, present - 1] if type(present) in (int, float) else []
    valid = []
    for text in map(str, near):
        value = gst.Value()
        call("g_value_init", "ppz", C.byref(value), spec.value_type)
        if call("gst_value_deserialize", "ips", C.byref(value), text):
            changed = call("g_param_value_validate", "ipp", C.byref(spec), C.byref(value))
            if not changed and gst.to_python(C.addressof(value)) != present:
                valid.append(text)
    return valid


SETTINGS = [
    (element, name)
    for element in ELEMENTS
    for name, spec in element.properties.items()
    if gst.kind_of(spec) in ("gboolean", "gint", "guint", "gdouble", "GEnum", "GstValueArray")
]


def flip_at_full_rate(element, name, values, frames):
    """Each output is what one of the two values gives."""
    outcomes = [run(element.launch_with(f'{name}="{gst.to_text(v)}"'), *frames) for v in values]
    stop = threading.Event()

    def flip():
        for value in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(values)):
            pipeline.set("subject", **{name: value})

    with element.start() as pipeline:
        pipeline.set("subject", **{name: values[0]})
        thread = threading.Thread(target=flip)
        thread.start()
        try:
            for _ in range(FLIPPED_FRAMES):
                pipeline.push(*frames)
            outputs = pipeline.finish()
        finally:
            stop.set()
            thread.join()
    assert len(outputs) == FLIPPED_FRAMES
    assert element.remembers or {*map(pixels_of, outputs)} <= {*map(pixels_of, outcomes)}


@grid(10, setting=SETTINGS)
def test_a_property_set_at_full_rate_never_tears_a_frame(setting):
    element, name = setting
    with element.start() as pipeline:
        present = pipeline.get(name, "subject")
    for other in other_values(element.properties[name], present):
        with contextlib.suppress(BusError):
            run(element.launch_with(f'{name}="{other}"'), *element.frames())
            break
    else:
        pytest.skip("no other value goes with the other properties")
    flip_at_full_rate(element, name, [present, other], element.frames())


def test_nor_does_one_that_changes_the_size():
    element = BY_NAME["clrotate"]
    flip_at_full_rate(element, "expand", [False, True], element.frames())


@pytest.mark.one_tuning
def test_nor_does_one_that_changes_the_cascade(tmp_path):
    element = BY_NAME["clfacedetect"]
    cascades = [
        Recipe(name, stages=(2, 3), lbp=name == "lbp").write(tmp_path) for name in ("haar", "lbp")
    ]
    flip_at_full_rate(element, "profile", cascades, element.frames())


@grid(3, element=FOR_PICTURES)
def test_sixteen_branches_start_at_once(element):
    frame = element.frames()[0]
    branches = "".join(f"t. ! queue ! {element.fed_once(f'e{i}')} ! f. " for i in range(16))
    outputs = run(f"tee name=t {branches} funnel name=f", [frame], context=False)
    assert len(outputs) == 16
    expected = element.run([frame] * element.inputs)
    for out in outputs:
        assert_close(out, expected)


@grid(6, element=FOR_PICTURES)
def test_a_frame_from_another_context_and_a_dead_pipeline(element):
    frame = element.frames()[0]
    with Context() as other, Pipeline("clgaussian", context=other) as first:
        first.push(frame)
        sample = first.pull_sample()
    with element.start() as second:
        for source in second.sources:
            call("gst_app_src_push_sample", "ipp", source, sample)
        gst.unref(sample)
        assert_same(second.pull(), element.run([run("clgaussian", frame)] * element.inputs))


@pytest.mark.parametrize("element", SINGLE, ids=str)
@pytest.mark.one_tuning
def test_frames_that_would_be_late_are_dropped(element):
    underflow, frame_time = 1, gst.SECOND // buffers.FRAME_RATE
    with element.start() as pipeline:
        pipeline.process(*element.frames())
        late = call("gst_event_new_qos", "pidlq", underflow, 2.0, 3 * frame_time, 0)
        call("gst_element_send_event", "ipp", pipeline.sink, late)
        for _ in range(9):
            pipeline.push(*element.frames())
        times = [frame.pts for frame in pipeline.finish()]
    assert times and min(times) >= 3 * frame_time


@every_picture_element
@pytest.mark.one_tuning
def test_latency_is_reported(element):
    caps = f"video/x-raw,format={element.format},width=66,height=66,framerate=25/1"
    sources = f"videotestsrc is-live=true ! {caps} ! subject. " * element.inputs
    with Pipeline(sources + element.launch, 0) as pipeline, contextlib.ExitStack() as stack:
        pipeline.pull()
        query, live, least = call("gst_query_new_latency", "p"), C.c_int(), C.c_uint64()
        stack.callback(gst.unref, query)
        pad = call("gst_element_get_static_pad", "pps", pipeline.sink, "sink")
        stack.callback(gst.object_unref, pad)
        assert call("gst_pad_peer_query", "ipp", pad, query)
        call("gst_query_parse_latency", "vpppp", query, C.byref(live), C.byref(least), None)
        assert live and least.value >= gst.SECOND // 25
        assert element.inputs > 1 or least.value == gst.SECOND // 25  # the source's alone


@pytest.mark.parametrize("element", SINGLE, ids=str)
@pytest.mark.one_tuning
def test_upstream_is_asked_for_the_buffers_in_flight(element):
    (frame,), held = element.frames(), C.c_uint()
    with element.start() as pipeline:
        pipeline.process(frame)
        caps = buffers.to_caps(frame)
        query = call("gst_query_new_allocation", "ppi", caps, False)
        pad = call("gst_element_get_static_pad", "pps", pipeline.sources[0], "src")
        assert call("gst_pad_peer_query", "ipp", pad, query)
        parse = "gst_query_parse_nth_allocation_pool"
        call(parse, "vpupppp", query, 0, None, None, C.byref(held), None)
        gst.object_unref(pad)
        gst.unref(query)
        gst.unref(caps)
    assert held.value >= 2


@grid(3, element=[e for e in SINGLE if "I420" in e.formats])
def test_a_decoder_writes_into_the_offered_pool(element):
    # At other sizes jpegenc reads the garbage beyond each row.
    frames = [element.frames(turn, (160, 112), "I420", rois=[])[0] for turn in range(6)]
    outputs = run(f"jpegenc ! jpegdec ! {element.launch}", frames)
    for pair in zip(outputs, element.run([run("jpegenc ! jpegdec", frames)]), strict=True):
        assert_close(*pair)
