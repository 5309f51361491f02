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


class Feeder(contextlib.ExitStack):
    """A fragment that gets its frames straight from timing.c. Use it in a `with` statement."""

    def __init__(self, fragment, turns, memory):
        super().__init__()
        try:
            self._start(fragment, turns, memory)
        except BaseException:
            self.close()
            raise

    def _own(self, pointer, release=gst.object_unref):
        self.callback(release, pointer)
        return pointer

    def _pad(self, element, name):
        return self._own(call("gst_element_get_static_pad", "pps", element, name))

    def _start(self, fragment, turns, memory):
        allocator = None
        if memory == "device":
            allocator = self._own(device.shared_context().new_allocator())
        frames = [self._own(buffers.to_buffer(f, allocator), gst.unref) for t in turns for f in t]

        # One frame the ordinary way, which negotiates; the rest go straight to the pads.
        pipeline = self._pipeline = self.enter_context(Pipeline(fragment, len(turns[0])))
        pipeline.push(*turns[0], allocator=allocator)
        gst.unref(pipeline.pull_sample())
        pads = [self._pad(source, "src") for source in pipeline.sources]
        feed = self._feed = _Feed(*((C.c_void_p * len(each))(*each) for each in (pads, frames)))
        feed.output, feed.read = self._pad(pipeline.sink, "sink"), memory != "device"
        feed.n_inputs, feed.n_turns, feed.pushed = len(pads), len(turns), 1
        self.callback(lambda: feed.last and gst.unref(feed.last))
        if memory == "pool":
            feed.pool = self._own(_offered_pool(pads[0], turns[0][0]))
            self.callback(call, "gst_buffer_pool_set_active", "ipi", feed.pool, False)

    def _run(self, function, signature, *arguments):
        try:
            gst.checked(helper, function, "ip" + signature, C.byref(self._feed), *arguments)
        except RuntimeError:
            self._pipeline.take_messages()  # raises the cause, if the bus has it
            raise

    def discard_messages(self):
        """Until `output`. An application reads its bus, so results do not pile up in memory."""
        bus = self._own(call("gst_element_get_bus", "pp", self._pipeline.pointer))
        call("gst_bus_set_flushing", "vpi", bus, True)

    def batch(self, count):
        """Queues `count` frames, and waits for the last."""
        self._run("bench_feed", "u", count)

    def live(self, count, start):
        """Feeds as a camera would from time.monotonic() `start`. Returns each delay in seconds."""
        delays = (C.c_double * count)()
        self._run("bench_feed_live", "udp", count, start, delays)
        return list(delays)

    def output(self):
        """The output for turns[0], and whether that is the input passed on."""
        feed = self._feed
        self._pipeline.drop_messages()
        self.batch(1)
        caps = self._own(call("gst_pad_get_current_caps", "pp", feed.output), gst.unref)
        output = buffers.to_frame(feed.last, caps)
        output.messages = self._pipeline.take_messages()
        ends = feed.frames[0], feed.last
        first, last = (call("gst_buffer_peek_memory", "ppu", buffer, 0) for buffer in ends)
        return output, first == last


def time_fragment(clock, fragment, turns, memory, bytes_read=None):
    """Returns milliseconds, the output for turns[0], and with `bytes_read`, the floor.

    That is the longer of one launch and a copy that reads and writes as many bytes in all.
    """
    with Feeder(fragment, turns, memory) as feeder:
        copies = []
        if bytes_read is not None:
            output, passed_on = feeder.output()
            written = 0 if passed_on else sum(plane.nbytes for plane in output.planes)
            copies = [_copier("launch", 0), _copier("copy", (bytes_read + written) // 2)]
        feeder.discard_messages()
        time, *floors = clock.measure_in_turn([feeder.batch, *copies], len(turns))
        return time, feeder.output()[0], max(floors, default=None)


@functools.cache
def _floor(name):
    return gst.checked(helper, "bench_floor_new", "ppi", device.shared_context().pointer, is_gpu())


def _copier(name, size):
    gst.checked(helper, "bench_floor_resize", "ipz", _floor(name), size)
    return lambda count: gst.checked(helper, "bench_floor_copy", "ipu", _floor(name), count)
