"""Timing a launch fragment, and the floor, through timing.c and floor.c."""

import contextlib
import ctypes as C
import functools

from support import BUILD, Pipeline, buffers, device, gst
from support.gst import call

helper = gst.Library(BUILD / "tests" / "libbench.so")


class _Feed(C.Structure):
    _fields_ = [
        *[(name, C.POINTER(C.c_void_p)) for name in ("inputs", "frames")],
        *[(name, C.c_void_p) for name in ("pool", "output", "last")],
        *[(name, C.c_uint) for name in ("n_inputs", "n_turns", "read", "pushed")],
    ]


def is_gpu():
    return bool(helper("bench_is_gpu", "ip", device.shared_context().pointer))


def _offered_pool(pad, frame):
    caps, pool = buffers.to_caps(frame), C.c_void_p()
    query = call("gst_query_new_allocation", "ppi", caps, True)
    call("gst_pad_peer_query", "ipp", pad, query)
    if call("gst_query_get_n_allocation_pools", "up", query):
        call("gst_query_parse_nth_allocation_pool", "vpupppp", query, 0, C.byref(pool), *[None] * 3)
    gst.unref(query)
    gst.unref(caps)
    if not pool or not call("gst_buffer_pool_set_active", "ipi", pool, True):
        raise RuntimeError("no usable pool is offered")
    return pool.value


def time_fragment(clock, fragment, turns, memory):
    """Returns milliseconds, the output for turns[0], and whether that is the input passed on."""
    with contextlib.ExitStack() as stack:

        def own(pointer, release=gst.object_unref):
            stack.callback(release, pointer)
            return pointer

        def pad(element, name):
            return own(call("gst_element_get_static_pad", "pps", element, name))

        allocator = None
        if memory == "device":
            allocator = own(device.shared_context().new_allocator())
        frames = [own(buffers.to_buffer(f, allocator), gst.unref) for t in turns for f in t]

        # One frame the ordinary way, which negotiates; the rest go straight to the pads.
        pipeline = stack.enter_context(Pipeline(fragment, len(turns[0])))
        pipeline.push(*turns[0], allocator=allocator)
        gst.unref(pipeline.pull_sample())
        pads = [pad(source, "src") for source in pipeline.sources]
        feed = _Feed((C.c_void_p * len(pads))(*pads), (C.c_void_p * len(frames))(*frames))
        feed.output, feed.read = pad(pipeline.sink, "sink"), memory != "device"
        feed.n_inputs, feed.n_turns, feed.pushed = len(pads), len(turns), 1
        if memory == "pool":
            feed.pool = own(_offered_pool(pads[0], turns[0][0]))
            stack.callback(call, "gst_buffer_pool_set_active", "ipi", feed.pool, False)

        def batch(count):
            try:
                gst.checked(helper, "bench_feed", "ipu", C.byref(feed), count)
            except RuntimeError:
                pipeline.take_messages()  # raises the cause, if the bus has it
                raise

        milliseconds = clock.measure(batch, len(turns))
        pipeline.drop_messages()
        batch(1)
        caps = own(call("gst_pad_get_current_caps", "pp", feed.output), gst.unref)
        output = buffers.to_frame(own(feed.last, gst.unref), caps)
        output.messages = pipeline.take_messages()
        first, last = (call("gst_buffer_peek_memory", "ppu", b, 0) for b in (frames[0], feed.last))
        return milliseconds, output, first == last


@functools.cache
def _floor():
    return gst.checked(helper, "bench_floor_new", "ppi", device.shared_context().pointer, is_gpu())


@functools.cache
def _time_copy(clock, size):
    gst.checked(helper, "bench_floor_resize", "ipz", _floor(), size)
    return clock.measure(lambda n: gst.checked(helper, "bench_floor_copy", "ipu", _floor(), n), 4)


def time_floor(clock, traffic):
    """The longer of one launch and a copy that reads and writes `traffic` bytes in all."""
    return max(_time_copy(clock, 0), _time_copy(clock, traffic // 2))
